"""Pages of a cohort's outlines and duplicates, for the user's own eyes.

They show whole frames, with any name that is burnt into them. So they stay on disk: never log them.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from PIL import Image as Picture
from PIL import ImageDraw
from scipy import ndimage

from bench.audit.auditing import Audit
from bench.audit.groups import gathered
from bench.audit.summary import overview, sentence
from bench.audit.thumbnails import resized
from bench.console import progress
from bench.errors import reason
from bench.parallel import WorkerDied, each
from bench_datasets.cohort import Cohort, DataError, Scan, View
from bench_datasets.files import OUTPUT_MARK
from bench_methods.arrays import Mask

Outline: TypeAlias = Callable[[View], Mask]

_SIDE = 360
_PER_PAGE = 120
_GIVEN, _FOUND = "#ffd400", "#00c8ff"
"""Yellow and blue, which colour-blind readers tell apart too."""


@dataclass(frozen=True)
class _Figure:
    caption: str
    picture: str | None
    """Relative to the pages."""
    note: str = ""


@dataclass(frozen=True)
class _Card:
    figures: Sequence[_Figure]
    remarks: Sequence[str]
    urgent: bool = False


@dataclass(frozen=True)
class _Page:
    file: str
    title: str
    cards: Sequence[_Card] = ()


def write_contact_sheet(
    cohort: Cohort, audit: Audit, folder: Path, outline: Outline | None = None
) -> Path:
    """Write `folder/contact_sheet/`, and return its first page.

    `outline` gives a segmenter's mask, which is drawn with the cohort's own. It runs in the
    workers, so it must be picklable.
    """
    folder /= "contact_sheet"
    (folder / "pictures").mkdir(parents=True, exist_ok=True)
    (folder / OUTPUT_MARK).touch()
    for pattern in "pictures/*.jpg", "duplicates-*.html", "cases-*.html":
        for stale in folder.glob(pattern):
            stale.unlink()

    figures = _figures(cohort, folder, outline)
    conflicts = set(audit.conflicts)
    duplicates, remarks = [], {id: list[str]() for id in figures}
    for finding in audit.findings:
        a, b = finding.case, finding.other_case
        if finding.kind == "duplicate" and a in figures and b in figures:
            duplicates.append(_Card(figures[a] + figures[b], [finding.detail], (a, b) in conflicts))
        elif a in figures:
            remarks[a].append(finding.detail)
    cases = [_Card(figures[id], remarks[id], bool(remarks[id])) for id in figures]
    cases.sort(key=lambda card: not card.urgent)

    pages = [
        _Page("index.html", "Findings"),
        *_pages("Duplicates", duplicates),
        *_pages("Cases", cases),
    ]
    template = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    ).get_template("sheet.html")
    shared = {
        "pages": pages,
        "sentence": sentence,
        "overview": list(overview(cohort, audit)),
        "findings": gathered((finding, finding.kind) for finding in audit.findings),
        "legend": {"the cohort's outline or box": _GIVEN}
        | ({"the segmenter's": _FOUND} if outline else {}),
    }
    for page in pages:
        (folder / page.file).write_text(template.render(shared, page=page), "utf-8", "replace")
    return folder / pages[0].file


def _pages(title: str, cards: Sequence[_Card]) -> Iterator[_Page]:
    for number, start in enumerate(range(0, len(cards), _PER_PAGE), 1):
        some = cards[start : start + _PER_PAGE]
        file = f"{title.lower()}-{number}.html"
        yield _Page(file, f"{title} {start + 1:,}–{start + len(some):,}", some)


def _figures(cohort: Cohort, folder: Path, outline: Outline | None) -> dict[str, list[_Figure]]:
    """Of each case that has views, in the order of the ids."""
    views = [(c, view) for c in sorted(cohort.cases, key=lambda c: c.id) for view in c.views]
    # Pictures are numbered, as an id may be no valid file name.
    jobs = [(view, folder / "pictures" / f"{n}.jpg") for n, (_, view) in enumerate(views)]
    notes = dict(progress(each(partial(_draw, outline), jobs), len(jobs), "Contact sheet"))
    figures: dict[str, list[_Figure]] = {}
    for index, ((case, _), (_, path)) in enumerate(zip(views, jobs, strict=True)):
        caption = case.id if case.label is None else f"{case.id} · {cohort.classes[case.label]}"
        picture = path.relative_to(folder).as_posix() if path.exists() else None
        note = notes[index]
        note = f"Not drawn: {note}." if isinstance(note, WorkerDied) else note
        figures.setdefault(case.id, []).append(_Figure(caption, picture, note))
    return figures


def _draw(outline: Outline | None, job: tuple[View, Path]) -> str:
    """Save the picture of a view, and return a note to go under it."""
    view, path = job
    try:
        scan = view.load()
    except DataError:
        return "Cannot be read."
    picture, note = _picture(scan), ""
    if outline:
        try:
            found = outline(view)
        except Exception as error:  # One image that defeats a segmenter must not cost the sheet.
            note = f"The segmenter failed. {reason(error)}"
        else:
            _trace(picture, found, _FOUND, width=1)
            if scan.mask is not None and scan.mask.any():
                dice = 2 * np.sum(found & scan.mask) / (found.sum() + scan.mask.sum())
                note = f"Dice {dice:.2f}"
    picture.save(path, quality=85, subsampling=0)
    return note


def _picture(scan: Scan) -> Picture.Image:
    """The image over its own range of greys, with the cohort's outline or else its box."""
    zoom = _SIDE / max(scan.image.shape)
    small = resized(scan.image, tuple(max(1, round(zoom * n)) for n in scan.image.shape))
    levels = (small - small.min()) / np.ptp(small) if np.ptp(small) else small
    picture = Picture.fromarray((255 * levels).astype(np.uint8)).convert("RGB")
    if scan.mask is not None:
        _trace(picture, scan.mask, _GIVEN, width=2)
    elif scan.box is not None:
        top, left, bottom, right = (zoom * edge for edge in scan.box)
        ImageDraw.Draw(picture).rectangle((left, top, right, bottom), outline=_GIVEN, width=2)
    return picture


def _trace(picture: Picture.Image, mask: Mask, colour: str, width: int) -> None:
    share = resized(mask, (picture.height, picture.width))
    # When reduced, a speck such as a calcification must not vanish.
    inside = share > (0 if len(mask) > picture.height else 0.5)
    edge = inside & ~ndimage.binary_erosion(inside, iterations=width)
    picture.paste(colour, mask=Picture.fromarray(edge))
