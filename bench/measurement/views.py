"""Features of single images: cached, and computed on all cores with shared steps done once."""

import random
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np

from bench.cache import Arrays, Cache, digest
from bench.console import progress
from bench.measurement.quality import quality
from bench.measurement.stages import Stages, Step
from bench.parallel import WorkerDied, each
from bench_datasets.cohort import View

Measured: TypeAlias = Arrays | str
"""`names`, `values` (a row for the scan and for each copy) and `quality`; or why there are none."""
Wanted: TypeAlias = dict[str, tuple[Stages, Step]]

_CACHE = Cache("features")


def extraction_key(stages: Stages, extractor: Step) -> str:
    return digest(stages.preparation_key, extractor.key)


def measure_views(views: Sequence[View], all_stages: Sequence[Stages]) -> list[dict[str, Measured]]:
    """For each view, what each extractor found, under its `extraction_key`."""
    wanted = {extraction_key(s, step): (s, step) for s in all_stages for step in s.extractors}
    found = [_cached(view, wanted) for view in views]
    missing = [index for index, entries in enumerate(found) if len(entries) < len(wanted)]
    if not missing:
        return found
    # One image first: a bad setting then fails once, and workers inherit the compiled kernels.
    index = missing.pop(0)
    first = found[index] = _measure(wanted, views[index])
    failures = {key: entry for key, entry in first.items() if isinstance(entry, str)}
    wanted = {key: task for key, task in wanted.items() if key not in failures}
    random.shuffle(missing)  # Jobs that share a cache then do different images.
    work = each(partial(_measure, wanted), [views[index] for index in missing])
    for task, entries in progress(work, len(missing), "Measuring images"):
        if isinstance(entries, WorkerDied):
            entries = dict.fromkeys(wanted, f"{views[missing[task]].name}: {entries}")
        found[missing[task]] = failures | entries
    return found


def _cached(view: View, wanted: Wanted) -> dict[str, Measured]:
    fingerprint = view.fingerprint()
    entries = {key: _CACHE.get(digest(fingerprint, key)) for key in wanted}
    return {key: entry for key, entry in entries.items() if entry is not None}


def _measure(wanted: Wanted, view: View) -> dict[str, Measured]:
    found = _cached(view, wanted)
    if len(found) == len(wanted):
        return found
    scan, fingerprint = view.load(), view.fingerprint()
    filtered, prepared = {}, {}
    for key, (stages, extractor) in wanted.items():
        if key in found:
            continue
        try:
            if (filter_key := stages.filter and stages.filter.key) not in filtered:
                filtered[filter_key] = stages.filtered(scan)
            if stages.preparation_key not in prepared:
                outlined = stages.outlined(filtered[filter_key])
                scans = stages.with_copies(outlined, fingerprint)
                prepared[stages.preparation_key] = scans, quality(stages, scan, outlined)
            scans, qualities = prepared[stages.preparation_key]
            features = [extractor(copy) for copy in scans]
            if not isinstance(features[0], Mapping) or not features[0]:
                raise TypeError(f"{extractor.name} must return a dict of named numbers")
            entry = {
                "names": np.array("\n".join(features[0]).encode()),
                "values": np.array([list(row.values()) for row in features], dtype=np.float64),
                "quality": np.array(qualities),
            }
        except (ValueError, TypeError) as error:
            found[key] = f"{view.name}: {error}"
        else:
            found[key] = entry
            _CACHE.put(digest(fingerprint, key), entry)
    return found
