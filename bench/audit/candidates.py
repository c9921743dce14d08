"""The few pairs of images that are worth laying over each other.

Similar landmarks are looked for in the leaves of random projection trees (Dasgupta and Freund,
STOC 2008), so that the time grows with the number of images and not with its square.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bench.audit.landmarks import Landmarks
from bench_methods.arrays import Floats, Integers

_TREES = 6
_LEAF = 512
_ALIKE = 0.8
"""The least cosine between two landmarks that match."""
_ALIKE_AS_A_WHOLE = 0.95
_VOTES = 3
"""The fewest matches that must agree on where one image lies in the other."""
_PARTNERS = 4
"""A pair is passed over if both its images have this many better ones."""


@dataclass(frozen=True)
class Candidate:
    """The point `p` of thumbnail `a` may be the point `scale * p + shift` of thumbnail `b`."""

    a: int
    b: int
    scale: Floats
    shift: Floats
    votes: int


def candidates(images: Sequence[Landmarks], families: Sequence[int]) -> list[Candidate]:
    """Pairs, `a` before `b`, of images whose `families` differ."""
    partners = np.zeros(len(images), int)
    kept = []
    for candidate in sorted(_proposals(images, families), key=lambda c: -c.votes):
        if partners[[candidate.a, candidate.b]].min() < _PARTNERS:
            partners[[candidate.a, candidate.b]] += 1
            kept.append(candidate)
    return kept


def _proposals(images: Sequence[Landmarks], families: Sequence[int]) -> Iterator[Candidate]:
    owner = np.repeat(np.arange(len(images)), [len(image.places) for image in images])
    places = np.concatenate([image.places for image in images], dtype=float)
    looks = np.concatenate([image.looks for image in images], dtype=np.float32)
    matches = _matches(looks, np.array(families, np.int32)[owner])

    pair = owner[matches] @ [len(images), 1]
    order = np.argsort(pair, kind="stable")
    _, starts, counts = np.unique(pair[order], return_index=True, return_counts=True)
    for start, count in zip(starts[counts >= _VOTES], counts[counts >= _VOTES], strict=True):
        between = matches[order[start : start + count]]
        a, b = between[_consensus(*places[between.T])].T
        if len(a) >= _VOTES:
            scale, shift = _fit(places[a], places[b])
            yield Candidate(int(owner[a[0]]), int(owner[b[0]]), scale, shift, len(a))

    is_whole = np.diff(owner, prepend=-1) > 0
    for a, b in matches[is_whole[matches].all(axis=1)]:
        if looks[a] @ looks[b] > _ALIKE_AS_A_WHOLE:
            scale = places[b, :2] / places[a, :2]
            yield Candidate(int(owner[a]), int(owner[b]), scale, np.zeros(2), _VOTES)


def _matches(looks: NDArray[np.float32], family: NDArray[np.int32]) -> Integers:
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


def _consensus(a: Floats, b: Floats) -> NDArray[np.bool_]:
    """The most matches that one of them predicts, from its own change of place and size."""
    scale = b[:, 2] / a[:, 2]
    step_a, step_b = a[:, :2] - a[:, None, :2], b[:, :2] - b[:, None, :2]
    miss = np.linalg.norm(step_b - scale[:, None, None] * step_a, axis=2)
    agree = miss < 2 + 0.12 * np.linalg.norm(step_b, axis=2)
    agree &= np.abs(np.log(scale / scale[:, None])) < 0.25
    return agree[agree.sum(axis=1).argmax()]


def _fit(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """Scale and shift along each axis, by least squares that discount the matches that miss.

    Landmarks close together say little about scale. So each axis leans towards the scale of
    both, and that towards the ratio of the landmarks' sizes.
    """
    by_size = np.median(b[:, 2] / a[:, 2])
    a, b = a[:, :2], b[:, :2]
    weight = np.ones(len(a))
    for _ in range(4):
        centre_a, centre_b = weight @ a / weight.sum(), weight @ b / weight.sum()
        cross = weight @ ((a - centre_a) * (b - centre_b))
        spread = weight @ (a - centre_a) ** 2
        of_both = (cross.sum() + 50 * by_size) / (spread.sum() + 50)
        scale = (cross + 200 * of_both) / (spread + 200)
        shift = centre_b - scale * centre_a
        weight = 1 / (1 + ((b - scale * a - shift) ** 2).sum(axis=1) / 2)
    return scale, shift
