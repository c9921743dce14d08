"""One pass over the pixels of many views, kept in the cache. It never sees a label."""

import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from itertools import product
from typing import TypeAlias

import numpy as np

from bench.audit.groups import FEW, gathered, pairs
from bench.audit.landmarks import Landmarks, landmarks
from bench.audit.near import near_duplicates
from bench.audit.thumbnails import Thumbnail, thumbnail
from bench.cache import Cache, digest
from bench.console import progress
from bench.parallel import WorkerDied, each
from bench.provenance import code_digest
from bench_datasets.cohort import DataError, View

Copy: TypeAlias = tuple[int, int, str]
"""The positions of two views that show the same thing, the smaller first, and how."""


@dataclass(frozen=True)
class Facts:
    """What loading one view showed."""

    error: str = ""
    """Why it could not be loaded. The rest then means nothing."""
    height: int = 0
    width: int = 0
    bits: int = 0
    colour: bool = False
    flat: bool = False
    mask_area: int | None = None
    boxed: bool = False
    two_levels: bool = False
    """Whether it has two grey levels and none between, as a mask does."""


@dataclass(frozen=True)
class Survey:
    facts: list[Facts]
    """One for each view."""
    copies: list[Copy]


@dataclass(frozen=True)
class _Likeness:
    """What an image is recognised by."""

    pixels: str
    thumbnail: Thumbnail
    landmarks: Landmarks


def survey(views: Sequence[View]) -> Survey:
    if not views:
        return Survey([], [])
    cache, key = Cache("audit"), digest(code_digest(), [_fingerprint(view) for view in views])
    if (entry := cache.get(key)) is not None:
        rows, copies = json.loads(entry["json"].tobytes())
        return Survey([Facts(*row) for row in rows], [tuple(copy) for copy in copies])

    facts, likenesses = [Facts()] * len(views), {}
    for index, outcome in progress(each(_inspect, views), len(views), "Auditing images"):
        if isinstance(outcome, WorkerDied):
            outcome = Facts(error=f"{views[index].name} cannot be read: {outcome}."), None
        facts[index], likeness = outcome
        if likeness:
            likenesses[index] = likeness
    copies = _copies(likenesses)
    # A file may become readable without changing, so failures are not kept.
    if not any(fact.error for fact in facts):
        text = json.dumps([[astuple(fact) for fact in facts], copies])
        cache.put(key, {"json": np.frombuffer(text.encode(), np.uint8)})
    return Survey(facts, copies)


def _fingerprint(view: View) -> str | None:
    try:
        return view.fingerprint()
    except (DataError, OSError):
        return None  # Loading it will say why.


def _inspect(view: View) -> tuple[Facts, _Likeness | None]:
    try:
        scan = view.load()
    except DataError as error:
        return Facts(error=str(error)), None
    low, high = scan.image.min(), scan.image.max()
    facts = Facts(
        height=scan.image.shape[0],
        width=scan.image.shape[1],
        bits=int(scan.bits),
        colour=bool(scan.colour),
        flat=bool(low == high),
        mask_area=None if scan.mask is None else int(np.count_nonzero(scan.mask)),
        boxed=scan.box is not None,
        two_levels=bool(low < high and np.all((scan.image == low) | (scan.image == high))),
    )
    if facts.flat:
        return facts, None  # Two blank images are no sign of one patient.
    small = thumbnail(scan.image)
    return facts, _Likeness(digest(scan.image), small, landmarks(small))


def _copies(likenesses: dict[int, _Likeness]) -> list[Copy]:
    # The search goes in the order of the hashes, so that the views' own order cannot matter.
    ordered = sorted(likenesses, key=lambda index: (likenesses[index].pixels, index))
    same = gathered((index, likenesses[index].pixels) for index in ordered)
    distinct = [likenesses[indices[0]] for indices in same]
    near = near_duplicates([x.thumbnail for x in distinct], [x.landmarks for x in distinct])
    copies = [(a, b, "The same pixels") for indices in same for a, b in pairs(indices)]
    for (i, j), how in near.items():
        copies += [(min(p), max(p), how) for p in product(same[i][:FEW], same[j][:FEW])]
    return sorted(copies)
