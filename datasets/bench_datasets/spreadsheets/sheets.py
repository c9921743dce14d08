"""CSV files and workbooks as people save them, read as text."""

import csv
import gzip
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Self

from bench_datasets.cohort import DataError, Finding
from bench_datasets.messages import listed, note, reading
from bench_datasets.spreadsheets.cells import fold, tidy

MAX_BYTES = 1_000_000_000
MAX_CELLS = 25_000_000
_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_TOP = 50
"""How many rows are searched for the header."""


def bare(name: str) -> str:
    """One spelling for `Patient ID`, `patient_id` and `PatientID`."""
    return re.sub(r"[\W_]", "", fold(name))


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: Mapping[str, Sequence[str]]
    """The cells as saved. A column without a name is called `Unnamed: <position>`."""
    rows: Sequence[int]
    """The number of each row in the file."""
    findings: tuple[Finding, ...] = ()

    def find(self, *names: str) -> str | None:
        """The column that the first possible of `names` stands for, however it is spelt."""
        for name in map(str, names):
            if name in self.columns:
                return name
            alike = [column for column in self.columns if bare(column) == bare(name)]
            if len(alike) > 1:
                raise DataError(f"In {self.name}, '{name}' could be any of {listed(alike)}.")
            if alike:
                return alike[0]
        return None

    def require(self, name: str, setting: str) -> str:
        if column := self.find(name):
            return column
        # The names of a table's features would crowd out the one that the user is looking for.
        names = listed(sorted(self.columns, key=len)[:20], 20)
        # Without a header they are a patient's details, which no message may quote.
        headless = re.search(r"\d{4}|\\|\w/\w+/", names)
        hint = "Does it have a header?" if headless else f"Among its columns are {names}."
        raise DataError(
            f"{self.name} has no column '{name}': name the right one with dataset.{setting}. {hint}"
        )

    def text(self, column: str | None) -> list[str]:
        """The tidied cells of a column, or blanks for no column."""
        cells = list(map(tidy, self.columns[column])) if column else [""] * len(self.rows)
        if all(re.fullmatch(r"(\d+\.0)?", cell) for cell in cells):  # pandas turns 7 into 7.0.
            return [cell.removesuffix(".0") for cell in cells]
        return cells

    def place(self, position: int) -> str:
        return f"row {self.rows[position]}"

    def distinct(self) -> Self:
        """Without the rows that repeat an earlier one in every cell."""
        first: dict[tuple[str, ...], int] = {}
        rows = zip(self.rows, zip(*self.columns.values(), strict=True), strict=True)
        repeats = [f"row {row}" for row, cells in rows if first.setdefault(cells, row) != row]
        if not repeats:
            return self
        return replace(
            self,
            columns=dict(zip(self.columns, zip(*first, strict=True), strict=True)),
            rows=list(first.values()),
            findings=(*self.findings, *note("left_out", "Repeated rows", repeats)),
        )


def read_sheet(
    path: Path, expected: Collection[str | None], sheet: str | None = None, encoding: str = "utf-8"
) -> Sheet:
    """Read the table whose header holds the most of the `expected` column names."""
    if not path.is_file():
        raise DataError(f"There is no file {path}.")
    names = {bare(str(name)) for name in expected if name}
    with reading(path, path.name):
        _limit(path.stat().st_size, MAX_BYTES, "bytes")
        if path.suffix.lower() in _WORKBOOKS:
            rows, findings = _workbook_rows(path, names, sheet)
        else:
            rows, findings = _text_rows(path, encoding), []
        return Sheet(path.name, *_columns(rows, names), tuple(findings))


def _limit(size: int, most: int, unit: str) -> None:
    if size > most:
        raise ValueError(f"it is over the limit of {most:,} {unit}")


