"""How much each patient sways an AUC. The sum of the squares is its variance."""

from dataclasses import dataclass, field

import numpy as np

from bench.statistics.auc import placements
from bench_methods.arrays import Floats, Integers


@dataclass(frozen=True, eq=False)
class Sway:
    influences: Floats
    """One a group. Adding up a group's cases allows for several views (Obuchowski, 1997)."""
    noise: Floats = field(default_factory=lambda: np.empty(0))
    """One a replicate. Its squares add up to what a finite bootstrap adds to the influences'."""


def when_tested_once(
    score: Floats, case: Integers, part: Integers, labels: Integers, groups: Integers
) -> Sway:
    """DeLong, DeLong and Clarke-Pearson's (1988), for the mean AUC of parts with both classes."""
    y, n_parts = labels[case], max(len(np.unique(part)), 1)
    placement, cell = placements(score, y, part), 2 * part + y
    weight = 1 / np.bincount(cell)[cell]
    aucs = _sums(cell, placement * weight)
    fellows = _groups_in(cell, groups[case]) - 1
    # A site's only positive patient has no fellows to differ from, but for those of other sites.
    centre = np.where(fellows, aucs[cell], aucs.sum() / (2 * n_parts))
    share = (placement - centre) * weight * np.sqrt((fellows + 1) / np.maximum(fellows, 1))
    return Sway(_sums(groups[case], share / n_parts, groups.max() + 1))


def when_bootstrapped(
    score: Floats, case: Integers, part: Integers, labels: Integers, groups: Integers, aucs: Floats
) -> Sway:
    """A patient sways the AUC twice: when she is tested, and through the models that she trains.

    The first is DeLong's influence, averaged over the replicates that left her out. The second is
    how much better the other patients fare with her than without her, as in Efron's (1992)
    jackknife-after-bootstrap. The two tend to agree in sign, which the spread of replicates misses.
    """
    y, scored = labels[case], np.isfinite(aucs)
    cell, times = 2 * part + y, np.bincount(case, minlength=len(labels))
    # A case is part of the AUC that it is measured against, the more so in a small test part.
    ease = _sums(case, placements(score, y, part) - aucs[part], len(labels))
    apart = _sums(case, 1 - 1 / _groups_in(cell, groups[case]), len(labels))
    ease *= (1 - 1 / _groups_in(labels, groups)) / np.maximum(apart, 0.5)
    when_tested = _sums(groups, ease / np.bincount(labels)[labels])

    # A replicate's AUC, less the ease of the cases that it happened to test, is its model's merit.
    merit = aucs - _sums(part, ease[case] / np.bincount(cell)[cell], len(aucs))
    count = max(scored.sum(), 2)
    merit = np.where(scored, merit - np.nansum(merit) / count, 0)
    one_case = np.unique(groups, return_index=True)[1]
    absences = times[one_case]
    without_her = _sums(case, merit[part], len(labels))[one_case] / np.maximum(absences, 1)
    chance = np.sum(1 / absences[absences > 0] - 1 / count) / (count - 1)
    return Sway(when_tested - without_her, merit * np.sqrt(chance))


def _groups_in(cell: Integers, group: Integers) -> Integers:
    """For each entry, how many groups have an entry in its cell."""
    present = np.zeros((cell.max(initial=0) + 1, group.max(initial=0) + 1), bool)
    present[cell, group] = True
    return present.sum(axis=1)[cell]


def _sums(index: Integers, values: Floats, size: int = 0) -> Floats:
    return np.asarray(np.bincount(index, values, size), np.float64)
