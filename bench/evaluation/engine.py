"""Evaluate families of pipelines on all cores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from bench.evaluation.family import Family, Fit
from bench.evaluation.plan import PipelineFailed, Plan
from bench.evaluation.result import Result
from bench.evaluation.splits import Split
from bench.parallel import WorkerDied, each

_CHUNK = 5
"""Splits a task. Fixed, so that cached choices serve any number of workers."""


def evaluate_families(
    families: Sequence[Family],
    *,
    calibrate: bool,
    watch: Callable[[Iterable[Any], int], Iterable[Any]] | None = None,
) -> Iterator[tuple[int, list[Result | PipelineFailed]]]:
    """Yield each family's index, with an outcome for each classifier, as soon as it is whole."""
    plan_for = cache(partial(Plan, calibrate=calibrate))
    plans = [plan_for(family.sample.cases, family.protocol) for family in families]
    owners = [(i, at) for i, plan in enumerate(plans) for at in range(0, len(plan.splits), _CHUNK)]
    tasks = [(families[i], plans[i].splits[start : start + _CHUNK]) for i, start in owners]
    done: dict[int, dict[int, list[Fit]]] = {index: {} for index in range(len(families))}
    crashed: dict[int, WorkerDied] = {}
    work = each(_fit, tasks)
    for task, fits in watch(work, len(tasks)) if watch else work:
        index, start = owners[task]
        if isinstance(fits, WorkerDied):
            crashed[index] = fits
            continue
        done[index].update(enumerate(fits, start))
        if len(done[index]) == len(plans[index].splits):
            by_split = [fits for _, fits in sorted(done.pop(index).items())]
            by_classifier = zip(*by_split, strict=True)
            yield index, [_outcome(plans[index], families[index], own) for own in by_classifier]
    for index, death in crashed.items():
        yield index, _one_by_one(families[index], death, calibrate)


def _one_by_one(
    family: Family, death: WorkerDied, calibrate: bool
) -> list[Result | PipelineFailed]:
    """A classifier that crashes its process must not take the rest of its family with it."""
    if len(family.classifiers) == 1:
        return [PipelineFailed(str(death))]
    alone = [replace(family, classifiers=[classifier]) for classifier in family.classifiers]
    outcomes = dict(evaluate_families(alone, calibrate=calibrate))
    return [outcomes[index][0] for index in range(len(alone))]


def _fit(task: tuple[Family, list[Split]]) -> list[list[Fit]]:
    family, splits = task
    return family.fit(splits)


def _outcome(plan: Plan, family: Family, fits: Sequence[Fit]) -> Result | PipelineFailed:
    try:
        return plan.result(family.sample, fits)
    except PipelineFailed as failure:
        return failure
