"""Rebuild the figures of docs/audit.md.

    python benchmarks/audit.py busi ROOT KNOWN_DUPLICATES.csv
    python benchmarks/audit.py copies FOLDER PATTERN     # real images, one a patient or breast
    python benchmarks/audit.py phantoms
    python benchmarks/audit.py scale [COUNT]
    python benchmarks/audit.py mammograms [COUNT]

Times are CPU seconds of all processes, from an empty cache.
"""

import os
import resource
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from copy import deepcopy
from functools import partial
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from copies import CHANGES, annotated, framed, recompressed, tissue
from PIL import Image as Picture

from bench.audit import Audit, audit
from bench.parallel import cores, mapped
from bench_datasets.cohort import Case, Cohort
from bench_datasets.phantoms.calcifications import phantom_calc
from bench_datasets.phantoms.mammograms import phantom_pairs
from bench_datasets.phantoms.ultrasound import phantom, phantom_mass
from bench_datasets.views import FileView


def busi(scratch: Path, root: str, answers: str) -> None:
    """Against the list of Pawłowska, Karwat and Żołek: columns `group` and `image`."""
    groups = pd.read_csv(answers).groupby("group")["image"]
    known = {pair for _, images in groups for pair in combinations(sorted(images), 2)}
    result = timed(cohort_of(Path(root).rglob("*).png")))
    found = set(result.duplicates)
    together = sum(result.groups[a] == result.groups[b] for a, b in known)
    print(f"found {len(found & known)} of {len(known)} pairs; {together} share a group")
    print(f"not on the list: {sorted(found - known)}\nmissed: {sorted(known - found)}")


def copies(scratch: Path, folder: str, pattern: str) -> None:
    """Strangers as they are, with changed copies, and all behind the same text."""
    paths = sorted(Path(folder).rglob(pattern))
    pictures = {path.stem: Picture.open(path).convert("L") for path in paths}
    print("as they are:", timed(cohort_of(paths)).duplicates)

    random = np.random.default_rng(2027)
    planted = {
        f"{name}~{change.__name__}": change(picture, random)
        for index, (name, picture) in enumerate(pictures.items())
        for change in (CHANGES[index % len(CHANGES)], CHANGES[(index + 3) % len(CHANGES)])
    }
    cohort = cohort_of([*paths, *saved(planted, scratch)])
    score(cohort, audit(cohort))

    def same_for_all(picture: Picture.Image) -> Picture.Image:
        return annotated(picture.resize((560, 470)), np.random.default_rng(0))

    strangers = {
        "one screen": {n: recompressed(framed(p, random), random) for n, p in pictures.items()},
        "one small screen": {n: framed(p, random).resize((400, 300)) for n, p in pictures.items()},
        "one annotation": {n: same_for_all(p) for n, p in pictures.items()},
    }
    for side in 32, 64, 128:
        strangers[f"patches of {side}"] = {
            f"{n}-{k}": p.crop((p.width // 2 - side, top, p.width // 2, top + side))
            for n, p in pictures.items()
            for k, top in enumerate((p.height // 2 - side, p.height // 2))
        }
    for title, images in strangers.items():
        false = audit(cohort_of(saved(images, scratch))).duplicates
        print(f"{title}: {len(false)} false pairs among {len(images)} images", false[:5])


def phantoms(scratch: Path) -> None:
    for make in phantom, phantom_mass, phantom_calc, phantom_pairs:
        print(make.__name__, Counter(finding.kind for finding in timed(make()).findings))


def scale(scratch: Path, count: str = "8000") -> None:
    """PNG files of 560 x 470, of which one in twenty is a changed copy."""
    cohort = cohort_of(mapped(partial(_write_scan, scratch), range(int(count))))
    score(cohort, timed(cohort))


def mammograms(scratch: Path, count: str = "40") -> None:
    """16-bit TIFF files of 4,000 x 5,000, of which one in ten is a copy at half the size."""
    cohort = cohort_of(mapped(partial(_write_film, scratch), range(int(count))))
    score(cohort, timed(cohort))


def _write_scan(folder: Path, index: int) -> Path:
    if index % 20 != 1:
        return saved({str(index): tissue(index)}, folder)[0]
    change = CHANGES[index // 20 % len(CHANGES)]
    copy = change(tissue(index - 1), np.random.default_rng(index))
    return saved({f"{index - 1}~{change.__name__}": copy}, folder)[0]


def _write_film(folder: Path, index: int) -> Path:
    is_copy = index % 10 == 1
    seed = index - is_copy
    film = 14 * np.asarray(tissue(seed).resize((4000, 5000)), np.uint16)
    film += np.random.default_rng(seed).integers(60, size=film.shape, dtype=np.uint16)
    path = folder / f"{seed}{'~halved' * is_copy}.tif"
    Picture.fromarray(film[::2, ::2] if is_copy else film).save(path)
    return path


def saved(pictures: dict[str, Picture.Image], folder: Path) -> list[Path]:
    for name, picture in pictures.items():
        picture.save(folder / f"{name}.png", compress_level=1)
    return [folder / f"{name}.png" for name in pictures]


def cohort_of(paths: Iterable[Path]) -> Cohort:
    return Cohort(tuple(Case(p.stem, p.stem, None, views=(FileView(p.name, p),)) for p in paths))


def score(cohort: Cohort, result: Audit) -> None:
    """A copy is called `original~change`."""
    planted, found = Counter[str](), Counter[str]()
    for case in cohort.cases:
        original, _, change = case.id.partition("~")
        if change:
            planted[change] += 1
            found[change] += result.groups[case.id] == result.groups[original]
    for change in sorted(planted):
        print(f"  {change}: {found[change]} of {planted[change]}")
    false = [(a, b) for a, b in result.duplicates if a.partition("~")[0] != b.partition("~")[0]]
    print(f"  all: {found.total()} of {planted.total()}; {len(false)} false pairs", false[:5])


def timed(cohort: Cohort) -> Audit:
    views = [view for case in cohort.cases for view in case.views]
    some = views[:: 1 + len(views) // 300]
    loading = seconds(lambda: all(view.load() for view in some)) * len(views) / len(some)
    again = deepcopy(cohort)  # A view remembers its hash, which a new command would not know.
    cold, warm = seconds(lambda: audit(cohort)), seconds(lambda: audit(again))
    own, worker = (
        resource.getrusage(who).ru_maxrss / 1024
        for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    print(
        f"{len(views)} images on {cores()} cores: {cold:.2f} s, of which loading {loading:.2f} s; "
        f"again {warm:.2f} s; peak memory {own:.0f} MB, and {worker:.0f} MB in a worker"
    )
    return audit(cohort)


def seconds(work: Callable[[], object]) -> float:
    before = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - before


if __name__ == "__main__":
    parts: list[Callable[..., None]] = [busi, copies, phantoms, scale, mammograms]
    named = {part.__name__: part for part in parts}
    if len(sys.argv) < 2 or sys.argv[1] not in named:
        sys.exit(__doc__)
    with TemporaryDirectory() as folder:
        os.environ["BENCH_CACHE"] = folder
        named[sys.argv[1]](Path(folder), *sys.argv[2:])
