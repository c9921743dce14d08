"""Compare runs that MLflow holds."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.commands.arguments import Arguments
from bench.config.catalogue import AXES
from bench.config.composer import Composer
from bench.config.names import check_baseline, pipeline_names, swept_settings
from bench.config.recipe import Recipe
from bench.errors import UsageError
from bench.publishing.files import output_folder
from bench.publishing.publish import comparisons, publish
from bench.publishing.records import read_run
from bench.publishing.tracking import tracking
from bench.study import Run, Study


def main(arguments: Arguments) -> int:
    if not arguments.run_ids:
        raise UsageError(
            "compare needs run ids, such as those in the run_id column of results.csv."
        )
    for override in arguments.overrides:
        if override.partition("=")[0] not in ("out", "compare.baseline"):
            raise UsageError(f"compare takes only out= and compare.baseline=, not {override}.")
    recipe = Composer().single(arguments.overrides, "compare")
    with tracking() as tracker, TemporaryDirectory() as scratch:
        run_ids = dict.fromkeys(
            own for typed in arguments.run_ids for own in tracker.pipelines_of(typed)
        )
        runs = _renamed([read_run(i, tracker.download(i, Path(scratch, i))) for i in run_ids])
    if len(arguments.run_ids) > 1:  # One parent alone may hold several comparisons.
        _check_paired(runs)
    baseline = recipe.config["compare"]["baseline"]
    baseline = next((run.name for run in runs if run.run_id == baseline), baseline)
    check_baseline(baseline, [list(block.results) for block in comparisons(runs, None)])
    return publish(Study(arguments.typed, runs, comparisons(runs, baseline)), output_folder(recipe))


def _renamed(runs: list[Run]) -> list[Run]:
    """Names that were distinct in the runs' own studies need not be so here."""
    recipes = [
        Recipe(run.config, {k: v for k, v in run.options.items() if k in (*AXES, "test")})
        for run in runs
    ]
    return [
        replace(run, name=name, options={**recipe.options, **swept})
        for run, recipe, name, swept in zip(
            runs, recipes, pipeline_names(recipes), swept_settings(recipes), strict=True
        )
    ]


def _check_paired(runs: list[Run]) -> None:
    results = [(run.run_id, run.result) for run in runs if run.result]
    for (a, first), (b, second) in pairwise(results):
        if first.splits_fingerprint == second.splits_fingerprint:
            continue
        if first.protocol == second.protocol:
            cause = f"their cases or labels differ ({len(first.cases)} and {len(second.cases)})"
        else:
            cause = f"their splits differ ({first.protocol} and {second.protocol})"
        raise UsageError(f"Runs {a} and {b} cannot be paired: {cause}.")
