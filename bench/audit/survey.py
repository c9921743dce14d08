"""One pass over the pixels of many views, kept in the cache. It never sees a label."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from itertools import combinations

import numpy as np

from bench.cache import Cache, digest
from bench.parallel import mapped
from bench.provenance import code_digest
from bench_datasets.cohort import DataError, View


@dataclass(frozen=True)
class Facts:
    """What loading one view showed."""

    error: str = ""
    """Why it could not be loaded. The rest then means nothing."""
    pixels: str = ""
    """A hash of the grey levels."""
    height: int = 0
    width: int = 0
    bits: int = 0
    colour: bool = False
    flat: bool = False
    mask_area: int | None = None
    boxed: bool = False


@dataclass(frozen=True)
class Survey:
    facts: list[Facts]
    """One for each view."""
    copies: list[tuple[int, int, str]]
    """The positions of two views that show the same picture, and how alike they are."""


def survey(views: Sequence[View]) -> Survey:
    cache, key = Cache("audit"), digest(code_digest(), [_fingerprint(view) for view in views])
    if (entry := cache.get(key)) is not None:
        rows, pairs = json.loads(entry["json"].tobytes())
        return Survey([Facts(*row) for row in rows], [tuple(pair) for pair in pairs])
    facts = mapped(_inspect, views)
    alike = defaultdict(list)
    for index, fact in enumerate(facts):
        if not fact.error and not fact.flat:
            alike[fact.pixels].append(index)
    copies = [(a, b, "the same pixels") for s in alike.values() for a, b in combinations(s, 2)]
    # A file may become readable without changing, so failures are not kept.
    if not any(fact.error for fact in facts):
        text = json.dumps([[astuple(fact) for fact in facts], copies])
        cache.put(key, {"json": np.frombuffer(text.encode(), np.uint8)})
    return Survey(facts, copies)


def _fingerprint(view: View) -> str | None:
    try:
        return view.fingerprint()
    except DataError:
        return None


def _inspect(view: View) -> Facts:
    try:
        scan = view.load()
    except DataError as error:
        return Facts(error=str(error))
    return Facts(
        pixels=digest(scan.image),
        height=scan.image.shape[0],
        width=scan.image.shape[1],
        bits=int(scan.bits),
        colour=bool(scan.colour),
        flat=bool(scan.image.min() == scan.image.max()),
        mask_area=None if scan.mask is None else int(np.count_nonzero(scan.mask)),
        boxed=scan.box is not None,
    )
