"""What an image's folders say of its class and its patient."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import Self

from bench_datasets.labels import MOST_CLASSES
from bench_datasets.own.layout import folders
from bench_datasets.spreadsheets.cells import fold, tidy

_SPLITS = {"train", "training", "test", "testing", "val", "valid", "validation"}
_FEWEST_PATIENTS = 4
"""Fewer folders than this are views, sides or file formats."""


def split_of(name: str) -> str:
    return next((folder for folder in map(fold, folders(name)) if folder in _SPLITS), "")


@dataclass(frozen=True)
class Tree:
    paths: Mapping[str, list[str]]
    """Each image's folders, without splits and without those that wrap the whole cohort."""

    @classmethod
    def of(cls, names: Iterable[str]) -> Self:
        paths = {name: [tidy(f) for f in folders(name) if fold(f) not in _SPLITS] for name in names}
        levels = zip(*(path[:-1] for path in paths.values() if path), strict=False)
        wrappers = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
        return cls({name: path[wrappers:] for name, path in paths.items()})

    @property
    def is_flat(self) -> bool:
        return not any(self.paths.values())

    def top(self, name: str) -> str:
        return next(iter(self.paths[name]), "")

    def patients(self, *, top_is_class: bool) -> dict[str, str]:
        """Each image's folder on the first level that has enough of them to be patients."""
        for depth in range(top_is_class, max(map(len, self.paths.values()))):
            level = {name: path[depth] for name, path in self.paths.items() if len(path) > depth}
            count = len(set(level.values()))
            may_be_classes = not depth and count <= MOST_CLASSES and count**2 < len(level)
            if count >= _FEWEST_PATIENTS and not may_be_classes:
                return level
        return {}
