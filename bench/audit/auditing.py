"""From a cohort to its findings and groups."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from bench.audit.groups import join
from bench.audit.survey import Facts, survey
from bench_datasets.cohort import Case, Cohort, Finding


@dataclass(frozen=True)
class Audit:
    """What is known of a cohort. None of it depends on the order of the cases."""

    findings: tuple[Finding, ...]
    """The reader's, then the audit's own."""
    groups: Mapping[str, str]
    """For each case, the smallest patient among those that a split must keep with it."""
    duplicates: tuple[tuple[str, str], ...]
    """Pairs of cases that show the same picture, or are the same row of a table."""
    outlined: frozenset[str]
    """The cases in which every view has a mask that is not empty."""
    boxed: frozenset[str]
    """The cases in which every view has a box."""


def audit(cohort: Cohort) -> Audit:
    """Load every image once, or not at all if the cache knows these images."""
    cases = sorted(cohort.cases, key=lambda case: case.id)
    owners = [case for case in cases for _ in case.views]
    seen = survey([view for case in cases for view in case.views])
    facts: dict[str, list[Facts]] = {case.id: [] for case in cases}
    for case, fact in zip(owners, seen.facts, strict=True):
        facts[case.id].append(fact)
    copies = {(owners[a].id, owners[b].id): how for a, b, how in sorted(seen.copies)}
    duplicates = tuple(sorted(pair for pair in copies if pair[0] != pair[1]))
    return Audit(
        findings=(
            *cohort.findings,
            *(finding for case in cases for finding in _flaws(case, facts[case.id])),
            *(Finding("duplicate", copies[pair], *pair) for pair in duplicates),
        ),
        groups=join(cases, duplicates),
        duplicates=duplicates,
        outlined=frozenset(c for c, fs in facts.items() if fs and all(f.mask_area for f in fs)),
        boxed=frozenset(c for c, fs in facts.items() if fs and all(f.boxed for f in fs)),
    )


def shared_images(a: Cohort, b: Cohort) -> list[tuple[str, str]]:
    """The cases of `a` and of `b` that show the same picture."""
    owners = [case.id for case in (*a.cases, *b.cases) for _ in case.views]
    border = sum(len(case.views) for case in a.cases)
    copies = survey([view for case in (*a.cases, *b.cases) for view in case.views]).copies
    return sorted({(owners[i], owners[j]) for i, j, _ in copies if i < border <= j})


def _flaws(case: Case, facts: Sequence[Facts]) -> Iterator[Finding]:
    for view, fact in zip(case.views, facts, strict=True):
        if fact.error:
            yield Finding("unreadable", fact.error, case.id, fatal=True)
        if fact.flat:
            yield Finding("flat_image", f"{view.name} has a single grey level.", case.id)
        if fact.mask_area == 0:
            yield Finding("empty_mask", f"The mask of {view.name} marks nothing.", case.id)
        if fact.mask_area == 1:
            yield Finding("one_pixel_mask", f"The mask of {view.name} marks one pixel.", case.id)
