"""Give each job its Result, computing only those that the cache lacks."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import TypeAlias

from bench.cache import Cache
from bench.console import progress
from bench.evaluation.cases import Sample
from bench.evaluation.engine import evaluate_families
from bench.evaluation.family import Family
from bench.evaluation.result import Result
from bench.evaluation.storage import load_result, save_result
from bench.jobs import Job
from bench.measurement.table import MeasurementFailed, feature_tables

Failures: TypeAlias = dict[str, str]
"""Why each job, known by its key, has no Result. Failures are not cached, so a repeat retries."""
Compute: TypeAlias = Callable[[Sequence[Job]], Failures]

_RESULTS = Cache("results")


def outcomes(jobs: Sequence[Job], compute: Compute) -> list[Result | str]:
    """Each job's Result, or the reason why it failed."""
    # What made a fit fail may have been mended since, so only flawless results are reused.
    found = ((job.key, _stored(job)) for job in jobs)
    stored = {key: result for key, result in found if result and not any(result.failures)}
    missing = list({job.key: job for job in jobs if job.key not in stored}.values())
    failures = compute(missing) if missing else {}
    lost = "its job did not finish, or cannot see the BENCH_CACHE folder"
    return [stored.get(job.key) or failures.get(job.key) or _stored(job) or lost for job in jobs]


def compute_here(jobs: Sequence[Job], *, quiet: bool = False) -> Failures:
    """Store each Result as soon as it is whole."""
    failures: Failures = {}
    families, members = [], []
    samples = _samples(jobs)
    for kin in grouped(jobs, lambda job: job.family_key):
        job = kin[0]
        if isinstance(sample := samples[job], MeasurementFailed):
            failures |= {job.key: str(sample) for job in kin}
            continue
        classifiers = [job.classifier for job in kin]
        families.append(
            Family(sample, job.protocol, classifiers, job.scaler, job.selector, job.choice_key)
        )
        members.append(kin)
    title = f"Evaluating {len(jobs)} pipeline{'s' * (len(jobs) > 1)}"
    watch = None if quiet else partial(progress, title=title)
    for index, results in evaluate_families(families, calibrate=jobs[0].calibrate, watch=watch):
        for job, result in zip(members[index], results, strict=True):
            if isinstance(result, Result):
                save_result(result, _RESULTS.path(job.key))
            else:
                failures[job.key] = str(result)
    return failures


def grouped(jobs: Iterable[Job], key: Callable[[Job], Hashable]) -> list[list[Job]]:
    groups = defaultdict(list)
    for job in jobs:
        groups[key(job)].append(job)
    return list(groups.values())


def _stored(job: Job) -> Result | None:
    return load_result(_RESULTS.path(job.key))


def _samples(jobs: Sequence[Job]) -> dict[Job, Sample | MeasurementFailed]:
    samples: dict[Job, Sample | MeasurementFailed] = {}
    for fellows in grouped(jobs, lambda job: job.cohort):
        cohort = fellows[0].cohort
        alike = grouped(fellows, lambda job: job.stages and job.stages.key)
        tables = feature_tables(cohort.cohort, [same[0].stages for same in alike])
        for same, table in zip(alike, tables, strict=True):
            sample = (
                table
                if isinstance(table, MeasurementFailed)
                else Sample(cohort.cases, table.values, table.names, table.quality)
            )
            samples |= dict.fromkeys(same, sample)
    return samples
