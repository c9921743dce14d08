"""Evaluate families of pipelines on all cores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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
    plans = [Plan(family.sample.cases, family.protocol, calibrate) for family in families]
    owners = [
        (i, start) for i, plan in enumerate(plans) for start in range(0, len(plan.splits), _CHUNK)
    ]
    tasks = [(families[i], plans[i].splits[start : start + _CHUNK]) for i, start in owners]
    done: dict[int, dict[int, list[Fit]]] = {index: {} for index in range(len(families))}
    work = each(_fit, tasks)
    for task, fits in watch(work, len(tasks)) if watch else work:
        (index, start), (family, splits) = owners[task], tasks[task]
        if isinstance(fits, WorkerDied):
            fits = [[Fit(failure=str(fits))] * len(family.classifiers)] * len(splits)
        done[index].update(enumerate(fits, start))
        if len(done[index]) == len(plans[index].splits):
            by_split = [fits for _, fits in sorted(done.pop(index).items())]
            yield (
                index,
                [_outcome(plans[index], family, fits) for fits in zip(*by_split, strict=True)],
            )


def _fit(task: tuple[Family, list[Split]]) -> list[list[Fit]]:
    family, splits = task
    return family.fit(splits)


def _outcome(plan: Plan, family: Family, fits: Sequence[Fit]) -> Result | PipelineFailed:
    try:
        return plan.result(family.sample, fits)
    except PipelineFailed as failure:
        return failure
