"""A spreadsheet that lists images, one case a row."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from bench_datasets.choices import Choices, several
from bench_datasets.cohort import Cohort, DataError
from bench_datasets.files import Finder, absolute, as_posix
from bench_datasets.imaging.outlines import Outline
from bench_datasets.own.layout import CocoFile
from bench_datasets.own.records import ImageFile, Record, aliases_for, image_cohort
from bench_datasets.spreadsheets.cells import is_blank
from bench_datasets.spreadsheets.roles import find_roles, spare_cells
from bench_datasets.spreadsheets.sheets import read_sheet

_MASK_COLUMNS = (
    *("mask", "masks", "mask_path", "mask_file", "mask_filename", "mask_name"),
    *("outline", "segmentation"),
)


def manifest(
    path: str | Path,
    root: str | Path | None = None,
    image: str = "image",
    mask: str | None = None,
    label: str = "label",
    group: str | None = None,
    id: str | None = None,
    patient_pattern: str | None = None,
    regions: object = None,
    pixel_size: object = "auto",
    sheet: str | None = None,
    encoding: str = "utf-8",
    **options: Any,
) -> Cohort:
    """Paths are relative to `root`, or to the spreadsheet."""
    choices = Choices(**options)
    path = absolute(path)
    rows = read_sheet(path, (image, mask or "mask", label, group, id), sheet, encoding).distinct()
    files = (
        rows.require(image, "image"),
        rows.find("opposite"),
        rows.require(mask, "mask") if mask else rows.find(*_MASK_COLUMNS),
    )
    roles = find_roles(rows, label, group, id, needs_label=choices.labelled, ignored=files)
    cells = spare_cells(rows, [c for c in rows.columns if c not in {*roles.columns, *files}])
    columns = map(rows.text, (*files, roles.label, roles.patient, roles.id))
    find = Finder(absolute(root) if root else path.parent)
    lesion = tuple(several(regions))

    @cache
    def image_file(name: str) -> ImageFile:
        return ImageFile.at(find(name), str(as_posix(name)))

    @cache
    def coco_file(name: str) -> CocoFile | None:
        with suppress(DataError):  # A damaged file is reported when it is drawn.
            return CocoFile.at(find(name))
        return None

    def outlines(names: str, image: str) -> tuple[Outline, ...]:
        found = []
        for name in (str(as_posix(name)) for name in names.split(";") if not is_blank(name)):
            coco = coco_file(name) if name.lower().endswith(".json") else None
            if coco is None or (part := coco.part(image)):
                found.append(Outline(name, find(name), part if coco else None, lesion))
        return tuple(found)

    records = []
    for row, (first, second, masks, text, patient, name) in enumerate(zip(*columns, strict=True)):
        if is_blank(first) and is_blank(text):
            continue  # Units, totals or a note.
        images = tuple(map(image_file, (first, second) if files[1] else (first,)))
        marks = outlines(masks, images[0].name)
        record = Record(images, marks, text, id=name, cells=cells[row], row=rows.place(row))
        record = record.with_pattern(patient_pattern)
        records.append(record.with_patient(patient) if roles.patient else record)
    aliases = aliases_for([image for record in records for image in record.images])
    return image_cohort(records, path, aliases, roles.findings, choices, pixel_size)
