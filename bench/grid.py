"""From the recipes of a grid to a published study."""

from collections.abc import Mapping, Sequence

from omegaconf import DictConfig

from bench.computing import grouped, outcomes
from bench.config.launching import launcher
from bench.config.names import check_baseline, pipeline_names, swept_settings
from bench.config.recipe import Recipe
from bench.evaluation.result import Result
from bench.jobs import Job, Planner
from bench.provenance import versions
from bench.publishing.files import output_folder
from bench.publishing.publish import comparisons, publish
from bench.publishing.terminal import show_cohort
from bench.study import Run, Study


def compare_grid(command: str, recipes: Sequence[Recipe], hydra: DictConfig) -> int:
    jobs = Planner().jobs(recipes)
    names = dict(zip(jobs, pipeline_names([job.recipe for job in jobs]), strict=True))
    baseline = recipes[0].config["compare"]["baseline"]
    paired = grouped(jobs, lambda job: (job.cohort, job.protocol))
    check_baseline(baseline, [[names[job] for job in block] for block in paired])
    out = output_folder(recipes[0])
    for cohort in dict.fromkeys(job.cohort for job in jobs):
        show_cohort(cohort.summary)
    results = outcomes(jobs, launcher(hydra, out))
    swept = swept_settings([job.recipe for job in jobs])
    runs = [
        as_run(job, names[job], own, result)
        for job, own, result in zip(jobs, swept, results, strict=True)
    ]
    return publish(Study(command, runs, comparisons(runs, baseline)), out)


def as_run(job: Job, name: str, swept: Mapping[str, str], outcome: Result | str) -> Run:
    return Run(
        name=name,
        options={**job.recipe.options, **swept},
        config=job.recipe.config,
        cohort=job.cohort.summary,
        versions=versions(),
        result=None if isinstance(outcome, str) else outcome,
        failure=outcome if isinstance(outcome, str) else "",
    )
