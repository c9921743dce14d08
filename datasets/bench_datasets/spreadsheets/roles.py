"""Which columns of a spreadsheet say who and what a row is."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from bench_datasets.cohort import DataError, Finding
from bench_datasets.messages import listed
from bench_datasets.spreadsheets.cells import fold, is_blank
from bench_datasets.spreadsheets.sheets import Sheet, bare

_ID = "id|ids|uid|identifier|code|key|ref|hash|pseudonym"
_TAG = f"({_ID}|no|nr|num|number|name|idx|index)"
_PERSON = (
    "(patient|patients|patienten|paciente|paziente|pat|subject|subj|participant|person|woman"
    "|individual|proband|mrn|medicalrecord|pid|患者|病人)"
)
_PATIENT = re.compile(rf"{_TAG}?(de|del|of)?{_PERSON}{_TAG}*|pt{_TAG}|.*(patient|subject){_TAG}")
_PERHAPS_PATIENT = re.compile(
    rf"(case|group|groups|name|surname|pseudonym|lesion|accession|sample){_TAG}?"
    rf"|(study|record|hospital|exam|tumou?r|research|anon|anonymi[sz]ed|anonymous){_TAG}"
)


def words(name: str) -> list[str]:
    """`PatientID` gives patient and id."""
    return re.findall(r"[^\W_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


def metadata_key(column: str) -> str:
    """`Tissue composition` gives tissue_composition."""
    return "birads" if bare(column) == "birads" else "_".join(words(column)) or column


def may_name_patients(column: str) -> bool:
    """`Subject`, `PatientID` and `patient_id_anon` do; `patient_age` and `pT` do not."""
    both = all(any(re.fullmatch(kind, word) for word in words(column)) for kind in (_PERSON, _ID))
    return both or bool(_PATIENT.fullmatch(bare(column)))


@dataclass(frozen=True)
class Roles:
    """The columns that hold labels, patients and ids, where a sheet has them."""

    label: str | None
    patient: str | None
    id: str | None
    names_patients: bool
    """False if there is no patient column, or only one with a vague name such as `case`."""
    findings: tuple[Finding, ...]

    @property
    def columns(self) -> set[str]:
        return {column for column in (self.label, self.patient, self.id) if column}


def find_roles(
    sheet: Sheet,
    label: str,
    group: str | None,
    id: str | None,
    *,
    needs_label: bool,
    ignored: Collection[str | None] = (),
) -> Roles:
    """Take the columns that the user named, and look for the patient and the id otherwise."""
    labels = sheet.require(label, "label") if needs_label else sheet.find(label)
    ids = sheet.require(id, "id") if id else sheet.find("id")
    findings = sheet.findings
    if group:
        patients: str | None = sheet.require(group, "group")
    else:
        patients = _patient_column(sheet, {labels, *ignored})
        if patients and bare(patients) != "patient":
            detail = f"Column '{patients}' was taken for the patient; dataset.group names another."
            findings += (Finding("patients", detail),)
    sure = bool(group or (patients and may_name_patients(patients)))
    return Roles(labels, patients, None if ids == patients else ids, sure, findings)


def _patient_column(sheet: Sheet, taken: Collection[str | None]) -> str | None:
    free = [column for column in sheet.columns if column not in taken]
    candidates = list(filter(may_name_patients, free)) or [
        column
        for column in free
        if _PERHAPS_PATIENT.fullmatch(bare(column))
        # Few values make `case` or `group` an arm of the study.
        and len(set(sheet.columns[column])) ** 2 > len(sheet.rows)
    ]
    cells = {column: sheet.text(column) for column in sorted(candidates, key=lambda c: (len(c), c))}
    cells = {column: texts for column, texts in cells.items() if not all(map(is_blank, texts))}
    for column, texts in cells.items():
        # A column will do if it keeps together whatever any of the others does.
        if all(len(set(zip(o, texts, strict=True))) == len(set(o)) for o in cells.values()):
            return column
    if cells:
        raise DataError(
            f"In {sheet.name}, the patient could be in any of {listed(cells)}, which disagree: "
            "name the right column with dataset.group."
        )
    return None


def spare_cells(sheet: Sheet, columns: Collection[str]) -> list[dict[str, str]]:
    """For each row, the cells of `columns` that are not blank, as metadata."""
    texts = {metadata_key(column): sheet.text(column) for column in columns}
    return [
        {key: cells[row] for key, cells in texts.items() if not is_blank(cells[row])}
        for row in range(len(sheet.rows))
    ]
