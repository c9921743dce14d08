"""The few pairs of upright images that are worth laying over each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bench.audit.landmarks import Landmarks
from bench.audit.matching import VOTES, Proposal, likeliest, matched
from bench_methods.arrays import Floats


@dataclass(frozen=True)
class Candidate(Proposal):
    """The point `p` of thumbnail `a` may be the point `scale * p + shift` of thumbnail `b`."""

    scale: Floats
    shift: Floats


def candidates(images: Sequence[Landmarks], families: Sequence[int]) -> list[Candidate]:
    """Pairs, `a` before `b`, of images whose `families` differ."""
    return likeliest(_proposals(images, families), len(images))


def _proposals(images: Sequence[Landmarks], families: Sequence[int]) -> Iterator[Candidate]:
    for match in matched([image.looks for image in images], families):
        a = images[match.a].places[match.in_a].astype(float)
        b = images[match.b].places[match.in_b].astype(float)
        if match.as_a_whole:
            yield Candidate(match.a, match.b, VOTES, b[0, :2] / a[0, :2], np.zeros(2))
        elif (votes := int((agreed := _consensus(a, b)).sum())) >= VOTES:
            yield Candidate(match.a, match.b, votes, *_fit(a[agreed], b[agreed]))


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
