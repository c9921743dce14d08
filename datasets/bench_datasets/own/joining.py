"""Matching the rows of a spreadsheet with the images of a folder."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bench_datasets.cohort import DataError, Finding
from bench_datasets.files import as_posix, without_suffix
from bench_datasets.imaging.dicom import KEYS
from bench_datasets.labels import contradict
from bench_datasets.messages import listed, note
from bench_datasets.own.privacy import Aliases
from bench_datasets.own.records import Record
from bench_datasets.spreadsheets.cells import canonical, fold, is_blank
from bench_datasets.spreadsheets.roles import Roles, spare_cells
from bench_datasets.spreadsheets.sheets import Sheet

JOINS = ("file", "patient", "folder")
FILE_COLUMNS = (
    "image",
    "file",
    "filename",
    "image_file",
    "image_filename",
    "image_name",
    "image_id",
    "image_path",
    "file_path",
    "path",
)


def joined(
    records: Sequence[Record],
    sheet: Sheet,
    roles: Roles,
    key: str | None,
    join: str | None,
    aliases: Aliases,
    findings: list[Finding],
) -> list[Record]:
    """The records, with the labels, patients and cells of their rows."""
    tried = list(_ways(sheet, roles, key, join))
    for column, by in tried:
        matches = _matches(records, sheet.text(column), by)
        if any(matches):
            break
    else:
        attempts = listed({f"'{column}' against the {by}" for column, by in tried})
        raise DataError(
            f"No row of {sheet.name} matches an image{f' (tried {attempts})' if tried else ''}. "
            "Name the column with dataset.key, and what it holds with dataset.join: file, patient, "
            "folder or a DICOM keyword. Ids must match exactly: 7 is not 007. If they are part of "
            "the files' names, set dataset.patient_pattern."
        )

    images = defaultdict(set)
    for record, rows in zip(records, matches, strict=True):
        for row in rows:
            images[row].add(record.images[0].name)
    unlisted = [
        aliases("file", r.images[0].name) for r, m in zip(records, matches, strict=True) if not m
    ]
    unused = [sheet.place(row) for row in range(len(sheet.rows)) if row not in images]
    findings += [
        *roles.findings,
        Finding("join", f"Column '{column}' of {sheet.name} was matched with each image's {by}."),
        *note("unmatched", f"Images with no row in {sheet.name}", unlisted),
        *note("unmatched", f"Rows of {sheet.name} with no image", unused),
    ]

    spare = spare_cells(sheet, [c for c in sheet.columns if c not in {column, *roles.columns}])
    labels, patients = sheet.text(roles.label), sheet.text(roles.patient)
    result = []
    for record, rows in zip(records, matches, strict=True):
        stated = {canonical(labels[row]): labels[row] for row in rows if not is_blank(labels[row])}
        label = min(stated.values(), default="")
        causes = {
            "its rows give different labels": len(stated) > 1,
            "its rows give different patients": len({fold(patients[row]) for row in rows}) > 1,
            "its row and its folder give opposite labels": contradict(label, record.label),
            "its row fits other images as well; list the folder with the name": by == "file"
            and any(len(images[row]) > 1 for row in rows),
        }
        agreed = set.intersection(*(set(spare[row].items()) for row in rows)) if rows else set()
        if rows and roles.patient and (roles.names_patients or record.patient is None):
            record = record.with_patient(patients[rows[0]])
        result.append(
            replace(
                record,
                # An image whose patient the spreadsheet does not give is left out too.
                label=label if roles.label or (roles.patient and not rows) else record.label,
                cells={**record.cells, **dict(sorted(agreed))},
                row=listed([sheet.place(row) for row in rows]),
                problems=(*record.problems, *(("conflict", c) for c, so in causes.items() if so)),
            )
        )
    return result


def _ways(
    sheet: Sheet, roles: Roles, key: str | None, join: str | None
) -> Iterator[tuple[str, str]]:
    """Pairs of a column and what it may hold, the most specific first."""
    usual = [
        (sheet.find(*FILE_COLUMNS), "file"),
        *((sheet.find(tag), tag) for tag in KEYS),
        (roles.id, "file"),
        (roles.patient, "patient"),
        (roles.id, "patient"),
        (roles.patient, "folder"),
        (roles.id, "folder"),
        (roles.patient, "file"),
    ]
    if key:
        column = sheet.require(key, "key")
        usual = [way for way in usual if way[0] == column]
        usual += [(column, by) for by in (*JOINS, *KEYS)]
    if join:
        usual = [way for way in usual if way[1] == join]
        usual += [(sheet.require(key, "key") if key else sheet.find(join) or roles.patient, join)]
    yield from dict.fromkeys((column, by) for column, by in usual if column)


def _matches(records: Sequence[Record], cells: Sequence[str], by: str) -> list[list[int]]:
    """For each record, the positions of its rows."""
    rows = defaultdict(list)
    for row, cell in enumerate(cells):
        name = without_suffix(fold(str(as_posix(cell)))) if by == "file" else fold(cell)
        if by == "file" and re.match(r"([a-z]:)?/", name) and not os.path.exists(cell):  # noqa: PTH110
            for tail in _tails(name):  # The folder has moved, or came from another machine.
                rows[f"*/{tail}"].append(row)
        elif cell:
            rows[name].append(row)
    return [
        [row for name in _names(record, by) for row in rows.get(name, ())] for record in records
    ]


def _tails(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _names(record: Record, by: str) -> list[str]:
    image = record.images[0]
    if by == "folder":
        return list(set(fold(image.name).split("/")[:-1]))
    if by == "file":  # With any number of its folders.
        path = without_suffix(fold(image.path.as_posix()))
        return [*_tails(path), f"*/{without_suffix(fold(image.name))}"]
    return [fold(record.patient or image.patient if by == "patient" else image.tags.get(by, ""))]
