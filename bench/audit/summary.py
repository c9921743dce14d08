"""An audit in words."""

from bench.audit.auditing import Audit
from bench_datasets.cohort import Cohort


def describe(cohort: Cohort, audit: Audit) -> list[str]:
    """The lines that `check` prints."""
    patients = {case.patient for case in cohort.cases}
    groups = set(audit.groups.values())
    return [
        f"{len(cohort.cases)} cases of {len(patients)} patients, in {len(groups)} groups.",
        *(f"{finding.kind}: {finding.detail}" for finding in audit.findings),
    ]
