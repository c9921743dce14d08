"""Things that give the label away, so that a pipeline could score well without seeing a lesion."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import NormalDist

import numpy as np
import pandas as pd

from bench.audit.survey import Facts
from bench_datasets.cohort import Case, Finding
from bench_methods.arrays import Floats, Integers

_FALSE_ALARMS = 0.01
_STORAGE_AUC = 0.8
"""How an image was made or stored should say nothing about the label."""
_COLUMN_AUC = 0.98
"""A good feature says much, but not everything."""
_LONE_COLUMN_AUC = 0.9
"""Enough for a column that makes at most a third of the errors of any other."""


def storage_shortcuts(
    cases: Sequence[Case], facts: Mapping[str, Sequence[Facts]]
) -> Iterator[Finding]:
    """Among `cases` that are labelled and independent of each other."""
    cases = [case for case in cases if not any(fact.error for fact in facts[case.id])]
    y = np.array([case.label for case in cases], int)
    if np.bincount(y, minlength=2).min() < 2:
        return
    views = [facts[case.id] for case in cases]
    kinds = {
        "The image size": [str([(f.height, f.width) for f in fs]) for fs in views],
        "The bit depth": [str([f.bits for f in fs]) for fs in views],
        "Having colour": [str(any(f.colour for f in fs)) for fs in views],
        "Having a mask": [str(any(f.mask_area for f in fs)) for fs in views],
        "The scanner": [case.metadata.get("scanner", "") for case in cases],
        "The site": [case.metadata.get("site", "") for case in cases],
    }
    aucs = {name: _auc_of_kinds(values, y) for name, values in kinds.items()}
    # Sizes that never repeat may still be larger, or wider, in one class.
    height, width = np.transpose([(fs[0].height, fs[0].width) if fs else (1, 1) for fs in views])
    sizes = pd.DataFrame(np.column_stack([height, width, height * width, height / width]))
    aucs["The image size"] = max(aucs["The image size"], *_either_way(_aucs(sizes, y)))
    for name, auc in aucs.items():
        if auc >= max(_STORAGE_AUC, _chance(y, tries=len(kinds) + sizes.shape[1])):
            yield _shortcut(name, auc, "A pipeline that sees it may learn it, not the disease.")


def column_shortcuts(cases: Sequence[Case], table: pd.DataFrame) -> Iterator[Finding]:
    """Among `cases` that are labelled and independent of each other."""
    y = np.array([case.label for case in cases], int)
    if np.bincount(y, minlength=2).min() < 2 or table.empty:
        return
    values = pd.DataFrame(table.reindex([case.id for case in cases]).to_numpy(np.float64))
    by_value, by_blank = _either_way(_aucs(values, y)), _either_way(_aucs(values.isna(), y))
    aucs = np.maximum(by_value, by_blank)
    telling = aucs >= _COLUMN_AUC
    if len(aucs) > 1:
        second, best = np.sort(aucs)[-2:]
        telling |= aucs >= max(_LONE_COLUMN_AUC, best, 1 - (1 - second) / 3)
    telling &= aucs >= _chance(y, tries=len(aucs) + int(values.isna().any().sum()))
    for index in np.flatnonzero(telling):
        what = "A blank in the" if by_blank[index] > by_value[index] else "The"
        advice = "Leave it out if it was filled in after the diagnosis."
        yield _shortcut(f"{what} column '{table.columns[index]}'", aucs[index], advice)


def _shortcut(what: str, auc: float, advice: str) -> Finding:
    return Finding("shortcut", f"{what} alone predicts the label (AUC {auc:.2f}). {advice}")


def _aucs(table: pd.DataFrame, y: Integers) -> Floats:
    """Of each column, from its ranks. A blank stands in the middle."""
    ranks = table.rank().to_numpy()
    centred = np.nan_to_num(ranks - (table.count().to_numpy() + 1) / 2)
    middle = np.isnan(ranks).sum(axis=0) / 2 * np.sign(centred)
    return 0.5 + (centred + middle)[y == 1].sum(axis=0) / np.bincount(y).prod()


def _either_way(aucs: Floats) -> Floats:
    return np.maximum(aucs, 1 - aucs)


def _auc_of_kinds(kinds: Sequence[str], y: Integers) -> float:
    """Each half of the cases is scored by how positive its kinds are in the other half."""
    kind = np.unique(kinds, return_inverse=True)[1]
    # Dealt out in an order that is fixed, but blind to any pattern in the ids.
    dealt = np.lexsort([np.random.default_rng(0).random(len(y)), y])
    halves = dealt[::2], dealt[1::2]
    aucs = []
    for learn, score in halves, halves[::-1]:
        surplus = np.bincount(kind[learn], y[learn] - y[learn].mean(), kind.max() + 1)
        rate = surplus / (np.bincount(kind[learn], minlength=kind.max() + 1) + 1)
        aucs.append(_aucs(pd.DataFrame(rate[kind[score]]), y[score]))
    return float(np.mean(aucs))


def _chance(y: Integers, tries: int) -> float:
    """The AUC that luck seldom reaches in so many tries (Mann-Whitney, with Bonferroni)."""
    deviation = np.sqrt((len(y) + 1) / (12 * np.bincount(y).prod()))
    return 0.5 - deviation * NormalDist().inv_cdf(_FALSE_ALARMS / (2 * tries))
