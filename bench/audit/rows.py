"""Rows of a table that are the same case twice."""

from math import comb

import numpy as np
import pandas as pd

from bench.audit.groups import gathered

_BY_CHANCE = 0.05


def identical_rows(table: pd.DataFrame) -> tuple[list[list[str]], list[list[str]]]:
    """The sets of equal rows: those that are copies, and those that chance explains.

    Strangers do agree in a few coarse columns, such as age and density. Equal rows are copies if,
    given how common each of their values is, hardly any pair in the table should have them all.
    """
    table = table[table.notna().any(axis=1)]
    rows = table.to_numpy(np.float64) + 0.0  # Makes -0.0 the same bytes as 0.0.
    equal = gathered(zip(table.index, map(bytes, rows), strict=True))
    if not (equal := [ids for ids in equal if len(ids) > 1]):
        return [], []
    others = table.apply(lambda column: column.map(column.value_counts()) - 1)
    expected = comb(len(table), 2) * (others.astype(np.float64) / (len(table) - 1)).prod(axis=1)
    return (
        [ids for ids in equal if expected[ids[0]] < _BY_CHANCE],
        [ids for ids in equal if expected[ids[0]] >= _BY_CHANCE],
    )
