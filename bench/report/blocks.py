"""What a section of the report is made of."""

from dataclasses import dataclass
from typing import TypeAlias

import pandas as pd

from bench.report.plots.canvas import Drawing


@dataclass(frozen=True, eq=False)
class Chart:
    name: str
    """Of its file."""
    title: str
    caption: str
    draw: Drawing
    caveat: str = ""


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    """Of its files."""
    title: str
    caption: str
    frame: pd.DataFrame
    """Unrounded. `bench.report.tables` says how each column is headed and written."""
    caveat: str = ""
    limit: int | None = 30
    """How many rows the page shows. The files hold all."""


@dataclass(frozen=True)
class Typed:
    """Text to paste into a shell."""

    text: str


Block: TypeAlias = str | Chart | Table | Typed
"""A string is a paragraph."""
