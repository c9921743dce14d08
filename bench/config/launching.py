"""Compute here, or hand each family of jobs to a Hydra launcher such as submitit's."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from hydra._internal.callbacks import Callbacks
from hydra.core.plugins import Plugins
from hydra.types import HydraContext
from omegaconf import DictConfig, open_dict

from bench.cache import cache_folder
from bench.computing import Compute, Failures, compute_here, grouped
from bench.config.overrides import config_loader, quoted
from bench.console import complain, say
from bench.errors import reason
from bench.jobs import Job


def context() -> HydraContext:
    return HydraContext(config_loader=config_loader(), callbacks=Callbacks())


def launcher(config: DictConfig, out: Path, *, quiet: bool = False) -> Compute:
    if config.hydra.runtime.choices["hydra/launcher"] == "basic":
        return partial(compute_here, quiet=quiet)
    with open_dict(config):
        config.hydra.sweep.dir = str(out.absolute() / "jobs")
        config.hydra.overrides.hydra += [
            f"hydra.sweep.dir={quoted(config.hydra.sweep.dir)}",
            "hydra.output_subdir=null",
        ]
    return partial(_launch, context(), config)


def _launch(hydra: HydraContext, config: DictConfig, jobs: Sequence[Job]) -> Failures:
    families = grouped(jobs, lambda job: job.family_key)
    # A launcher may start every job at once, so each keeps to the cores that it asked for.
    environment = {
        "BENCH_CACHE": str(cache_folder()),
        "BENCH_CORES": str(config.hydra.launcher.get("cpus_per_task") or 1),
    }
    task = partial(_work, families, environment)
    say(f"Jobs to launch: {len(families)}. Their logs are in {config.hydra.sweep.dir}.")
    plugin = Plugins.instance().instantiate_launcher(hydra, task, config)
    try:
        returns = plugin.launch([[f"+family={index}"] for index in range(len(families))], 0)
        return {key: why for job in returns for key, why in job.return_value.items()}
    except Exception as error:  # Whatever the other jobs stored still counts.
        complain(f"A job did not finish: {reason(error)[:500]}")
        return {}


def _work(families: list[list[Job]], environment: dict[str, str], config: DictConfig) -> Failures:
    os.environ.update(environment)
    jobs = families[config.family]
    if any(replace(job).key != job.key for job in jobs):
        return {job.key: "the code or a library changed after it was launched" for job in jobs}
    return compute_here(jobs)
