"""`hydra/sweeper=optuna`: search, then score the winner once on the patients set aside."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import optuna
import pandas as pd
from hydra.core.override_parser.types import Override
from hydra.core.plugins import Plugins
from omegaconf import DictConfig

from bench.cache import digest
from bench.commands.arguments import Arguments
from bench.computing import outcomes
from bench.config.catalogue import AXES
from bench.config.composer import Composer
from bench.config.launching import context, launcher
from bench.config.names import pipeline_names
from bench.config.overrides import lines, parsed
from bench.console import say
from bench.errors import UsageError, without_passwords
from bench.evaluation.protocols import External
from bench.grid import as_run
from bench.jobs import Planner
from bench.publishing.files import output_folder
from bench.publishing.publish import comparisons, publish
from bench.publishing.terminal import show_cohort
from bench.search.ledger import opened
from bench.search.objective import Trials
from bench.study import Search, Study
from hydra_plugins.bench_sweepers.spaces import as_override, distribution


def search(arguments: Arguments, composer: Composer, config: DictConfig) -> int:
    settings = config.hydra.sweeper
    _check(settings)
    overrides = parsed(composer.with_preset(arguments.overrides))
    planner = Planner()
    probes = planner.jobs(composer.recipes(_probes(overrides), arguments.overrides))
    first = probes[0]
    if any(isinstance(job.protocol, External) for job in probes):
        raise UsageError(
            "A search under protocol=external would tune on the test cohort. Search first."
        )
    if len({frozenset(job.cohort.cases.patients) for job in probes}) > 1:
        raise UsageError("A search needs the same patients in every trial, to set some aside.")
    swept = [override for override in overrides if override.is_sweep_override()]
    default_space = all(
        override.key_or_group.partition("/")[0] in (*AXES, "arm") for override in swept
    )
    if not swept and not any(
        first.recipe.config[axis].get("search_space") for axis in ("selector", "classifier")
    ):
        raise UsageError(
            "There is nothing to search. Sweep a key, as in 'classifier.C=interval(1,10)'."
        )
    if settings.sampler.seed is None:
        settings.sampler.seed = first.recipe.config["seed"]
    identity = [job.key for job in probes], lines(swept), settings.sampler.seed, settings.set_aside
    name = str(settings.study_name or f"{first.cohort.name}-{digest(identity)[:8]}")
    out = output_folder(first.recipe)
    show_cohort(first.cohort.summary)
    with opened(settings.storage, name) as ledger:
        trials = Trials(
            study=ledger.study,
            n_trials=ledger.extend(settings.n_trials) if settings.study_name else settings.n_trials,
            aside=ledger.patients_aside(
                first.cohort, settings.set_aside, first.recipe.config["seed"]
            ),
            fixed=frozenset(o.get_key_element() for o in overrides if not o.is_sweep_override()),
            uses_default_space=default_space,
            composer=composer,
            planner=planner,
            compute=launcher(config, out, quiet=True),
        )
        trials.searching(first)
        say(
            f"{len(trials.aside)} patients are set aside. "
            f"The study '{name}' holds {len(ledger.study.trials)} trials so far."
        )
        sweeper = Plugins.instance().instantiate_sweeper(
            hydra_context=context(), task_function=trials, config=config
        )
        try:
            sweeper.sweep(lines(overrides))
        except ValueError as error:  # Optuna refuses other choices for a key than the study has.
            raise UsageError(f"The study '{name}' cannot go on with this space: {error}") from None
        if settings.storage:
            say(f"Browse the study with: optuna-dashboard {without_passwords(settings.storage)}")
        status = publish(_conclusion(arguments, trials, ledger.look), out)
        if status == 0:
            ledger.finish()
    return status


def _check(settings: DictConfig) -> None:
    for key in ("n_trials", "n_jobs"):
        if not isinstance(settings[key], int) or settings[key] < 1:
            raise UsageError(f"hydra.sweeper.{key} must be a positive whole number.")
    if not isinstance(settings.sampler.seed, int | None):
        raise UsageError("hydra.sweeper.sampler.seed must be a whole number.")
    if not isinstance(settings.set_aside, float) or not 0 < settings.set_aside < 1:
        raise UsageError("hydra.sweeper.set_aside must lie between 0 and 1.")
    if settings.direction != "maximize":
        raise UsageError("The objective is the AUC, so hydra.sweeper.direction must be maximize.")


def _probes(overrides: Sequence[Override]) -> list[tuple[str, ...]]:
    """A few pipelines that between them hold every choice, so that a typo shows at once."""
    columns = [_examples(override) for override in overrides]
    longest = max(map(len, columns), default=1)
    return [tuple(column[row % len(column)] for column in columns) for row in range(longest)]


def _examples(override: Override) -> list[str]:
    if not override.is_sweep_override():
        return lines([override])
    try:
        space: Any = distribution(override)
    except ValueError as error:
        raise UsageError(f"{override.input_line}: {error}") from None
    values = space.choices if hasattr(space, "choices") else [space.high, space.low]
    return [as_override(override.get_key_element(), value) for value in values]


def _conclusion(arguments: Arguments, trials: Trials, look: Callable[[], int]) -> Study:
    study = trials.study
    if not study.get_trials(states=[optuna.trial.TrialState.COMPLETE]):
        raise UsageError(f"All {len(study.trials)} trials failed.")
    drawn = study.best_trial.user_attrs["overrides"]
    _, ignored = trials.composer.lenient(drawn)
    best = [o for o in drawn if o.partition("=")[0].lstrip("+") not in {*ignored, "out"}]
    # Not the stored value: a named study may be older than the code.
    [search_auc] = trials.aucs([best])
    if isinstance(search_auc, str):
        raise UsageError(f"The best trial no longer runs: {search_auc}")
    looks, job = look(), trials.final_job(best)
    [result] = outcomes([job], trials.compute)
    runs = [as_run(job, pipeline_names([job.recipe])[0], {}, result)]
    rows = [
        {"number": t.number, "auc": t.value, **_params(trials.chosen(t.user_attrs["overrides"]))}
        for t in study.trials
    ]
    found = Search(
        trials=pd.DataFrame(rows).astype({"auc": float}),
        importances=_importances(study),
        best_params=_params(trials.chosen(best)),
        best_overrides=[*(f"--config-dir={folder}" for folder in arguments.config_dirs), *best],
        search_auc=search_auc,
        n_set_aside=len(trials.aside),
        looks=looks,
    )
    return Study(arguments.typed, runs, comparisons(runs, None), found)


def _params(overrides: Sequence[str]) -> dict[str, Any]:
    return {override.key_or_group: override.value() for override in parsed(overrides)}


def _importances(study: optuna.Study) -> dict[str, float]:
    if len({trial.value for trial in study.trials} - {None}) < 2:
        return {}
    with warnings.catch_warnings(action="ignore"):
        return optuna.importance.get_param_importances(study)
