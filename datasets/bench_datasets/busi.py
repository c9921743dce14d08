"""BUSI: Al-Dhabyani et al., Data in Brief 28:104863 (2020)."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from bench_datasets.choices import Choices, Entry, choose
from bench_datasets.cohort import Cohort
from bench_datasets.published import Source

_HELP = (
    "Download Dataset_BUSI.zip from the link in Al-Dhabyani et al., Data in Brief 28:104863 "
    "(2020), and unpack it: it has the folders benign, malignant and normal, with files such as "
    "'benign (1).png' and 'benign (1)_mask.png'."
)
_NAME = re.compile(r"((benign|malignant|normal) \(\d+\))(_mask(_\d+)?)?\.png")


def busi(root: str | Path, exclude: object = "normal", **options: Any) -> Cohort:
    """Benign against malignant lesions."""
    return choose(_entries(root), Choices(exclude=exclude, **options))


def busi_mass(root: str | Path, **options: Any) -> Cohort:
    """Images with a mass against normal ones."""
    entries = (e if e.label == "normal" else replace(e, label="mass") for e in _entries(root))
    return choose(entries, Choices(**options))


def _entries(root: str | Path) -> list[Entry]:
    source = Source.at(root, _HELP)
    masks: dict[tuple[str, str], list[str]] = defaultdict(list)
    for path in source.matching("* (*)*.png"):
        if name := _NAME.fullmatch(path.name.lower()):
            # The masks of normal images are empty.
            masks[name[1], name[2]] += [path.name] if name[3] and name[2] != "normal" else []
    return [
        source.entry(
            f"{stem}.png",
            found or [f"{stem}_mask.png"] * (label != "normal"),
            label,
            {"pathology": label},
        )
        for (stem, label), found in masks.items()
    ]
