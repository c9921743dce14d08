"""Trials as jobs on the patients who were not set aside."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from optuna import Study

from bench.cohorts import AuditedCohort
from bench.computing import Compute, outcomes
from bench.config.composer import Composer
from bench.console import say
from bench.errors import UsageError
from bench.evaluation.protocols import SetAside
from bench.jobs import Job, Planner


@dataclass
class Trials:
    study: Study
    n_trials: int
    aside: frozenset[str]
    """The patients whom no trial sees."""
    fixed: frozenset[str]
    """The keys that are the same in every trial."""
    uses_default_space: bool
    composer: Composer
    planner: Planner
    compute: Compute
    _remaining: dict[AuditedCohort, AuditedCohort] = field(default_factory=dict)

    def further_space(self, overrides: Sequence[str]) -> dict[str, str]:
        """The search spaces of the trial's selector and classifier, unless the user gave one."""
        if not self.uses_default_space:
            return {}
        recipe, _ = self.composer.lenient(overrides)
        space = {}
        for axis in ("selector", "classifier"):
            settings = recipe.config[axis]
            for name, sweep in (settings.get("search_space") or {}).items():
                key = f"{axis}.{name}" if name in settings else f"+{axis}.{name}"
                space[f"{recipe.options[axis]}.{name}"] = f"{key}={sweep}"
        return space

    def __call__(self, trials: Mapping[int, Sequence[str]]) -> list[float | None]:
        aucs = dict(zip(trials, self.aucs(list(trials.values())), strict=True))
        for number, auc in aucs.items():
            outcome = f"failed ({auc})" if isinstance(auc, str) else f"AUC {auc:.3f}"
            chosen = " ".join(self.chosen(trials[number]))
            say(f"[{number + 1}/{self.n_trials}] Trial {number}: {outcome}  {chosen}")
        return [None if isinstance(auc, str) else auc for auc in aucs.values()]

    def aucs(self, trials: Sequence[Sequence[str]]) -> list[float | str]:
        """Each trial's AUC, or why it has none."""
        planned = [self._trial_job(overrides) for overrides in trials]
        results = iter(outcomes([job for job in planned if isinstance(job, Job)], self.compute))
        found = [next(results) if isinstance(job, Job) else job for job in planned]
        return [result if isinstance(result, str) else result.auc for result in found]

    def chosen(self, overrides: Sequence[str]) -> list[str]:
        """Those of a trial's overrides that the search drew."""
        return [override for override in overrides if override.partition("=")[0] not in self.fixed]

    def final_job(self, overrides: Sequence[str]) -> Job:
        """Train on the search's patients, and test on those set aside."""
        job = self._job(overrides)
        cohort, tested = job.cohort, self._groups_aside(job.cohort)
        marked = cohort.keeping(
            [
                replace(
                    c,
                    metadata={**c.metadata, "cohort": "test" if c.group in tested else "training"},
                )
                for c in cohort.cohort.cases
            ]
        )
        return replace(
            job,
            cohort=replace(marked, subgroups=(*cohort.subgroups, "cohort")),
            protocol=SetAside(seed=job.protocol.seed),
        )

    def searching(self, job: Job) -> Job:
        """The job without the patients set aside."""
        if job.cohort not in self._remaining:
            hidden = self._groups_aside(job.cohort)
            self._remaining[job.cohort] = job.cohort.keeping(
                [c for c in job.cohort.cohort.cases if c.group not in hidden]
            )
        job = replace(job, cohort=self._remaining[job.cohort], calibrate=False)
        job.protocol.splits(job.cohort.cases)
        return job

    def _trial_job(self, overrides: Sequence[str]) -> Job | str:
        try:
            return self.searching(self._job(overrides))
        except UsageError as error:
            return str(error)

    def _job(self, overrides: Sequence[str]) -> Job:
        return self.planner.jobs([self.composer.lenient(overrides)[0]])[0]

    def _groups_aside(self, cohort: AuditedCohort) -> set[str | None]:
        return {case.group for case in cohort.cohort.cases if case.patient in self.aside}
