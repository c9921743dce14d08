"""A folder of images, labelled by its subfolders or by a spreadsheet."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from bench_datasets.choices import Choices, several
from bench_datasets.cohort import Cohort, DataError
from bench_datasets.files import absolute, walk
from bench_datasets.imaging.dicom import KEYS, is_keyword
from bench_datasets.imaging.images import RASTER_SUFFIXES
from bench_datasets.imaging.outlines import OUTLINE_SUFFIXES
from bench_datasets.messages import note
from bench_datasets.own.joining import FILE_COLUMNS, joined
from bench_datasets.own.layout import folders, lay_out
from bench_datasets.own.records import ImageFile, Record, aliases_for, image_cohort, patient_in
from bench_datasets.spreadsheets.cells import fold, tidy
from bench_datasets.spreadsheets.roles import find_roles
from bench_datasets.spreadsheets.sheets import read_sheet

_SPLITS = {"train", "training", "test", "testing", "val", "valid", "validation"}
_DOCUMENTS = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".txt", ".md", ".pdf")


def folder(
    root: str | Path,
    masks: str | Path | None = None,
    path: str | Path | None = None,
    key: str | None = None,
    join: str | None = None,
    label: str = "label",
    group: str | None = None,
    patient_pattern: str | None = None,
    regions: object = None,
    pixel_size: object = "auto",
    sheet: str | None = None,
    encoding: str = "utf-8",
    **options: Any,
) -> Cohort:
    """`masks` is for outlines that are kept outside `root`, and `path` for a spreadsheet."""
    choices = Choices(**options)
    root = absolute(root)
    tags = [] if join in (None, "file", "patient") else [str(join)]
    if not all(map(is_keyword, tags)):
        raise DataError(f"dataset.join is file, patient or a DICOM keyword such as {KEYS[3]}.")
    if not path and (key or join or group or label != "label"):
        raise DataError(
            "dataset.label, .group, .key and .join need a spreadsheet: set dataset.path."
        )

    files = _files(root, masks)
    known = {name: file for name, file in files.items() if name.lower().endswith(OUTLINE_SUFFIXES)}
    opened = {
        name: ImageFile.at(file, name, tags)
        for name, file in files.items()
        if name not in known and not name.lower().endswith(_DOCUMENTS)
    }
    known |= {name: image.path for name, image in opened.items() if _is_image(image)}
    layout = lay_out(known, tuple(several(regions)))
    if not layout.images:
        raise DataError(f"{root} holds no PNG, JPEG, TIFF, BMP, PGM or DICOM image.")

    aliases = aliases_for(opened.values())
    others = [aliases("file", name) for name in opened if name not in known]
    orphans = [aliases("file", name) for name in layout.orphans]
    findings = [
        *note("left_out", "Files that are not images", others),
        *note("unmatched", "Outlines that belong to no image", orphans),
    ]
    places = _places(list(layout.images))
    records = []
    for name, outlines in layout.images.items():
        split, own_class, below = places[name]
        patient = None if opened[name].patient else below
        unsure = [("conflict", "its outline fits other images as well")] * (
            name in layout.ambiguous
        )
        records.append(
            Record(
                (opened[name],),
                tuple(outlines),
                label=own_class,
                patient=patient_in(name, patient_pattern) if patient_pattern else patient,
                cells={"split": split} if split else {},
                problems=tuple(unsure),
            )
        )

    if path:
        names = (key, label, group, "id", "patient", *FILE_COLUMNS, *KEYS)
        rows = read_sheet(absolute(path), names, sheet, encoding).distinct()
        by_folder = label == "label" and any(record.label for record in records)
        roles = find_roles(rows, label, group, None, needs_label=choices.labelled and not by_folder)
        records = joined(records, rows, roles, key, join, aliases, findings)
    elif choices.labelled and not any(record.label for record in records):
        raise DataError(
            "The images have no labels. Sort them into a subfolder for each class, or name a "
            "spreadsheet with dataset.path."
        )
    return image_cohort(records, root, aliases, findings, choices, pixel_size)


def _files(root: Path, masks: str | Path | None) -> dict[str, Path]:
    if not root.is_dir():
        raise DataError(f"There is no folder {root}: set dataset.root.")
    files = {file.relative_to(root).as_posix(): file for file in walk(root)}
    if not masks:
        return files
    masks = absolute(masks)
    if not masks.exists():
        raise DataError(f"There is no file or folder {masks}, which dataset.masks names.")
    base, outlines = (masks, walk(masks)) if masks.is_dir() else (masks.parent, [masks])
    images = {name: file for name, file in files.items() if not file.is_relative_to(masks)}
    return images | {f"masks/{file.relative_to(base).as_posix()}": file for file in outlines}


def _is_image(file: ImageFile) -> bool:
    supported = file.name.lower().endswith(RASTER_SUFFIXES) or file.header.dicom is not None
    return supported and file.header.frames > 0


def _places(names: Sequence[str]) -> Mapping[str, tuple[str, str, str | None]]:
    """Each image's folder for a split, for its class, and for its patient, where it has them."""
    paths = {name: [tidy(f) for f in folders(name) if fold(f) not in _SPLITS] for name in names}
    wrappers = 0
    deep = [path for path in paths.values() if path]
    while deep and all(
        len(path) > wrappers + 1 and path[wrappers] == deep[0][wrappers] for path in deep
    ):
        wrappers += 1
    places = {}
    for name, path in paths.items():
        split = next((fold(f) for f in folders(name) if fold(f) in _SPLITS), "")
        own_class, patient, *_ = *path[wrappers:], "", ""
        places[name] = split, own_class, patient or None
    return places
