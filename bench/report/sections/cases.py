"""For whom the leading pipeline works, and on whom it fails."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from bench.evaluation.cases import Texts
from bench.evaluation.result import Result
from bench.report.blocks import Block, Table
from bench.report.chapter import Chapter
from bench.report.decisions import Decisions, among
from bench_methods.arrays import Floats, Integers

_MOST_VALUES = 10
_MOST_CASES = 10


def subgroups(chapter: Chapter) -> Iterator[Block]:
    result = chapter.leader
    tested = _times_tested(result) > 0
    rows = []
    for column, values in result.cases.subgroups.items():
        bands, names = _banded(values[tested])
        for name in names if len(names) > 1 else ():
            members = tested.copy()
            members[tested] = bands == name
            subgroup = f"{'BI-RADS' if column == 'birads' else column}: {name}"
            rows.append({"subgroup": subgroup, **_summary(among(result, members))})
    if rows:
        yield Table(
            "subgroups",
            f"{chapter.comparison.leader} by subgroup",
            "The same fits, scored on each subgroup alone; an AUC needs both classes. Sensitivity "
            "and specificity are at the balanced threshold. Small subgroups differ by chance.",
            pd.DataFrame(rows),
            limit=None,
        )


def hard_cases(chapter: Chapter) -> Iterator[Block]:
    result = chapter.leader
    cases, tests = result.cases, result.predictions
    probability = pd.Series(tests.probability).groupby(tests.case).mean()
    errors = pd.DataFrame([_error_rates(one) for one in chapter.comparison.results.values()])
    table = pd.DataFrame(
        {
            "case": cases.ids,
            "patient": cases.patients if np.any(cases.patients != cases.ids) else "",
            "label": np.array(chapter.cohort.classes)[cases.y],
            "birads": cases.subgroups.get("birads", ""),
            "n_tests": _times_tested(result),
            "probability": probability.reindex(range(len(cases))),
            "wrong": errors.iloc[0],
            "wrong_in_all": errors.mean() if len(errors) > 1 else np.nan,
        }
    )
    miss = np.abs(table["probability"] - cases.y)
    table = table.iloc[np.lexsort((cases.ids, -miss, -table["wrong"]))].query("wrong > 0")
    if len(table):
        yield Table(
            "hard_cases",
            f"The cases that {chapter.comparison.leader} most often gets wrong",
            "By the classifier's own call, in the splits that tested the case. The probability is "
            f"that of “{chapter.cohort.classes[1]}”. Check these cases' labels and "
            "outlines, but do not drop a case for being hard: that flatters later results.",
            table,
            limit=_MOST_CASES,
        )


def _times_tested(result: Result) -> Integers:
    return np.bincount(result.predictions.case, minlength=len(result.cases))


def _error_rates(result: Result) -> Floats:
    tests, times = result.predictions, _times_tested(result)
    wrong = np.bincount(tests.case, tests.decision != result.cases.y[tests.case], len(times))
    return wrong / np.where(times, times, np.nan)


def _banded(values: Texts) -> tuple[Texts, list[str]]:
    """Each case's subgroup, and the subgroups in order. Too many are joined into fewer."""
    known = pd.Series(values[values != ""])
    counts, numbers = known.value_counts(), pd.to_numeric(known, errors="coerce")
    if len(counts) <= _MOST_VALUES:
        names = sorted(counts.index)
    elif np.isfinite(numbers).all():
        quarters = numbers.groupby(pd.qcut(numbers, 4, labels=False, duplicates="drop"))
        ends = quarters.transform("min"), quarters.transform("max")
        known = pd.Series([f"{low:g} to {high:g}" for low, high in zip(*ends, strict=True)])
        names = list(known[numbers.argsort()].unique())
    else:
        names = sorted(counts[counts > 1].index[: _MOST_VALUES - 1])
        known, names = known.where(known.isin(names), "(others)"), [*names, "(others)"]
    bands = np.full(len(values), "(unknown)", object)
    bands[values != ""] = known
    return bands.astype(str), names + ["(unknown)"] * (len(known) < len(values))


def _summary(result: Result) -> dict[str, float]:
    y, decisions = result.cases.y[_times_tested(result) > 0], Decisions(result)
    rates = decisions.rates(decisions.tests.balanced_decision)
    return {
        "n_cases": len(y),
        "n_positive": y.sum(),
        "auc": result.auc,
        "auc_low": result.auc_low,
        "auc_high": result.auc_high,
        "sensitivity": rates["sensitivity"],
        "specificity": rates["specificity"],
    }
