"""A table of ready features, one case a row."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bench_datasets.choices import Choices, Entry, choose, several
from bench_datasets.cohort import Case, Cohort, DataError, Finding
from bench_datasets.messages import note
from bench_datasets.spreadsheets.cells import Numbers, fold, is_blank, numeric_columns
from bench_datasets.spreadsheets.roles import find_roles, may_name_patients, spare_cells, words
from bench_datasets.spreadsheets.sheets import Sheet, bare, read_sheet

_INDEX = re.compile(r"unnamed\d+|index|idx|level0|row|rownames?|")
_ABOUT_THE_CASE = re.compile(
    r"birads|site|centre|center|hospital|institution|scanner|fold|k?folds?|split|group|case"
    r"|id|n[oº]|nr|number|name|code|serial|accession(number)?|image|file|filename|study|exam|series"
    r"|(case|lesion|nodule|image|file|sample|study|exam|series|record|serial|row|s|sr|sl)"
    r"(code)?(no|nr|num|number|id|code|index|idx|date)"
)
_INDEX_FROM_R = re.compile(r"X(\.1)?|V1|\.\.\.1")
_NOT_MEASURED = {"date", "dob", "mrn", "uid", "diagnostics"}


def table(
    path: str | Path,
    label: str = "label",
    group: str | None = None,
    id: str | None = None,
    ignore: object = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
    **options: Any,
) -> Cohort:
    """Every column of numbers is a feature, unless it identifies or describes the case."""
    choices = Choices(**options)
    rows = read_sheet(Path(path).expanduser(), (label, group, id, "id", "patient"), sheet, encoding)
    if id or rows.find("id"):
        rows = rows.distinct()
    ignored = {rows.require(name, "ignore") for name in several(ignore)}
    roles = find_roles(rows, label, group, id, needs_label=choices.labelled, ignored=ignored)
    labels, patients, ids = map(rows.text, (roles.label, roles.patient, roles.id))
    joined = _exported_groups(rows, patients, roles.columns | ignored)
    others = [name for name in rows.columns if name not in roles.columns and name != joined]

    # Rows with no label hold units, totals or notes, which must not decide what a column is.
    used = [not (choices.labelled and is_blank(label)) for label in labels]
    candidates = [name for name in others if name not in ignored and not _describes_case(name)]
    numbers = numeric_columns({name: _only(rows.columns[name], used) for name in candidates})
    features = {name: column for name, column in numbers.items() if not _is_id(name, column)}
    if not features and not choices.clinical:
        raise DataError(f"{rows.name} has no column of numbers that could be a feature.")
    values = pd.DataFrame({n: column.values for n, column in features.items()}, range(len(used)))
    spare = [name for name in others if name not in features]
    problems = _problems(features, patients if roles.patient else None, ids if roles.id else None)

    metadata = spare_cells(rows, [name for name in spare if "diagnostics" not in words(name)])
    if not roles.id and choices.labelled:
        ids, patients = _named_by_content(values, patients, labels, metadata)
    elif not roles.id and len(set(patients)) == len(patients):
        ids = patients

    groups = rows.text(joined)
    entries = []
    for row, place in enumerate(map(rows.place, range(len(used)))):
        name = ids[row] or place
        case = Case(name, patients[row] or name, None, metadata[row], group=groups[row] or None)
        entries.append(Entry(case, labels[row], place, tuple(problems[row])))
    clinical = set(map(bare, several(choices.clinical)))
    unused = [name for name in spare if bare(name) not in clinical]
    findings = [*roles.findings, *note("left_out", "Columns that are not features", unused, 30)]
    if not roles.patient:
        detail = "Each row counts as a patient. If rows share patients, set dataset.group."
        findings.append(Finding("patients", detail))
    return choose(entries, choices, findings, values)


def _exported_groups(rows: Sheet, patients: Sequence[str], taken: set[str]) -> str | None:
    """The `group` column, if it names groups after one of their patients as features.csv does."""
    column = rows.find("group")
    if column is None or column in taken:
        return None
    groups = rows.text(column)
    named = {group for group, patient in zip(groups, patients, strict=True) if group == patient}
    return column if 2 * len(named - {""}) > len(set(groups)) else None


def _only(cells: Sequence[str], used: Sequence[bool]) -> Sequence[str]:
    return cells if all(used) else [c if u else "" for c, u in zip(cells, used, strict=True)]


def _describes_case(name: str) -> bool:
    known = _INDEX.fullmatch(bare(name)) or _ABOUT_THE_CASE.fullmatch(bare(name))
    return bool(known or may_name_patients(name) or _NOT_MEASURED.intersection(words(name)))


def _is_id(name: str, column: Numbers) -> bool:
    """Whole numbers that are called ids or that count the rows. `glcm_Id` is a texture feature."""
    values = column.values[~np.isnan(column.values)]
    if not values.size or np.any(values % 1):
        return False
    parts = words(name)
    counts_rows = values.size >= 10 and np.ptp(values) + 1 == values.size == len(set(values))
    saved_index = bool(_INDEX_FROM_R.fullmatch(name)) and len(set(values)) == values.size >= 10
    return counts_rows or saved_index or ("id" in parts and "glcm" not in parts)


def _problems(
    features: Mapping[str, Numbers], patients: Sequence[str] | None, ids: Sequence[str] | None
) -> dict[int, list[tuple[str, str]]]:
    found = defaultdict(list)
    for column in features.values():
        for row, cause in column.unreadable.items():
            found[row].append(("not_a_number", f"{cause}, or list the column in dataset.ignore"))
    for kind, cells in (("patient", patients), ("id", ids)):
        for row, cell in enumerate(cells or ()):
            if is_blank(cell):
                found[row].append((f"no_{kind}", f"its {kind} is blank"))
    return found


def _named_by_content(
    values: pd.DataFrame,
    patients: list[str],
    labels: Sequence[str],
    metadata: Sequence[Mapping[str, str]],
) -> tuple[list[str], list[str]]:
    """Ids, and patients where there are none, that stay the same when the rows are shuffled."""
    if all(patients) and len(set(patients)) == len(patients):
        return patients, patients
    ordered = values[sorted(values.columns, key=str.casefold)].to_numpy()
    contents = [hashlib.sha256(row.tobytes()).hexdigest()[:12] for row in ordered]
    ids = [
        f"{p}-{content}".removeprefix("-") for p, content in zip(patients, contents, strict=True)
    ]
    seen: Counter[str] = Counter()
    for row in sorted(
        range(len(ids)), key=lambda r: (fold(labels[r]), sorted(metadata[r].items()))
    ):
        seen[ids[row]] += 1
        if seen[ids[row]] > 1:
            ids[row] += f"-{seen[ids[row]]}"
    return ids, [patient or content for patient, content in zip(patients, contents, strict=True)]
