"""The radiologists' BI-RADS categories as a rival classifier."""

from dataclasses import replace

import numpy as np

from bench.evaluation.result import Result
from bench.report.decisions import among

LEGEND = "Radiologists' BI-RADS"

# 0 (incomplete) and 6 (proven by biopsy) are no opinion. An undivided 4 takes the middle.
_SUSPICION = {"1": 1, "2": 2, "3": 3, "4a": 4, "4": 5, "4b": 5, "4c": 6, "5": 7}


def rated(result: Result) -> tuple[Result, Result] | None:
    """A pipeline and the radiologists on the same test cases: those that have a category.

    The radiologists' score is the category's rank, and their decision is "4 or 5". None unless
    the cases of some test part hold both classes.
    """
    if "birads" not in result.cases.subgroups:
        return None
    categories = result.cases.subgroups["birads"]
    suspicion = np.array([_SUSPICION.get(name.strip().lower(), np.nan) for name in categories])
    pipeline = among(result, np.isfinite(suspicion))
    if not pipeline.predictions.case.size or not pipeline.n_replicates:
        return None
    score = suspicion[pipeline.predictions.case]
    biopsy = score >= _SUSPICION["4a"]
    readings = replace(
        pipeline.predictions,
        score=score,
        decision=biopsy,
        balanced_decision=biopsy,
        sensitive_decision=biopsy,
    )
    return pipeline, replace(pipeline, predictions=readings)
