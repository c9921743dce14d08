"""The settings that choose cases, which every reader shares."""

import hashlib
import operator
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from bench_datasets.cohort import Case, Cohort, DataError, Finding
from bench_datasets.labels import any_classes, spellings, two_classes
from bench_datasets.messages import listed, note
from bench_datasets.spreadsheets.cells import canonical, is_blank, number, numeric_columns
from bench_datasets.spreadsheets.sheets import bare

_MOST_CATEGORIES = 20
_ORDERINGS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}


@dataclass(frozen=True, kw_only=True)
class Choices:
    """conf/dataset/_choices.yaml says what each one does."""

    positive: object = None
    negative: object = None
    exclude: object = None
    where: Mapping[str, object] | None = None
    clinical: object = None
    subsample: int | None = None
    seed: int = 0
    labelled: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.where, Mapping | None):
            raise DataError("dataset.where takes columns and values, as in {site:A,age:'>=40'}.")
        if self.subsample is not None and (type(self.subsample) is not int or self.subsample < 2):
            raise DataError("dataset.subsample is a number of patients, at least 2.")


@dataclass(frozen=True)
class Entry:
    """A case as its source lists it, before the label is understood."""

    case: Case
    label: str
    place: str = ""
    """Where the user finds it, if its id does not tell."""
    problems: tuple[tuple[str, str], ...] = ()
    """The kind and cause of whatever makes it unusable. They matter only if it is chosen."""

    def __str__(self) -> str:
        return self.place or self.case.id


def several(setting: object) -> list[str]:
    """The values of a setting that may hold none, one or a list."""
    if isinstance(setting, Iterable) and not isinstance(setting, str):
        return [str(value) for value in setting]
    return [] if setting is None else [str(setting)]


def choose(
    entries: Iterable[Entry],
    choices: Choices,
    findings: Iterable[Finding] = (),
    columns: pd.DataFrame | None = None,
) -> Cohort:
    """The cohort of the chosen entries, ordered by id. `columns` has a row for each entry."""
    entries = list(entries)
    if columns is not None:
        columns = columns.set_axis([entry.case.id for entry in entries])
    findings = list(findings)
    entries = _filtered(entries, choices.where or {}, columns, findings)
    try:
        entries, classes = _classified(entries, choices, findings)
    except DataError as error:
        raise DataError(" ".join([str(error), *_first(_problems(entries))])) from None
    entries = _subsampled(_one_spelling_a_patient(entries), choices, findings)

    problems = _problems(entries)
    unusable = {id for problem in problems for id in (problem.case, problem.other_case)}
    cases = sorted((e.case for e in entries if e.case.id not in unusable), key=lambda c: c.id)
    if not cases:
        raise DataError(" ".join(["No case can be used.", *_first(problems)]))
    if columns is not None:
        columns = columns[~columns.index.duplicated()].loc[[case.id for case in cases]]
    columns = _with_clinical(columns, cases, several(choices.clinical), problems)
    if columns is not None:
        columns = _without_empty(columns, findings) if choices.labelled else columns
    return Cohort(tuple(cases), classes, columns, (*problems, *findings))


def _first(problems: Sequence[Finding], most: int = 5) -> list[str]:
    more = [f"And {len(problems) - most} more."] if len(problems) > most else []
    return [problem.detail for problem in problems[:most]] + more


def _problems(entries: Sequence[Entry]) -> list[Finding]:
    found = []
    same_id = defaultdict(list)
    for entry in entries:
        same_id[entry.case.id].append(str(entry))
        for kind, cause in entry.problems:
            found.append(Finding(kind, f"{entry}: {cause.rstrip('.')}.", entry.case.id, fatal=True))
    for id, places in same_id.items():
        if len(places) > 1:
            detail = (
                f"Several cases have the id '{id}': {listed(places)}. Remove the wrong one, or, if "
                "the ids stand for patients, name their column with dataset.group."
            )
            found.append(Finding("conflict", detail, id, fatal=True))
    return sorted(found, key=lambda finding: (finding.case, finding.detail))


def _filtered(
    entries: list[Entry],
    where: Mapping[str, object],
    columns: pd.DataFrame | None,
    findings: list[Finding],
) -> list[Entry]:
    keep = [True] * len(entries)
    for name, wanted in where.items():
        fields = {
            "id": [entry.case.id for entry in entries],
            "patient": [entry.case.patient for entry in entries],
            "label": [entry.label for entry in entries],
        }
        features = [] if columns is None else [c for c in columns if bare(c) == bare(name)]
        if columns is not None and features:
            cells = [str(value) for value in columns[features[0]]]
        else:
            cells = fields.get(bare(name)) or _metadata([e.case for e in entries], name, "where")
        keep = [k and _meets(cell, several(wanted)) for k, cell in zip(keep, cells, strict=True)]
    if where and not any(keep):
        raise DataError(f"No case meets dataset.where, which tests {listed(where)}.")
    dropped = [str(entry) for entry, kept in zip(entries, keep, strict=True) if not kept]
    findings += note("left_out", "Cases that do not meet dataset.where", dropped)
    return [entry for entry, kept in zip(entries, keep, strict=True) if kept]


