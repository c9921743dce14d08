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

Points: TypeAlias = NDArray[np.inexact]


@dataclass(frozen=True)
class Turn(Proposal):
    """Image `a` may stand like `b` after swapping top and bottom, if so, and turning clockwise."""

    mirrored: bool
    degrees: float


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
        yield Turn(match.a, match.b, VOTES, bool(mirrored[0]), np.angle(factor[0], deg=True))
    elif (votes := int((agreed := _consensus(a, b, factor, mirrored)).sum())) >= VOTES:
        a, b = a[agreed] - a[agreed].mean(), b[agreed] - b[agreed].mean()
        degrees = np.angle(np.vdot(a, b), deg=True)
        yield Turn(match.a, match.b, votes, bool(mirrored[agreed][0]), degrees)


def _consensus(
    a: Points, b: Points, factor: Points, mirrored: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """The most matches that one of them predicts, from its own change of axis."""
    step_a, step_b = a - a[:, None], b - b[:, None]
    agree = np.abs(step_b - factor[:, None] * step_a) < 2 + 0.2 * np.abs(step_b)
    agree &= (np.abs(factor / factor[:, None] - 1) < 0.4) & (mirrored == mirrored[:, None])
    return agree[agree.sum(axis=1).argmax()]
