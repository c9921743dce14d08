"""Which files in a folder are images, and which outlines belong to each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from bench_datasets.cohort import DataError
from bench_datasets.files import as_posix, without_suffix
from bench_datasets.imaging.images import RASTER_SUFFIXES
from bench_datasets.imaging.outlines import OUTLINE_SUFFIXES, Outline, coco_parts
from bench_datasets.messages import reading
from bench_datasets.spreadsheets.cells import fold

_GAP = r"[ _.-]+"
_MASK = "mask|seg|segmentation|gt|ground[ _-]?truth|anno|annotation|outline|contour|roiset"
_PERHAPS_MASK = "roi|label|tumou?r|lesion|segmented|binary"
_IMAGE = "image|img|scan|original"
_MASK_FOLDER = re.compile(rf"(?!.*{_GAP}(?:and|with){_GAP})(?:(.*?){_GAP})?(?:{_MASK}|roi|label)s?")
_IMAGE_FOLDER = re.compile(rf"(?:(.*?){_GAP})?(?:{_IMAGE}|dicom)s?")
_IMAGE_NAME = re.compile(rf"^(?:{_IMAGE})(?:{_GAP}|(?=\d))|(?:^|{_GAP})(?:{_IMAGE})$")


def _mask_names(words: str) -> tuple[re.Pattern[str], ...]:
    """`a_mask`, `a_mask_1` and `mask_a` all give `a`."""
    return (
        re.compile(rf"(.+?){_GAP}(?:{words})s?(?:[ _.-]*\(?\d+\)?)?"),
        re.compile(rf"(?:{words})s?(?:{_GAP}|(?=\d)|$)(.*)"),
    )


_MASK_NAMES = _mask_names(_MASK)
_PERHAPS_MASK_NAMES = (*_mask_names(_PERHAPS_MASK), re.compile(rf"(.+?)(?:{_MASK}|roi)[ _-]?\d*"))


def folders(name: str) -> tuple[str, ...]:
    """The folders of a path, without those that only say `images` or `masks`."""
    kept = []
    for folder in name.split("/")[:-1]:
        role = _MASK_FOLDER.fullmatch(fold(folder)) or _IMAGE_FOLDER.fullmatch(fold(folder))
        kept.append(role[1] if role else folder)
    return tuple(filter(None, kept))


def stem(name: str) -> str:
    return without_suffix(fold(name.rpartition("/")[2]))


@dataclass(frozen=True)
class CocoFile:
    """The annotations of a COCO file, by their image's stem and then its path."""

    _parts: Mapping[str, Mapping[str, str]]

    @classmethod
    def at(cls, path: Path) -> Self | None:
        """None for any other JSON file."""
        with reading(path, path.name):
            found = coco_parts(path)
        parts: dict[str, dict[str, str]] = defaultdict(dict)
        for name, part in (found or {}).items():
            parts[stem(str(as_posix(name)))][without_suffix(fold(str(as_posix(name))))] = part
        return None if found is None else cls(dict(parts))

    def part(self, image: str) -> str | None:
        """Either path may be the longer one, as they start from different folders."""
        own = "/" + without_suffix(fold(image))
        alike = self._parts.get(stem(image), {})
        fits = [
            p for name, p in alike.items() if f"/{name}".endswith(own) or own.endswith(f"/{name}")
        ]
        fits = fits or [
            p for name, p in alike.items() if folders(name)[-1:] in ((), folders(own)[-1:])
        ]
        return fits[0] if len(fits) == 1 else None


@dataclass
class Layout:
    """Files go by their path within the cohort."""

    images: dict[str, list[Outline]] = field(default_factory=dict)
    ambiguous: set[str] = field(default_factory=set)
    """Images that an outline may or may not belong to."""
    orphans: list[str] = field(default_factory=list)
    """Outlines that belong to no image."""
    damaged: list[str] = field(default_factory=list)


def lay_out(files: Mapping[str, Path], regions: tuple[str, ...]) -> Layout:
    """Sort images and outlines, given by name, and pair them."""
    outlines = {name for name in files if _is_outline(name)}
    index = _Index(name for name in files if name not in outlines)
    # `a_lesion.png` is a mask only beside `a.png`, and otherwise an image itself.
    for name in files.keys() - outlines:
        bases = _bases(name, _PERHAPS_MASK_NAMES)
        if name.lower().endswith(RASTER_SUFFIXES) and set(index.beside(name, bases)) - {name}:
            outlines.add(name)

    layout = Layout({name: [] for name in files if name not in outlines})
    index = _Index(layout.images)
    for name in sorted(outlines):
        bases = [stem(name), *_bases(name, _MASK_NAMES + _PERHAPS_MASK_NAMES)]
        # `a.png_mask.png` and `a_lesion_mask.png` belong to `a` too.
        bases += [b for base in bases for b in (stem(base), *_bases(base, _PERHAPS_MASK_NAMES))]
        parts: dict[str, str | None] = dict.fromkeys(
            index.beside(name, bases) or index.below(name, bases)
        )
        if len(parts) > 1:
            layout.ambiguous.update(parts)
        elif not parts and name.lower().endswith(".json"):
            try:
                coco = CocoFile.at(files[name])
            except DataError:
                layout.damaged.append(name)
                continue
            parts = {image: part for image in layout.images if coco and (part := coco.part(image))}
            claims = Counter((stem(image), part) for image, part in parts.items())
            layout.ambiguous.update(i for i, part in parts.items() if claims[stem(i), part] > 1)
        if not parts:
            layout.orphans.append(name)
        for image, part in parts.items():
            layout.images[image].append(Outline(name, files[name], part, regions))
    return layout


def _is_outline(name: str) -> bool:
    apart = any(_MASK_FOLDER.fullmatch(fold(folder)) for folder in name.split("/")[:-1])
    return name.lower().endswith(OUTLINE_SUFFIXES) or apart or bool(_bases(name, _MASK_NAMES))


def _bases(name: str, patterns: Sequence[re.Pattern[str]]) -> list[str]:
    """The stems that the image of an outline with this name may have."""
    return [found[1] for pattern in patterns if (found := pattern.fullmatch(stem(name)))]


class _Index:
    """Images by stem.

    `image_1` is also found as `1`, which pairs it with `mask_1`, and a folder's only image by an
    empty stem, which pairs it with `mask`.
    """

    def __init__(self, images: Iterable[str]) -> None:
        self._anywhere: dict[str, list[str]] = defaultdict(list)
        self._beside: dict[tuple[str, str], list[str]] = defaultdict(list)
        places = {image: fold("/".join(folders(image))) for image in images}
        counts = Counter(places.values())
        for image, place in places.items():
            for key in {stem(image), _IMAGE_NAME.sub("", stem(image))}:
                self._anywhere[key].append(image)
                self._beside[place, key].append(image)
            if counts[place] == 1:
                self._beside[place, ""] = [image]

    def beside(self, outline: str, stems: Sequence[str]) -> list[str]:
        """In the outline's own folder, or in the one that mirrors it."""
        place = fold("/".join(folders(outline)))
        return next(filter(None, (self._beside.get((place, key)) for key in stems)), [])

    def below(self, outline: str, stems: Sequence[str]) -> list[str]:
        """For outlines that are kept together, while their images are sorted into subfolders."""
        place = folders(fold(outline))
        found = next(filter(None, map(self._anywhere.get, stems)), [])
        return [image for image in found if folders(fold(image))[: len(place)] == place]
