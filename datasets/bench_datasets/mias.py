"""mini-MIAS: Suckling et al., Excerpta Medica International Congress Series 1069:375 (1994)."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from bench_datasets.choices import Choices, Entry, choose
from bench_datasets.cohort import Case, Cohort, DataError, Finding
from bench_datasets.imaging.images import Box
from bench_datasets.messages import note, reading
from bench_datasets.patches import patch_around, tissue_patch
from bench_datasets.published import Source
from bench_datasets.views import FileView

_HELP = (
    "Download mini-MIAS (all-mias.tar.gz) from the Pilot European Image Processing Archive, and "
    "unpack it: it has Info.txt and the films mdb001.pgm to mdb322.pgm."
)
_ROW = re.compile(
    r"^ *mdb(\d+)[ \t]+([FGD])[ \t]+([A-Z]+)(?:[ \t]+([BM]))?(?:[ \t]+(\d+)[ \t]+(\d+))?", re.M
)
_TISSUES = {"F": "fatty", "G": "fatty-glandular", "D": "dense-glandular"}
_SIDE = 1024
_MILLIMETRES = 0.2
_CENTRE_OUTSIDE_THE_BREAST = {212, 214}
_EXAMINED_TWICE = {221, 222, 225, 226}
"""MIAS lists two women, but the films show the same tissue on both sides."""


@dataclass(frozen=True)
class _Row:
    """An abnormality, or the one row of a normal film."""

    film: int
    view: FileView
    tissue: str
    kind: str
    malignant: bool
    centre: tuple[int, int] | None
    """Row and column."""

    @property
    def woman(self) -> str:
        return f"woman{(self.film + 1) // 2:03}"

    def case(self, id: str, *views: FileView) -> Case:
        group = "examined twice" if self.film in _EXAMINED_TWICE else None
        return Case(id, self.woman, None, {"tissue": self.tissue}, views, group)

    def patch(self, window: Box, label: str) -> Entry:
        id = f"mdb{self.film:03}-{window[0]}-{window[1]}"
        return Entry(self.case(id, replace(self.view, name=id, window=window)), label)


def mias_calc(root: str | Path, size: int = 64, **options: Any) -> Cohort:
    """A patch on each cluster of calcifications, against one from each normal film.

    Each normal patch is as bright as a cluster's that was drawn at random, so that the density of
    the tissue does not tell the classes apart. No patch has a mask or a box.
    """
    choices = Choices(**options)
    rows, findings = _rows(root)
    entries = [
        row.patch(window, "calcification") for row, window in _clusters(rows, size, findings)
    ]
    levels = [float(entry.case.views[0].load().image.mean()) for entry in entries]
    small = []
    for row in rows:
        if row.kind == "NORM":
            random = np.random.default_rng([choices.seed, row.film])
            if window := tissue_patch(row.view.load().image, size, random.choice(levels), random):
                entries.append(row.patch(window, "normal"))
            else:
                small.append(row.view.name)
    findings += note("left_out", "Normal films with too little tissue for a patch", small)
    return choose(entries, choices, findings)


def mias_calc_malignancy(root: str | Path, size: int = 128, **options: Any) -> Cohort:
    """Benign against malignant clusters, in patches of one size."""
    rows, findings = _rows(root)
    entries = [
        row.patch(window, "malignant" if row.malignant else "benign")
        for row, window in _clusters(rows, size, findings)
    ]
    return choose(entries, Choices(**options), findings)


def mias_pairs(root: str | Path, **options: Any) -> Cohort:
    """Both films of each woman, and whether either shows a cancer."""
    rows, findings = _rows(root)
    women = defaultdict(list)
    for row in rows:
        women[row.woman].append(row)
    entries, single = [], []
    for woman, own in women.items():
        views = tuple({row.film: row.view for row in own}.values())
        if len(views) == 2:
            label = "cancer" if any(row.malignant for row in own) else "no cancer"
            entries.append(Entry(own[0].case(woman, *views), label))
        else:
            single.append(views[0].name)
    findings += note("left_out", "Films without their pair", single)
    return choose(entries, Choices(**options), findings)


def _rows(root: str | Path) -> tuple[list[_Row], list[Finding]]:
    """The rows of Info.txt whose films are there."""
    source = Source.at(root, _HELP)
    info = source.matching("info.txt")[0]
    source.matching("mdb*.pgm")
    with reading(info, info.name):
        listed = _ROW.findall(info.read_text("latin-1"))
    rows, absent = [], set()
    for film, tissue, kind, severity, x, y in sorted(set(listed)):
        name = f"mdb{film}.pgm"
        if name not in source.files:
            absent.add(name)
            continue
        view = FileView(name, source.files[name], pixel_size=_MILLIMETRES)
        centre = (_SIDE - 1 - int(y), int(x)) if x else None  # The origin is at the bottom left.
        rows.append(_Row(int(film), view, _TISSUES[tissue], kind, severity == "M", centre))
    if not rows:
        raise DataError(f"{info} lists none of the films in {source.root}.")
    return rows, note("left_out", "Films of Info.txt that are not in the folder", absent, most=3)


def _clusters(rows: list[_Row], size: int, findings: list[Finding]) -> list[tuple[_Row, Box]]:
    if type(size) is not int or not 8 <= size <= 256:
        raise DataError("dataset.size is the side of a patch: a whole number from 8 to 256.")
    clusters, unplaced = [], []
    for row in rows:
        if row.kind == "CALC" and row.centre and row.film not in _CENTRE_OUTSIDE_THE_BREAST:
            clusters.append((row, patch_around(row.view.load().image, row.centre, size)))
        elif row.kind == "CALC":
            unplaced.append(row.view.name)
    if not clusters:
        raise DataError("None of the films in dataset.root has a cluster of calcifications.")
    findings += note("left_out", "Calcifications with no centre inside the breast", unplaced)
    return clusters
