"""What the text in a cell means: a name, a number, or nothing."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bench_datasets.formulas import unescape

_BLANK = {"", "?", "na", "n/a", "n.a.", "nan", "null", "<na>", "not available"}
_SPREADSHEET_ERROR = re.compile(r"#(n/a|[a-z/0]+[!?])")
_NO_NUMBER = {"-", "--", "–", "—", ".", "none", "nd", "missing", "unknown", "not applicable"}
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,'’\s]\d{3})+([.,]\d+)?")
_DECIMAL = {
    mark: re.compile(
        rf"^ *[+-]?(?![1-9]\d?\d?[{mark}]\d{{3}} *$)\d*[{mark}]\d+(e.\d*)? *$", re.M | re.I
    )
    for mark in ",."
}


def tidy(cell: str) -> str:
    """Without stray spaces or a guard against formulas, and with accents spelt one way."""
    return unescape(unicodedata.normalize("NFC", cell.strip()))


def fold(text: str) -> str:
    """What is left when letter case and the spelling of accents do not matter."""
    return unicodedata.normalize("NFC", text.strip()).casefold()


def canonical(value: object) -> str:
    """One spelling for `Malignant ` and `malignant`, or for `1.0`, `+1` and 1."""
    text = fold(str(value))
    whole = re.fullmatch(r"\+?(-?\d+)([.,]0+)?", text)
    return whole[1] if whole else text


def is_blank(cell: str) -> bool:
    text = cell.strip().casefold()
    return text in _BLANK or bool(_SPREADSHEET_ERROR.fullmatch(text))


def number(cell: str, decimal_mark: str | None = None) -> float | None:
    """NaN for a blank, and None for text or for digits that may be grouped in thousands."""
    text = cell.strip().removeprefix("'").replace("−", "-")
    grouping = {",": ".", ".": ","}.get(decimal_mark or "")
    if "_" in text or (grouping and grouping in text and _GROUPED.fullmatch(text)):
        return None
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan if is_blank(text) or text.casefold() in _NO_NUMBER else None


@dataclass(frozen=True)
class Numbers:
    """A column in which most cells are numbers. Blank and infinite ones are NaN."""

    values: NDArray[np.float64]
    unreadable: Mapping[int, str]
    """What is wrong with each of the other cells, by position."""


def numeric_columns(columns: Mapping[str, Sequence[str]]) -> dict[str, Numbers]:
    """The columns that are not text.

    `1,234` is a decimal where the column, or else the table, has unmistakable decimal commas, and
    unreadable otherwise. The same goes for `1.234` and points, which are the default.
    """
    texts = {name: "\n".join(cells) for name, cells in columns.items()}
    usual = "," if any(_shows(",", text) for text in texts.values()) else "."
    found = {}
    for name, text in texts.items():
        mark = next((mark for mark in ",." if _shows(mark, text)), usual)
        numbers = _plain(text, len(columns[name]), mark) or _cell_by_cell(name, columns[name], mark)
        if numbers:
            numbers.values[np.isinf(numbers.values)] = np.nan
            found[name] = numbers
    return found


def _shows(mark: str, text: str) -> bool:
    return mark in text and bool(_DECIMAL[mark].search(text))


def _plain(text: str, size: int, mark: str) -> Numbers | None:
    """The quick way, for a column of nothing but numbers and empty cells."""
    if not any(sign in text for sign in "_,." if sign != mark):
        with suppress(ValueError):
            cells = [cell or "nan" for cell in text.replace(",", ".").split("\n")]
            return Numbers(np.fromiter(map(float, cells), np.float64).reshape(size), {})
    return None


def _cell_by_cell(name: str, cells: Sequence[str], mark: str) -> Numbers | None:
    values = [number(cell, mark) for cell in cells]
    others = {row: cells[row].strip() for row, value in enumerate(values) if value is None}
    grouped = {row for row, cell in others.items() if _GROUPED.fullmatch(cell)}
    array = np.array(values, np.float64)
    if len(others) - len(grouped) > np.count_nonzero(~np.isnan(array)) + len(grouped):
        return None
    causes = ("is not a number: correct or empty it", "may hold a thousands separator: remove it")
    return Numbers(
        array,
        {
            row: f"'{cell}' in column '{name}' {causes[row in grouped]}"
            for row, cell in others.items()
        },
    )
