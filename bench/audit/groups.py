"""The cases that a split must keep together."""

from collections.abc import Iterable, Sequence

from bench_datasets.cohort import Case


def join(cases: Sequence[Case], duplicates: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each case's group: the smallest patient linked to it by duplicates or by `Case.group`."""
    patient = {case.id: case.patient for case in cases}
    leader = {case.patient: case.patient for case in cases}

    def root(name: str) -> str:
        while leader[name] != name:
            leader[name] = leader[leader[name]]
            name = leader[name]
        return name

    member = {case.group: case.id for case in cases}
    declared = [(case.id, member[case.group]) for case in cases if case.group is not None]
    for a, b in (*declared, *duplicates):
        smaller, larger = sorted((root(patient[a]), root(patient[b])))
        leader[larger] = smaller
    return {case.id: root(case.patient) for case in cases}
