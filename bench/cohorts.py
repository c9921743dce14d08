"""A cohort that has been read, audited and found fit for use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.stats import fisher_exact

from bench.audit import audit
from bench.audit.summary import describe, sentence
from bench.cache import digest
from bench.config.building import step
from bench.errors import UsageError, listing
from bench.evaluation.cases import Cases
from bench.measurement.stages import Stages
from bench.study import CohortSummary
from bench_datasets.cohort import Case, Cohort, DataError, Finding


@dataclass(frozen=True, eq=False)
class AuditedCohort:
    name: str
    cohort: Cohort
    """Its cases are in the order of their ids, and each has its group."""
    description: tuple[str, ...]
    findings: tuple[Finding, ...]
    outlined: frozenset[str]
    boxed: frozenset[str]
    declared_groups: Mapping[str, str]
    """For some patients, the group that the reader gave them before the audit's replaced it."""
    subgroups: tuple[str, ...] = ()
    """The metadata that results carry. The rest may be private, and goes nowhere."""

    @cached_property
    def cases(self) -> Cases:
        cases = self.cohort.cases
        if unlabelled := [case.id for case in cases if case.label is None]:
            raise UsageError(f"Only predict takes cases without a label: {listing(unlabelled)}.")
        known = {name: [case.metadata.get(name, "") for case in cases] for name in self.subgroups}
        return Cases(
            ids=np.array([case.id for case in cases]),
            y=np.array([case.label for case in cases], dtype=np.intp),
            patients=np.array([case.patient for case in cases]),
            group_names=np.array([case.group for case in cases]),
            subgroups={name: np.array(values) for name, values in known.items() if any(values)},
        )

    @cached_property
    def fingerprint(self) -> str:
        """Of the content, wherever it is stored."""
        cases, columns = self.cohort.cases, self.cohort.columns
        ready = (
            ()
            if columns is None
            else (
                list(map(str, columns.columns)),
                columns.loc[[case.id for case in cases]].to_numpy(np.float64),
            )
        )
        return digest(
            [
                (c.id, c.patient, c.group, c.label, [v.fingerprint() for v in c.views])
                for c in cases
            ],
            *ready,
        )

    @property
    def has_images(self) -> bool:
        return any(case.views for case in self.cohort.cases)

    @cached_property
    def summary(self) -> CohortSummary:
        classes, synthetic = self.cohort.classes, self.cohort.synthetic
        return CohortSummary(
            self.name, classes, synthetic, self.description, self.findings, self.fingerprint
        )

    def keeping(self, cases: Sequence[Case]) -> Self:
        return replace(self, cohort=replace(self.cohort, cases=tuple(cases)))

    def measurable(self, all_stages: Sequence[Stages]) -> Self:
        """Leave out the cases that lack an outline which these stages need.

        Refused where that would give the label away.
        """
        cases = self.cohort.cases
        usable = {case.id for case in cases}
        for stages in all_stages:
            if stages.segmenter is None:
                usable &= self.outlined or self.boxed
            else:
                usable &= self.outlined if stages.segmenter.needs("mask") else usable
                usable &= self.boxed if stages.segmenter.needs("box") else usable
        if not (lacking := [case.id for case in cases if case.id not in usable]):
            return self
        remedy = "Outline every case, or use segmenter=whole."
        if not usable:
            raise UsageError(f"No case of {self.name} has an outline or a box. {remedy}")
        counts = np.array(
            [
                [sum(c.label == label and (c.id in usable) == has for c in cases) for has in (0, 1)]
                for label in (0, 1)
            ]
        )
        if counts.any(axis=1).all() and (
            not counts[:, 1].all() or fisher_exact(counts).pvalue < 0.01
        ):
            lack = (
                f"{n} of {n + m} {name}"
                for (n, m), name in zip(counts, self.cohort.classes, strict=True)
            )
            raise UsageError(
                f"In {self.name}, {' and '.join(lack)} cases have no outline, so measuring inside "
                f"outlines, as segmenter=given does, would give the label away. {remedy}"
            )
        note = f"Left out for lack of an outline ({len(lacking)}): {listing(lacking)}."
        kept = self.keeping([case for case in cases if case.id in usable])
        return replace(kept, description=(*self.description, note))


def read_cohort(config: Mapping[str, Any], key: str = "dataset") -> Cohort:
    reader = step(config, key)
    try:
        return reader.function(**reader.settings)
    except DataError as error:
        raise UsageError(str(error).replace("dataset.", f"{key}.")) from None


def audited(name: str, cohort: Cohort, subgroups: Sequence[str] = ()) -> AuditedCohort:
    """Raises `UsageError`, with every problem at once, if the cohort cannot be used."""
    found = audit(cohort)
    if fatal := [finding for finding in found.findings if finding.fatal]:
        problems = map(sentence, fatal)
        raise UsageError(
            f"{name} cannot be used:" + ("\n  " if len(fatal) > 1 else " ") + "\n  ".join(problems)
        )
    cases = sorted((replace(c, group=found.groups[c.id]) for c in cohort.cases), key=lambda c: c.id)
    return AuditedCohort(
        name=name,
        cohort=replace(cohort, cases=tuple(cases)),
        description=tuple(describe(cohort, found)),
        findings=found.findings,
        outlined=found.outlined,
        boxed=found.boxed,
        declared_groups={c.patient: c.group for c in cohort.cases if c.group is not None},
        subgroups=tuple(subgroups),
    )
