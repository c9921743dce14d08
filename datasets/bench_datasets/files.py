"""Finding files, whichever system named or copied them."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from bench_datasets.imaging.dicom import DICOM_SUFFIXES
from bench_datasets.imaging.images import RASTER_SUFFIXES
from bench_datasets.imaging.outlines import OUTLINE_SUFFIXES
from bench_datasets.messages import reading
from bench_datasets.spreadsheets.cells import fold

OUTPUT_MARK = ".bench-output"
"""Marks a folder that bench made, whose pictures are no scans."""

_LITTER = {"mlruns", "thumbs.db", "desktop.ini", "__macosx", "dicomdir", "@eadir", "$recycle.bin"}
_SUFFIXES = (*OUTLINE_SUFFIXES, *RASTER_SUFFIXES, *DICOM_SUFFIXES)
_SUFFIX = re.compile(f"({'|'.join(map(re.escape, _SUFFIXES))})$", re.IGNORECASE)


def absolute(path: str | Path) -> Path:
    return Path(str(path)).expanduser().absolute()


def as_posix(name: str) -> PurePosixPath:
    return PurePosixPath(name.strip().replace("\\", "/"))


def without_suffix(name: str) -> str:
    """Only known suffixes count, as many names have dots of their own."""
    return _SUFFIX.sub("", name)


def walk(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Every file below `folder` in order of name, but for hidden ones and what programs leave."""
    if (real := folder.resolve()) in above:
        return
    with reading(folder, "A subfolder" if above else str(folder)), os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry in entries:
        if not entry.name.startswith((".", "~$")) and entry.name.lower() not in _LITTER:
            path = folder / entry.name
            if not entry.is_dir():
                yield path
            elif not (path / OUTPUT_MARK).exists():
                yield from walk(path, above | {real})


@dataclass
class Finder:
    """Resolves paths as a spreadsheet has them: with backslashes, other case, or no suffix."""

    root: Path
    _listings: dict[Path, dict[str, list[str]]] = field(default_factory=dict)

    def __call__(self, name: str) -> Path:
        """The file that is meant, or the path as written if there is no single such file."""
        written = as_posix(name)
        if os.path.exists(path := self.root / written):  # noqa: PTH110  (never raises)
            return path
        found = self.root
        for part in written.parts:
            alike = self._listing(found).get(fold(part), [])
            found /= alike[0] if len(alike) == 1 else part
        return found

    def _listing(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._listings:
            listing = self._listings.setdefault(folder, {})
            with suppress(OSError):
                for path in folder.iterdir():
                    for name in {fold(path.name), without_suffix(fold(path.name))}:
                        listing.setdefault(name, []).append(path.name)
        return self._listings[folder]