def _meets(cell: str, conditions: Sequence[str]) -> bool:
    """Whether the cell is one of the plain values, if there are any, and passes every test."""
    matches, passes = [], []
    for condition in conditions:
        sign, value = re.findall(r"(!=|[<>]=?|)(.*)", condition.strip())[0]
        if sign in _ORDERINGS:
            if (bound := number(value)) is None:
                raise DataError(f"In dataset.where, '{condition}' does not compare with a number.")
            passes.append((own := number(cell)) is not None and _ORDERINGS[sign](own, bound))
        elif sign:
            passes.append(canonical(cell) != canonical(value))
        else:
            matches.append(canonical(cell) == canonical(value))
    return all(passes) and (any(matches) or not matches)


def _metadata(cases: Sequence[Case], name: str, setting: str) -> list[str]:
    keys = {bare(key): key for key in {key for case in cases for key in case.metadata}}
    if bare(name) not in keys:
        known = f"Choose from {listed(keys.values(), 30)}." if keys else "The cohort has none."
        raise DataError(f"dataset.{setting} names '{name}', which is no spare column. {known}")
    return [case.metadata.get(keys[bare(name)], "") for case in cases]


def _classified(
    entries: list[Entry], choices: Choices, findings: list[Finding]
) -> tuple[list[Entry], tuple[str, str]]:
    named = [several(setting) for setting in (choices.negative, choices.positive, choices.exclude)]
    labels = {entry.label for entry in entries if not is_blank(entry.label)}
    if "+" not in labels:
        labels.discard("-")
    spelt = spellings(labels.union(*named))
    negative, positive, excluded = ({spelt[label] for label in side} for side in named)
    excluded -= negative | positive
    found = {spelt[label] for label in labels} - excluded
    classes = (two_classes if choices.labelled else any_classes)(found, negative, positive)

    kept = []
    left_out: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        label = spelt.get(entry.label, "")
        target = classes.of(label)
        if label in excluded or (target is None and choices.labelled):
            left_out[f"Cases labelled '{label}'" if label else "Cases with no label"] += [
                str(entry)
            ]
        else:
            kept.append(replace(entry, case=replace(entry.case, label=target)))
    for cause, places in sorted(left_out.items()):
        findings += note("left_out", cause, places)
    return kept, classes.names


def _one_spelling_a_patient(entries: list[Entry]) -> list[Entry]:
    """`P1` and `p1`, or `7` and `7.0`, must not meet across a split."""
    patients = sorted({entry.case.patient for entry in entries}, reverse=True)
    first = {canonical(patient): patient for patient in patients}
    return [
        replace(entry, case=replace(entry.case, patient=first[canonical(entry.case.patient)]))
        for entry in entries
    ]


def _subsampled(entries: list[Entry], choices: Choices, findings: list[Finding]) -> list[Entry]:
    """Whole patients, drawn so that the classes keep their shares."""
    positive = {entry.case.patient for entry in entries if entry.case.label}
    patients = {entry.case.patient for entry in entries}
    if choices.subsample is None or choices.subsample >= len(patients):
        return entries

    def lot(patient: str) -> bytes:
        return hashlib.sha256(f"{choices.seed} {patient}".encode()).digest()

    turns = sorted(
        ((rank + 0.5 * bool(rank)) / len(side), patient)
        for side in (positive, patients - positive)
        for rank, patient in enumerate(sorted(side, key=lot))
    )
    drawn = {patient for _, patient in turns[: choices.subsample]}
    findings.append(Finding("left_out", f"A subsample: {len(drawn)} of {len(patients)} patients."))
    return [entry for entry in entries if entry.case.patient in drawn]


def _with_clinical(
    columns: pd.DataFrame | None, cases: list[Case], names: list[str], problems: list[Finding]
) -> pd.DataFrame | None:
    """Numbers as they are, and a 0/1 column for each category."""
    ready = set() if columns is None else set(map(bare, columns))
    cells = {name: _metadata(cases, name, "clinical") for name in names if bare(name) not in ready}
    numbers = numeric_columns(cells)
    added: dict[str, Any] = {}
    for name, texts in cells.items():
        categories = Counter(canonical(text) for text in texts if text)
        few = len(categories) <= _MOST_CATEGORIES
        if name in numbers and not (few and numbers[name].unreadable):
            added[name] = numbers[name].values
            for row, cause in numbers[name].unreadable.items():
                id = cases[row].id
                problems.append(Finding("not_a_number", f"{id}: {cause}.", id, fatal=True))
        elif few:
            for category in sorted(categories):
                added[f"{name}={category}"] = [
                    canonical(t) == category if t else None for t in texts
                ]
        else:
            raise DataError(
                f"dataset.clinical names '{name}', which holds {len(categories)} different texts; "
                f"a feature needs numbers, or at most {_MOST_CATEGORIES} categories."
            )
    if not added:
        return columns
    return pd.concat(
        [columns, pd.DataFrame(added, [case.id for case in cases], dtype=float)], axis=1
    )


def _without_empty(columns: pd.DataFrame, findings: list[Finding]) -> pd.DataFrame:
    gaps = columns.isna().sum()
    empty = gaps == len(columns)
    findings += note("left_out", "Empty columns", list(gaps.index[empty]), most=30)
    cause = "Columns with blank or infinite cells, which are imputed inside each training part"
    findings += note("missing_values", cause, list(gaps.index[~empty & (gaps > 0)]))
    return columns.loc[:, ~empty]
