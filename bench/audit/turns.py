"""The pairs of images in which one may be the other mirrored or rotated, and by how much.

Points are complex numbers here, so a rotation is a product and a mirror image a conjugate.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bench.audit.landmarks import Landmarks
from bench.audit.matching import VOTES, Matches, Proposal, likeliest, matched
from bench_methods.arrays import Floats

Points: TypeAlias = NDArray[np.inexact]


@dataclass(frozen=True)
class Turn(Proposal):
    """Image `a` may stand like `b` once each of its points (x, y) is multiplied by `matrix`."""

    matrix: Floats

    @property
    def mirrored(self) -> bool:
        return bool(np.linalg.det(self.matrix) < 0)


def turns(images: Sequence[Landmarks], families: Sequence[int]) -> list[Turn]:
    """Pairs, `a` before `b`, of images whose `families` differ."""
    matches = matched([image.bearings.looks for image in images], families)
    return likeliest((turn for m in matches for turn in _turn(m, images)), len(images))


def _turn(match: Matches, images: Sequence[Landmarks]) -> Iterator[Turn]:
    ours, theirs = images[match.a], images[match.b]
    mirrored = ours.bearings.left_handed[match.in_a] != theirs.bearings.left_handed[match.in_b]
    a, axis_a = ours.places[match.in_a, :2] @ [1j, 1], ours.bearings.axes[match.in_a]
    b, axis_b = theirs.places[match.in_b, :2] @ [1j, 1], theirs.bearings.axes[match.in_b]
    a, axis_a = (np.where(mirrored, points.conj(), points) for points in (a, axis_a))
    factor = axis_b / axis_a
    if match.as_a_whole:
        yield Turn(match.a, match.b, VOTES, _matrix(factor[0], 0, mirrored[0]))
    elif (votes := int((agreed := _consensus(a, b, factor, mirrored)).sum())) >= VOTES:
        hand = mirrored[agreed][0]
        own = mirrored == hand
        turn, skew = _fit(a[own], b[own], agreed[own])
        # Matches on one spot or line can fit a matrix that flattens the image.
        if abs(turn) > max(2 * abs(skew), 0.01):
            yield Turn(match.a, match.b, votes, _matrix(turn, skew, hand))


def _consensus(
    a: Points, b: Points, factor: Points, mirrored: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """The most matches that one of them predicts, from its own change of axis."""
    step_a, step_b = a - a[:, None], b - b[:, None]
    agree = np.abs(step_b - factor[:, None] * step_a) < 2 + 0.35 * np.abs(step_b)
    agree &= (np.abs(factor / factor[:, None] - 1) < 0.7) & (mirrored == mirrored[:, None])
    return agree[agree.sum(axis=1).argmax()]


def _fit(a: Points, b: Points, agreed: NDArray[np.bool_]) -> tuple[complex, complex]:
    """`turn` and `skew` in b = turn a + skew conj(a) + shift, discounting the matches that miss.

    Squeezing a rotated image into a square skews it. Few matches cannot show that, so `skew` leans
    towards 0.
    """
    terms, weight = np.column_stack([a, a.conj(), np.ones(len(a))]), agreed.astype(float)
    for _ in range(6):
        weighted = terms.conj().T * weight
        fit = np.linalg.solve(weighted @ terms + np.diag([1e-3, 50, 0]), weighted @ b)
        weight = 1 / (1 + np.abs(b - terms @ fit) ** 2 / 9) ** 2
    return fit[0], fit[1]


def _matrix(turn: complex, skew: complex, mirrored: bool) -> Floats:
    columns = np.array([turn + skew, (-1j if mirrored else 1j) * (turn - skew)])
    return np.array([columns.real, columns.imag])
