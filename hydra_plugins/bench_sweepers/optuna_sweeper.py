"""A Hydra sweeper on Optuna's ask and tell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, cast

from hydra.plugins.sweeper import Sweeper
from hydra.types import HydraContext, TaskFunction
from omegaconf import DictConfig

from hydra_plugins.bench_sweepers.spaces import as_override, distribution, parse

if TYPE_CHECKING:
    from optuna import Study, Trial


class Objective(Protocol):
    """What the sweeper takes in place of a task function."""

    study: "Study"
    n_trials: int
    """How many trials the study is to hold in the end."""

    def further_space(self, overrides: Sequence[str]) -> Mapping[str, str]:
        """Sweeps that follow from a trial's choices, each under its name in the study."""

    def __call__(self, trials: Mapping[int, Sequence[str]]) -> Sequence[float | None]:
        """The value of each numbered list of overrides; None where it failed."""


@dataclass
class OptunaSweeper(Sweeper):
    n_trials: int
    n_jobs: int
    set_aside: float
    storage: str | None
    study_name: str | None
    direction: str
    sampler: Mapping[str, Any]
    params: Mapping[str, str] | None

    def setup(
        self, *, hydra_context: HydraContext, task_function: TaskFunction, config: DictConfig
    ) -> None:
        self.objective = cast(Objective, task_function)

    def sweep(self, arguments: list[str]) -> None:
        """Only finished trials are stored, so an interrupted study goes on as if undisturbed."""
        import optuna

        stored, draft = (
            self.objective.study,
            optuna.create_study(direction=self.objective.study.direction),
        )
        draft.add_trials(stored.trials)
        while (done := len(draft.get_trials(deepcopy=False))) < self.objective.n_trials:
            batch = {}
            for number in range(done, min(done + self.n_jobs, self.objective.n_trials)):
                # A seed for each trial: one for the study would be replayed when it is continued.
                seed = (self.sampler["seed"] * 100_003 + number) % 2**32
                draft.sampler = optuna.samplers.TPESampler(seed=seed, constant_liar=True)
                batch[number] = self._suggest(draft.ask(), arguments)
            for number, value in zip(batch, self.objective(batch), strict=True):
                failed = optuna.trial.TrialState.FAIL if value is None else None
                stored.add_trial(draft.tell(number, value, failed))

    def _suggest(self, trial: "Trial", arguments: Sequence[str]) -> list[str]:
        overrides = [_drawn(trial, argument.partition("=")[0], argument) for argument in arguments]
        further = self.objective.further_space(overrides)
        overrides += [_drawn(trial, name, sweep) for name, sweep in further.items()]
        trial.set_user_attr("overrides", overrides)
        return overrides


def _drawn(trial: "Trial", name: str, argument: str) -> str:
    from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution

    if not (sweep := parse(argument)).is_sweep_override():
        return argument
    value: object = None
    match distribution(sweep):
        case CategoricalDistribution(choices=choices):
            value = trial.suggest_categorical(name, choices)
        case IntDistribution(low=low, high=high, step=step, log=log):
            value = trial.suggest_int(name, low, high, step=step, log=log)
        case FloatDistribution(low=low, high=high, step=step, log=log):
            value = trial.suggest_float(name, low, high, step=step, log=log)
    return as_override(sweep.get_key_element(), value)
