"""Which images have landmarks that look alike.

They are looked for in the leaves of random projection trees (Dasgupta and Freund, STOC 2008), so
that the time grows with the number of images and not with its square.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from bench_methods.arrays import Integers

VOTES = 3
"""The fewest matches that must agree on where one image lies in the other."""
_TREES = 6
_LEAF = 512
_ALIKE = 0.8
"""The least cosine between two landmarks that match."""
_ALIKE_AS_A_WHOLE = 0.95
_PARTNERS = 4
"""A pair is passed over if both its images have this many better ones."""


@dataclass(frozen=True)
class Matches:
    """The landmarks `in_a` of image `a` look like those `in_b` of the later image `b`."""

    a: int
    b: int
    in_a: Integers
    in_b: Integers

    @property
    def as_a_whole(self) -> bool:
        """Matches between parts come `VOTES` at a time, so a lone one is of the whole images."""
        return len(self.in_a) == 1


@dataclass(frozen=True)
class Proposal:
    a: int
    b: int
    votes: int


Proposed = TypeVar("Proposed", bound=Proposal)


def matched(images: Sequence[NDArray[np.float16]], families: Sequence[int]) -> Iterator[Matches]:
    """From each image's looks, between images whose `families` differ."""
    owner = np.repeat(np.arange(len(images)), [len(looks) for looks in images])
    position = np.concatenate([np.arange(len(looks)) for looks in images])
    looks = np.concatenate(images, dtype=np.float32)
    nearest = _nearest(looks, np.array(families, np.int32)[owner])

    pair = owner[nearest] @ [len(images), 1]
    order = np.argsort(pair, kind="stable")
    _, starts, counts = np.unique(pair[order], return_index=True, return_counts=True)
    enough = zip(starts[counts >= VOTES], counts[counts >= VOTES], strict=True)
    in_parts = [nearest[order[start : start + count]] for start, count in enough]
    wholes = nearest[~position[nearest].any(axis=1)]
    wholes = wholes[looks[wholes].prod(axis=1).sum(axis=1) > _ALIKE_AS_A_WHOLE]
    for between in (*in_parts, *wholes[:, None]):
        (a, b), (in_a, in_b) = owner[between[0]].tolist(), position[between.T]
        yield Matches(a, b, in_a, in_b)


def likeliest(proposals: Iterable[Proposed], images: int) -> list[Proposed]:
    partners = np.zeros(images, int)
    kept = []
    for proposal in sorted(proposals, key=lambda proposal: -proposal.votes):
        if partners[[proposal.a, proposal.b]].min() < _PARTNERS:
            partners[[proposal.a, proposal.b]] += 1
            kept.append(proposal)
    return kept


def _nearest(looks: NDArray[np.float32], family: NDArray[np.int32]) -> Integers:
    """Rows of two landmarks, one of which is the other's nearest outside its family in a leaf."""
    random = np.random.default_rng(0)
    codes = []
    for _ in range(_TREES if len(looks) > _LEAF else 1):
        for leaf in _leaves(looks, np.arange(len(looks)), random):
            cosines = looks[leaf] @ looks[leaf].T
            cosines[family[leaf, None] == family[leaf]] = -1
            nearest = cosines.argmax(axis=1)
            alike = cosines[np.arange(len(leaf)), nearest] > _ALIKE
            first, second = np.sort([leaf[alike], leaf[nearest[alike]]], axis=0)
            codes.append(first * len(looks) + second)
    return np.column_stack(np.divmod(np.unique(np.concatenate(codes)), len(looks)))


def _leaves(
    looks: NDArray[np.float32], members: Integers, random: np.random.Generator
) -> Iterator[Integers]:
    """Halve `members` along the line through two of them, until few are left together."""
    if len(members) <= _LEAF:
        yield members
        return
    one, other = looks[members[random.integers(len(members), size=2)]]
    order = np.argpartition(looks.take(members, axis=0) @ (one - other), len(members) // 2)
    for half in np.split(members[order], [len(members) // 2]):
        yield from _leaves(looks, half, random)
