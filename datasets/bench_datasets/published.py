"""The folder of a public cohort, however deep its archive put the files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Self

from bench_datasets.choices import Entry
from bench_datasets.cohort import Case, DataError
from bench_datasets.files import absolute, walk
from bench_datasets.imaging.outlines import Outline
from bench_datasets.messages import listed
from bench_datasets.spreadsheets.cells import fold
from bench_datasets.spreadsheets.sheets import Sheet, read_sheet
from bench_datasets.views import FileView


@dataclass(frozen=True)
class Source:
    root: Path
    files: Mapping[str, Path]
    """By name, in lower case."""
    help: str
    """Where to get the cohort, and how it is laid out."""

    @classmethod
    def at(cls, root: str | Path, help: str) -> Self:
        folder = absolute(root)
        files = walk(folder) if folder.is_dir() else ()
        return cls(folder, {fold(path.name): path for path in files}, help)

    def matching(self, pattern: str) -> list[Path]:
        """At least one file."""
        if found := [
            path for name, path in sorted(self.files.items()) if fnmatchcase(name, pattern)
        ]:
            return found
        exists = self.root.is_dir()
        missing = f"{self.root} holds no {pattern}" if exists else f"There is no folder {self.root}"
        raise DataError(f"{missing}. {self.help} Then set dataset.root to that folder.")

    def sheet(self, pattern: str, columns: Sequence[str]) -> Sheet:
        sheet = read_sheet(self.matching(pattern)[-1], columns)
        if lacking := [column for column in columns if not sheet.find(column)]:
            raise DataError(f"{sheet.name} is not as published: it lacks {listed(lacking)}.")
        return sheet

    def entry(
        self,
        image: str,
        masks: Sequence[str],
        label: str,
        metadata: Mapping[str, str],
        patient: str | None = None,
        pixel_size: float | None = None,
    ) -> Entry:
        """The case of one image, which is a patient of its own unless one is named."""
        paths = {name: self.files.get(fold(name), self.root / name) for name in (image, *masks)}
        outlines = tuple(Outline(mask, paths[mask]) for mask in masks)
        view = FileView(image, paths[image], outlines, pixel_size=pixel_size)
        lost = [
            ("missing", f"{name} does not exist") for name in paths if fold(name) not in self.files
        ]
        id = Path(image).stem
        return Entry(Case(id, patient or id, None, metadata, (view,)), label, problems=tuple(lost))
