"""From pairs that belong together to groups, and back."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import TypeVar

from bench_datasets.cohort import Case

Name = TypeVar("Name", int, str)
Item = TypeVar("Item")

FEW = 10
"""Up to this many copies of one thing, every pair of them is listed."""


def join(cases: Sequence[Case], duplicates: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each case's group: the smallest patient linked to it by duplicates or by `Case.group`."""
    patient = {case.id: case.patient for case in cases}
    member = {case.group: case.id for case in cases}
    declared = [(case.id, member[case.group]) for case in cases if case.group is not None]
    links = [(patient[a], patient[b]) for a, b in (*declared, *duplicates)]
    leader = leaders(patient.values(), links)
    return {case.id: leader[case.patient] for case in cases}


def leaders(names: Iterable[Name], links: Iterable[tuple[Name, Name]]) -> dict[Name, Name]:
    """For each name, the smallest that a chain of links leads to."""
    above = {name: name for name in names}

    def top(name: Name) -> Name:
        while above[name] != name:
            above[name] = above[above[name]]
            name = above[name]
        return name

    for link in links:
        smaller, larger = sorted(map(top, link))
        above[larger] = smaller
    return {name: top(name) for name in above}


def gathered(keyed: Iterable[tuple[Item, Hashable]]) -> list[list[Item]]:
    """The items that share a key, in the order in which they came."""
    lists = defaultdict(list)
    for item, key in keyed:
        lists[key].append(item)
    return list(lists.values())


def pairs(copies: Sequence[Item]) -> Iterator[tuple[Item, Item]]:
    """All pairs of a few copies. Of many, which would be millions, those with the first."""
    if len(copies) <= FEW:
        return combinations(copies, 2)
    return ((copies[0], other) for other in copies[1:])
