"""A folder of images, labelled by its subfolders or by a spreadsheet."""

from pathlib import Path
from typing import Any

from bench_datasets.choices import Choices, several
from bench_datasets.cohort import Cohort, DataError, Finding
from bench_datasets.files import absolute, walk
from bench_datasets.imaging.dicom import KEYS, is_keyword
from bench_datasets.imaging.images import RASTER_SUFFIXES
from bench_datasets.imaging.outlines import OUTLINE_SUFFIXES
from bench_datasets.messages import note
from bench_datasets.own.joining import FILE_COLUMNS, JOINS, joined
from bench_datasets.own.layout import lay_out
from bench_datasets.own.records import ImageFile, Record, aliases_for, image_cohort
from bench_datasets.own.tree import Tree, split_of
from bench_datasets.spreadsheets.roles import find_roles
from bench_datasets.spreadsheets.sheets import read_sheet

_UNSURE = (("conflict", "its outline fits other images as well"),)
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
    tags = [] if join in (None, *JOINS) else [str(join)]
    if not all(map(is_keyword, tags)):
        raise DataError("dataset.join is file, patient, folder or a DICOM keyword such as StudyID.")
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
    findings = [
        finding
        for kind, cause, names in (
            ("left_out", "Files that are not images", opened.keys() - known.keys()),
            ("unmatched", "Outlines that belong to no image", layout.orphans),
            ("unreadable", "JSON files that are damaged or cut short", layout.damaged),
        )
        for finding in note(kind, cause, [aliases("file", name) for name in names])
    ]

    tree = Tree.of(layout.images)
    rows = roles = None
    if path:
        expected = (key, label, group, "id", "patient", *FILE_COLUMNS, *KEYS)
        rows = read_sheet(absolute(path), expected, sheet, encoding).distinct()
        needed = choices.labelled and (label != "label" or tree.is_flat)
        roles = find_roles(rows, label, group, None, needs_label=needed)
    elif choices.labelled and tree.is_flat:
        raise DataError(
            "The images have no labels. Sort them into a subfolder for each class, or name a "
            "spreadsheet with dataset.path."
        )

    subfolders = tree.patients(top_is_class=not (roles and roles.label))
    subfolders = {name: below for name, below in subfolders.items() if not opened[name].person}
    records = [
        Record(
            (opened[name],),
            tuple(outlines),
            label=tree.top(name),
            patient=subfolders.get(name),
            cells={"split": split} if (split := split_of(name)) else {},
            problems=_UNSURE if name in layout.ambiguous else (),
        ).with_pattern(patient_pattern)
        for name, outlines in layout.images.items()
    ]
    if rows and roles:
        records = joined(records, rows, roles, key, join, aliases, findings)
    if subfolders and not patient_pattern and not (roles and roles.names_patients):
        detail = "Subfolders were taken for patients; dataset.patient_pattern chooses otherwise."
        findings.append(Finding("patients", detail))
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
