"""An audit in words."""

from collections.abc import Iterator, Sequence

from bench.audit.auditing import Audit
from bench.audit.groups import gathered
from bench_datasets.cohort import Case, Cohort, Finding

_SHOWN = 5
"""Of each kind of finding. Those that are fatal are all shown."""


def describe(cohort: Cohort, audit: Audit) -> list[str]:
    """The lines that `check` prints."""
    return [*overview(cohort, audit), *_findings(audit)]


def overview(cohort: Cohort, audit: Audit) -> Iterator[str]:
    """Who is in the cohort, and what a split keeps together."""
    yield f"{_census(cohort.cases)}."
    for label, name in (*enumerate(cohort.classes), (None, "no label")):
        members = [case for case in cohort.cases if case.label == label]
        if members or (label is not None and any(c.label is not None for c in cohort.cases)):
            yield f"  {name}: {_census(members)}"
    if any(case.views for case in cohort.cases):
        yield f"{len(audit.outlined):,} with an outline, {len(audit.boxed):,} with a box."
    if audit.duplicates:
        disagree = f", {len(audit.conflicts):,} with labels that disagree" * bool(audit.conflicts)
        yield f"{_count(len(audit.duplicates), 'pair')} of duplicates{disagree}."
    else:
        yield "No duplicates."
    groups = _count(len(set(audit.groups.values())), "group")
    yield f"Every split keeps a patient's cases and their duplicates on one side: {groups}."


def sentence(finding: Finding) -> str:
    """Its detail, led by its case unless the detail names that."""
    return finding.detail if finding.case in finding.detail else f"{finding.case}: {finding.detail}"


def _findings(audit: Audit) -> Iterator[str]:
    kinds = gathered((finding, (finding.fatal, finding.kind)) for finding in audit.findings)
    for findings in sorted(kinds, key=lambda findings: findings[0].fatal):
        fatal, kind = findings[0].fatal, findings[0].kind
        yield f"{kind} ({len(findings):,}){', to be mended before any evaluation' * fatal}:"
        shown = findings if fatal else findings[:_SHOWN]
        yield from (f"  {sentence(finding)}" for finding in shown)
        if len(shown) < len(findings):
            yield f"  and {len(findings) - len(shown):,} more"


def _census(cases: Sequence[Case]) -> str:
    patients = {case.patient for case in cases}
    return f"{_count(len(cases), 'case')} of {_count(len(patients), 'patient')}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
