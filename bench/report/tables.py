"""How a table's columns are headed and written, on the page and in LaTeX."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from bench.report.blocks import Table

_COLUMNS = {
    "a": ("Pipeline", ""),
    "auc": ("AUC", ".3f"),
    "auc_median": ("Median AUC", ".3f"),
    "auc_qn": ("Qn", ".3f"),
    "b": ("Against", ""),
    "birads": ("BI-RADS", ""),
    "clear": ("CLEAR", ""),
    "could_be_best": ("Could be best", ""),
    "dice": ("Dice", ".3f"),
    "difference": ("Difference in AUC", "+z.3f"),
    "different": ("Shown to differ", ""),
    "error_632plus": (".632+ error", ".3f"),
    "fitness": ("Median fitness", ".4g"),
    "flattery": ("Excess", "+z.3f"),
    "frequency": ("Kept in splits", ".0%"),
    "metrics": ("METRICS", ""),
    "n_cases": ("Cases", ",d"),
    "n_failed": ("Failed fits", ",d"),
    "n_features": ("Features", ",d"),
    "n_one_class": ("Test parts of one class", ",d"),
    "n_positive": ("Positive", ",d"),
    "n_selected": ("Selected", "g"),
    "n_tests": ("Times tested", ",d"),
    "npv": ("NPV", ".2f"),
    "optimistic_auc": ("Optimistic AUC", ".3f"),
    "p_bonferroni": ("Dunn's p", "p"),
    "p_paired": ("Paired p", "p"),
    "ppv": ("PPV", ".2f"),
    "probability": ("Probability", ".2f"),
    "psnr": ("PSNR (dB)", ".1f"),
    "sensitivity": ("Sensitivity", ".2f"),
    "shapiro_p": ("Shapiro-Wilk p", "p"),
    "specificity": ("Specificity", ".2f"),
    "ssim": ("SSIM", ".3f"),
    "stability": ("Stability", ".2f"),
    "wrong": ("Wrong", ".0%"),
    "wrong_in_all": ("Wrong, all pipelines", ".0%"),
}
"""A heading and a format. `x_low` and `x_high` are written as one interval, after `x`."""

_PROSE = 32
"""A column with more characters than this in a cell is wrapped."""
_LATEX = {character: f"\\{character}" for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "[": "{[}",  # At the start of a row, these two would be read as part of the line break.
    "*": "{*}",
    "−": "$-$",
    "\n": " ",
}


@dataclass(frozen=True)
class Column:
    key: str
    heading: str
    cells: list[str]
    numeric: bool

    @cached_property
    def prose(self) -> bool:
        return max(map(len, self.cells)) > _PROSE


def columns(frame: pd.DataFrame) -> list[Column]:
    """The frame as a reader sees it. A column with nothing in it is left out."""
    written = []
    for key, values in frame.items():
        if values.isna().all() or values.astype(str).eq("").all() or key.endswith("_high"):
            continue
        measure = key.removesuffix("_low")
        plain = measure if "." in measure else measure.replace("_", " ").capitalize()
        heading, form = _COLUMNS.get(measure, (plain, ""))
        cells = [cell(value, form) for value in values]
        if measure != key:
            highs = (cell(high, form) for high in frame[f"{measure}_high"])
            ends = zip(cells, highs, values.isna(), strict=True)
            heading = "95 % interval"
            cells = [low if missing else f"{low} to {high}" for low, high, missing in ends]
        written.append(Column(key, heading, cells, values.dtype.kind in "fiu"))
    return written


def cell(value: Any, form: str = "") -> str:
    if isinstance(value, str):
        return value
    if pd.isna(value):
        return "–"
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    if form == "p":
        return "< 0.001" if value < 0.001 else f"{value:.3f}"
    number = format(value, form or (".4g" if isinstance(value, float) else ""))
    return re.sub("^-", "−", number).replace("%", " %")


def latex(table: Table) -> str:
    """A `longtable`, so that any number of rows fits."""
    written = columns(table.frame)
    n_prose = sum(column.prose for column in written)
    width = max(0.9 - 0.12 * (len(written) - n_prose), 0.25) / max(n_prose, 1)
    alignment = "".join(
        "r" if column.numeric else f"p{{{width:.2f}\\linewidth}}" if column.prose else "l"
        for column in written
    )
    caption = _escaped(f"{table.title}. {table.caveat} {table.caption}")
    headings, *body = (
        " & ".join(map(_escaped, row)) + r" \\"
        for row in zip(*([column.heading, *column.cells] for column in written), strict=True)
    )
    lines = [
        r"% Needs \usepackage[T1]{fontenc} and \usepackage{booktabs,longtable}.",
        r"{\footnotesize\setlength{\tabcolsep}{3pt}",
        rf"\begin{{longtable}}{{{alignment}}}",
        rf"\caption{{{caption}}}\label{{tab:{table.name}}} \\",
        rf"\toprule {headings} \midrule \endfirsthead",
        rf"\toprule {headings} \midrule \endhead",
        *body,
        r"\bottomrule",
        r"\end{longtable}}",
    ]
    return "\n".join(lines) + "\n"


def _escaped(text: str) -> str:
    text = "".join(_LATEX.get(character, character) for character in text)
    return re.sub(r"([-,'])(?=\1)", r"\1{}", text)  # Doubled, these would join into one sign.