def _text_rows(path: Path, encoding: str) -> list[list[str]]:
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        content = bytearray()
        while block := file.read(1 << 24):
            content += block
            _limit(len(content), MAX_BYTES, "bytes")
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise ValueError(
            f"it is not {encoding} text. Save it as 'CSV UTF-8', or name its encoding, as in "
            "dataset.encoding=cp1252 (Excel's plain CSV) or utf-16"
        ) from None
    del content
    if "\0" in text:
        raise ValueError("it holds NUL characters. If it is UTF-16, set dataset.encoding=utf-16-le")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    top = [line + "\n" for line in text.split("\n", _TOP)[:_TOP]]
    separator = max("\t;,|", key=lambda separator: _regularity(top, separator))
    _limit(text.count(separator) + text.count("\n"), MAX_CELLS, "cells")
    lines = (line.rstrip(" ") + "\n" for line in text.split("\n"))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return list(reader)
    except csv.Error as error:
        raise ValueError(
            f"a stray quote or huge cell by line {reader.line_num} ({error})"
        ) from None


def _regularity(lines: Sequence[str], separator: str) -> int:
    """How many lines the separator cuts into one same number of cells."""
    widths = Counter(re.sub(r'"[^"]*"', "", line).count(separator) for line in lines)
    return max((count for width, count in widths.items() if width), default=0)


def _workbook_rows(
    path: Path, names: set[str], wanted: str | None
) -> tuple[list[list[str]], list[Finding]]:
    from python_calamine import CalamineWorkbook

    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    titles = [t for t in book.sheet_names if wanted is None or fold(t) == fold(str(wanted))]
    if not titles:
        raise ValueError(f"it has no sheet '{wanted}', only {listed(book.sheet_names)}")
    merges = path.suffix.lower() != ".ods"
    pages = {title: book.get_sheet_by_name(title, load_merged_cells=merges) for title in titles}
    pages = {title: page for title, page in pages.items() if page.end}
    if not pages:
        return [], []

    def fits(title: str) -> int:
        top = pages[title].to_python(nrows=_TOP)
        return max(_hits(list(map(str, row)), names) for row in top)

    title = max(pages, key=fits)
    page = pages.pop(title)
    _limit((page.total_height + 1) * (page.total_width + 1), MAX_CELLS, "cells")
    rows = [list(map(_as_text, row)) for row in page.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _) in page.merged_cell_ranges if merges else ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    cause = f"Only sheet '{title}' of {path.name} was read; dataset.sheet picks another"
    return rows, note("left_out", cause, pages)


def _as_text(cell: object) -> str:
    """A workbook stores the id 7 as 7.0."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _hits(row: Sequence[str], names: set[str]) -> int:
    return len(
        names.intersection(bare(cell) for cell in row if cell[-1:].isalpha() or "." not in cell)
    )


def _columns(
    rows: list[list[str]], names: set[str]
) -> tuple[dict[str, Sequence[str]], Sequence[int]]:
    filled = {n: row for n, row in enumerate(rows, 1) if any(cell.strip() for cell in row)}
    widths = {n: sum(map(bool, row)) for n, row in islice(filled.items(), _TOP)}
    half = max(widths.values(), default=0) / 2
    start = max(widths, key=lambda n: (widths[n] > half, _hits(filled[n], names)), default=0)
    header = filled.get(start, [])
    body = {n: row for n, row in filled.items() if n > start and row != header}
    if not body:
        raise ValueError("it has no rows of data below a header")

    width = len(header)
    if long := [str(n) for n, row in body.items() if "".join(row[width:]).strip()]:
        raise ValueError(
            f"it has more cells than column names in row {listed(long)}. Name every column, and "
            "put quotes around text and decimals that hold the separator"
        )
    cells = zip(*(row[:width] + [""] * (width - len(row)) for row in body.values()), strict=True)
    columns = [
        (tidy(name) or f"Unnamed: {position}", column)
        for position, (name, column) in enumerate(zip(header, cells, strict=True))
        if name.strip() or "".join(column).strip()
    ]
    if twice := [name for name, count in Counter(name for name, _ in columns).items() if count > 1]:
        raise ValueError(f"it has several columns called {listed(twice)}")
    return dict(columns), list(body)
