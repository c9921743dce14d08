"""CSV files in which users' text stays text."""

from pathlib import Path

import pandas as pd

from bench.cache import replacing
from bench_datasets.formulas import escape


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write `table` without its index, so that no spreadsheet runs a cell as a formula."""
    safe = table.rename(columns=_escaped)
    for name in safe.select_dtypes(exclude=["number", "bool"]):
        safe[name] = safe[name].map(_escaped)
    with replacing(path) as draft:
        safe.to_csv(draft, index=False, lineterminator="\n")


def _escaped(cell: object) -> object:
    return escape(cell) if isinstance(cell, str) else cell
