"""From a cohort to its findings and groups."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from bench.audit.groups import gathered, join, leaders, pairs
from bench.audit.rows import identical_rows
from bench.audit.shortcuts import column_shortcuts, storage_shortcuts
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
    """Pairs of cases that show the same tissue, or are the same row of a table."""
    conflicts: tuple[tuple[str, str], ...]
    """The duplicates whose labels disagree."""
    outlined: frozenset[str]
    """The cases in which every view has a mask that is not empty."""
    boxed: frozenset[str]
    """The cases in which every view has a box."""


def audit(cohort: Cohort) -> Audit:
    """Load every image once, or not at all if the cache knows these images."""
    cases = {case.id: case for case in sorted(cohort.cases, key=lambda case: case.id)}
    owners = [case.id for case in cases.values() for _ in case.views]
    surveyed = survey([view for case in cases.values() for view in case.views])
    facts: dict[str, list[Facts]] = {id: [] for id in cases}
    for id, fact in zip(owners, surveyed.facts, strict=True):
        facts[id].append(fact)
    findings = [*cohort.findings, *_flaws(cases, facts)]

    copies = {(owners[a], owners[b]): how for a, b, how in surveyed.copies}
    for id in cases:
        if how := copies.pop((id, id), None):
            findings.append(Finding("repeated_view", f"{how} in two views of {id}.", id))
    if cohort.columns is not None and not owners:
        copied, by_chance = identical_rows(cohort.columns.reindex(list(cases)))
        copies |= {pair: "The same row" for ids in copied for pair in pairs(ids)}
        findings += _coincidences(by_chance)

    duplicates = tuple(sorted(copies))
    conflicts = tuple((a, b) for a, b in duplicates if {cases[a].label, cases[b].label} == {0, 1})
    for a, b in dict.fromkeys((*conflicts, *duplicates)):
        findings.append(_duplicate(cases[a], cases[b], copies[a, b], cohort.classes))
    groups = join(cohort.cases, duplicates)

    # A patient's further views are no further evidence of a shortcut.
    labelled = ((c, (groups[id], c.label)) for id, c in cases.items() if c.label is not None)
    independent = [alike[0] for alike in gathered(labelled)]
    findings += storage_shortcuts(independent, facts)
    if cohort.columns is not None:
        findings += column_shortcuts(independent, cohort.columns)

    return Audit(
        findings=tuple(findings),
        groups=groups,
        duplicates=duplicates,
        conflicts=conflicts,
        outlined=frozenset(id for id, fs in facts.items() if fs and all(f.mask_area for f in fs)),
        boxed=frozenset(id for id, fs in facts.items() if fs and all(f.boxed for f in fs)),
    )


def shared_images(a: Cohort, b: Cohort) -> list[tuple[str, str]]:
    """The cases of `a` and of `b` that are duplicates, directly or through further copies."""
    cases = [case for cohort in (a, b) for case in sorted(cohort.cases, key=lambda c: c.id)]
    owners = [case.id for case in cases for _ in case.views]
    border = sum(len(case.views) for case in a.cases)
    if border in (0, len(owners)):
        return []
    copies = survey([view for case in cases for view in case.views]).copies
    families = gathered(leaders(range(len(owners)), [(i, j) for i, j, _ in copies]).items())
    across = ((i, j) for views in families for i in views for j in views if i < border <= j)
    return sorted({(owners[i], owners[j]) for i, j in across})


def _flaws(cases: Mapping[str, Case], facts: Mapping[str, Sequence[Facts]]) -> Iterator[Finding]:
    # A class without any mask, such as normal tissue, is one shortcut and not many omissions.
    with_masks = {case.label for id, case in cases.items() if any(f.mask_area for f in facts[id])}
    for id, case in cases.items():
        for view, fact in zip(case.views, facts[id], strict=True):
            if fact.error:
                yield Finding("unreadable", fact.error, id, fatal=True)
            elif fact.mask_area is None and case.label in with_masks:
                yield Finding("no_mask", f"{view.name} has no mask.", id)
            elif fact.mask_area == 0:
                yield Finding("empty_mask", f"The mask of {view.name} is empty.", id)
            elif fact.mask_area == 1:
                yield Finding("one_pixel_mask", f"The mask of {view.name} is one pixel.", id)
            if fact.flat:
                yield Finding("flat_image", f"{view.name} has a single grey level.", id)
            elif fact.two_levels:
                detail = (
                    f"{view.name} has only two grey levels, but counts as a scan. If it is a mask, "
                    "pair it with its image by dataset.masks or a manifest."
                )
                yield Finding("mask_as_image", detail, id)


def _duplicate(a: Case, b: Case, how: str, classes: tuple[str, str]) -> Finding:
    detail = f"{how}: {a.id} and {b.id}."
    if a.label is not None and b.label is not None and a.label != b.label:
        detail += f" Their labels disagree: {classes[a.label]} and {classes[b.label]}."
    return Finding("duplicate", detail, a.id, b.id)


def _coincidences(equal: Sequence[Sequence[str]]) -> Iterator[Finding]:
    if equal:
        yield Finding(
            "equal_rows",
            f"{sum(map(len, equal))} rows equal another, as {equal[0][0]} does {equal[0][1]}. With "
            "so few distinct values that may be chance, so they are not kept together.",
            equal[0][0],
            equal[0][1],
        )
