"""Recipes made ready to run. Every mistake that can be seen in advance is raised here."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from bench.cache import digest
from bench.cohorts import AuditedCohort, audited, read_cohort
from bench.config import building
from bench.config.recipe import Recipe
from bench.errors import UsageError
from bench.evaluation.estimators import Estimator
from bench.evaluation.protocols import External, Protocol
from bench.external import joined, one_source
from bench.measurement.stages import Stages
from bench.provenance import settings_digest


@dataclass(frozen=True, eq=False)
class Job:
    """One pipeline on one cohort under one protocol."""

    recipe: Recipe
    cohort: AuditedCohort
    stages: Stages | None
    protocol: Protocol
    scaler: Estimator | None
    selector: Estimator | None
    classifier: Estimator
    calibrate: bool = True

    @cached_property
    def choice_key(self) -> str:
        """A hash of all that the selector's choice in a given split depends on."""
        front = (
            {}
            if self.scaler is self.selector is None
            else self.recipe.settings("scaler", "selector", "seed")
        )
        return digest(
            self.cohort.fingerprint, self.stages and self.stages.key, settings_digest(front)
        )

    @cached_property
    def family_key(self) -> str:
        subgroups = {name: values.tolist() for name, values in self.cohort.cases.subgroups.items()}
        return digest(self.choice_key, repr(self.protocol), subgroups)

    @cached_property
    def key(self) -> str:
        """A hash of all that the Result depends on: data, settings and code."""
        learning = self.recipe.settings("scaler", "selector", "classifier", "tuning", "seed")
        return digest(self.family_key, settings_digest(learning), self.calibrate)


@dataclass
class Planner:
    """Reads and audits each cohort once, however many recipes name it."""

    _cohorts: dict[str, AuditedCohort] = field(default_factory=dict)

    def jobs(self, recipes: Sequence[Recipe]) -> list[Job]:
        """A job for each distinct recipe. Those on one cohort keep the same cases, to be paired."""
        for recipe in recipes:
            _check_keys(recipe)
        built = [(building.protocol(r), *building.estimators(r)) for r in recipes]
        staged = [self.staged(recipe) for recipe in recipes]
        cohorts: dict[str, AuditedCohort] = {}
        jobs: dict[str, Job] = {}
        for (recipe, stages), (protocol, scaler, selector, classifier) in zip(
            staged, built, strict=True
        ):
            external = isinstance(protocol, External)
            if (source := _source(recipe, external)) not in cohorts:
                fellows = [s for r, s in staged if s and _source(r, external) == source]
                cohorts[source] = self._cohort(recipe, fellows, external)
            if stages and stages.copies and protocol.optimistic:
                raise UsageError("protocol=thesis cannot be combined with perturbed copies.")
            job = Job(recipe, cohorts[source], stages, protocol, scaler, selector, classifier)
            jobs.setdefault(job.key, job)
        for protocol, cohort in {(job.protocol, job.cohort) for job in jobs.values()}:
            protocol.splits(cohort.cases)
        return list(jobs.values())

    def staged(self, recipe: Recipe) -> tuple[Recipe, Stages | None]:
        """The image stages; a table has none, and its recipe loses them."""
        if self.audited(recipe).has_images:
            return recipe, building.stages(recipe.config)
        return recipe.without_images(), None

    def audited(self, recipe: Recipe, key: str = "dataset") -> AuditedCohort:
        config, subgroups = recipe.config[key], _subgroups(recipe)
        if (source := digest(config, subgroups)) not in self._cohorts:
            self._cohorts[source] = audited(
                recipe.options[key], read_cohort(config, key), subgroups
            )
        return self._cohorts[source]

    def _cohort(self, recipe: Recipe, stages: list[Stages], external: bool) -> AuditedCohort:
        cohort = self.audited(recipe).measurable(stages)
        if external and "test" in recipe.config:
            test = self.audited(recipe, "test").measurable(stages)
            return joined(cohort, test, one_source(recipe.config["dataset"], recipe.config["test"]))
        return cohort


def _check_keys(recipe: Recipe) -> None:
    seed, config = recipe.config["seed"], recipe.config
    if not isinstance(seed, int) or not 0 <= seed < 2**32:
        raise UsageError(f"seed must be a whole number from 0 to 4294967295, not {seed!r}.")
    if "test" in config and recipe.options["protocol"] != "external":
        raise UsageError("A test cohort is used only by protocol=external. Add that, or drop it.")


def _subgroups(recipe: Recipe) -> list[str]:
    chosen: Any = recipe.config["report"]["subgroups"] or []
    column = recipe.config["protocol"].get("column")
    names = [
        "birads",
        *(chosen if isinstance(chosen, list) else [chosen]),
        *([column] if column else []),
    ]
    return list(dict.fromkeys(map(str, names)))


def _source(recipe: Recipe, external: bool) -> str:
    return digest(recipe.settings("dataset", "test" if external else "dataset"), _subgroups(recipe))
