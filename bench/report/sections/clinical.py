"""What the leading pipelines' scores would mean in use."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from bench.evaluation.calibration import HIGH_SENSITIVITY
from bench.report import birads
from bench.report.blocks import Block, Chart, Table
from bench.report.chapter import Chapter
from bench.report.decisions import Decisions
from bench.report.plots import lines
from bench.report.tables import cell
from bench.statistics.comparison import compare

_MOST_CURVES = 5


def curves(chapter: Chapter) -> Iterator[Block]:
    results, extent = chapter.leading(_MOST_CURVES), chapter.extent(_MOST_CURVES)
    averaged = "" if len(chapter.leader.aucs) == 1 else ", averaged over the test parts"
    yield Chart(
        "roc",
        "ROC curves",
        f"Sensitivity against false alarms{averaged}.{extent}",
        partial(lines.roc, results),
    )
    yield Chart(
        "precision_recall",
        "Precision and recall",
        f"How many positive calls are right{averaged}. AP is the area beneath.",
        partial(lines.precision_recall, results),
    )
    decisions = {name: one for name, r in results.items() if (one := Decisions(r)).y.size}
    if not decisions:
        yield "No training part learnt probabilities, so calibration and thresholds are not shown."
        return
    yield Chart(
        "calibration",
        "Calibration",
        "On the diagonal, a probability can be taken at its word. A lower Brier score is better.",
        partial(lines.calibration, decisions),
    )
    yield Chart(
        "decision_curves",
        "Decision curves",
        "The gain from acting on cases above a threshold. A pipeline helps where it lies above "
        "both plain lines.",
        partial(lines.net_benefit, decisions),
    )
    points = [
        {"pipeline": name, **point} for name, one in decisions.items() for point in _points(one)
    ]
    yield Table(
        "thresholds",
        "Sensitivity and specificity",
        "Each threshold was chosen in a training part and applied to its test part, so the "
        "sensitivity aimed at can be missed. The balanced one maximises sensitivity plus "
        "specificity. The intervals count each patient once. Predictive "
        f"values hold only for this cohort's share of positives.{extent}",
        pd.DataFrame(points),
    )


def radiologists(chapter: Chapter) -> Iterator[Block]:
    if (rated := birads.rated(chapter.leader)) is None:
        return
    (pipeline, readers), name = rated, chapter.comparison.leader
    rivals = {name: pipeline, birads.LEGEND: readers}
    summary = (
        f"On the {sum(pipeline.n_tested):,} tested cases that have a BI-RADS category, the "
        f"radiologists reach an AUC of {readers.auc:.3f}, and {name} {pipeline.auc:.3f}."
    )
    if not chapter.comparison.optimistic:
        [pair] = compare(rivals, baseline=birads.LEGEND).pairs.itertuples()
        ends = pair.auc_difference, pair.difference_low, pair.difference_high
        gap, low, high = (cell(number, "+z.3f") for number in ends)
        outcome = "are shown" if pair.different else "are not shown"
        summary += (
            f" They {outcome} to differ: the pipeline's AUC minus theirs is "
            f"{gap} (95 % interval {low} to {high})."
        )
        if len(chapter.runs) > 1:
            summary += " The pipeline was picked as the leader on these cases, which favours it."
    yield summary
    yield Chart(
        "birads",
        "Against the radiologists",
        "BI-RADS is the radiologist's grade of suspicion, from 1 (normal) through 4a, 4b and 4c to "
        "5. A plain 4 ranks with 4b; 0 and 6 are left out. Both curves use the same test parts.",
        partial(lines.roc, rivals),
    )
    if (ours := Decisions(pipeline)).y.size:
        theirs = Decisions(readers)
        biopsy = {"threshold": "4 or 5", **theirs.rates(theirs.tests.decision)}
        points = [{"reader": name, **point} for point in _points(ours)]
        yield Table(
            "birads",
            "Calls on the same cases",
            "Categories 4 and 5 call for a biopsy.",
            pd.DataFrame([*points, {"reader": birads.LEGEND, **biopsy}]),
        )


def _points(decisions: Decisions) -> list[dict[str, object]]:
    calls = {
        "balanced": decisions.tests.balanced_decision,
        f"{100 * HIGH_SENSITIVITY:g} % sensitivity": decisions.tests.sensitive_decision,
    }
    return [{"threshold": name, **decisions.rates(called)} for name, called in calls.items()]
