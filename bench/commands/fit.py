"""Train one pipeline on the whole cohort."""

from dataclasses import replace

import numpy as np

from bench.commands.arguments import Arguments
from bench.computing import compute_here, outcomes
from bench.config.building import pipeline
from bench.config.catalogue import AXES
from bench.config.composer import Composer
from bench.config.names import pipeline_names
from bench.console import complain, say
from bench.errors import UsageError
from bench.evaluation.calibration import Calibration
from bench.evaluation.cases import Sample
from bench.evaluation.estimators import fitted
from bench.evaluation.protocols import KFold
from bench.evaluation.result import Result
from bench.external import in_millimetres
from bench.jobs import Job, Planner
from bench.measurement.table import feature_table
from bench.model.card import NOT_A_DEVICE, model_card
from bench.model.folder import save_model
from bench.model.model import Model, row_hash
from bench.provenance import versions
from bench.publishing.files import output_folder
from bench.publishing.records import Record, params
from bench.publishing.terminal import show_cohort
from bench.publishing.tracking import TrackingFailed, tracking
from bench.tuning import Tuned

_KEPT = {*AXES, "seed", "bilateral"} - {"protocol"}


def main(arguments: Arguments) -> int:
    # Leave-one-out suits any cohort that can be fitted at all; the folds are then cut to size.
    overrides = [text for text in arguments.overrides if not text.startswith("protocol")]
    recipe = Composer(arguments.config_dirs).single([*overrides, "protocol=loo"], "fit")
    [job] = Planner().jobs([recipe])
    protocol = KFold(folds=min(5, job.cohort.cases.fewest_groups), seed=recipe.config["seed"])
    job = replace(job, protocol=protocol, calibrate=False)
    folder = output_folder(recipe, []) / "model"
    show_cohort(job.cohort.summary)
    [folds] = outcomes([job], compute_here)
    if isinstance(folds, str):
        raise UsageError(f"The pipeline failed: {folds}")
    model = _trained(job, folds)
    save_model(model, model_card(model, job, folds, arguments.typed), folder)
    say(f"Cross-validated AUC {folds.auc:.3f} ({folds.auc_low:.3f}-{folds.auc_high:.3f}).")
    say(f"Model: {folder}\n{NOT_A_DEVICE}")
    record = Record(
        name=f"{job.cohort.name}: fit {pipeline_names([job.recipe])[0]}",
        params=params(model.config, {**job.recipe.options, "protocol": str(protocol)}),
        tags={"command": arguments.typed, "data_fingerprint": job.cohort.fingerprint},
        metrics={"auc": folds.auc, "auc_low": folds.auc_low, "auc_high": folds.auc_high},
        folder=folder,
        destination="model",
        cohort=job.cohort.summary,
    )
    try:
        with tracking() as tracker:
            tracker.log(record)
            say(tracker.directions())
    except TrackingFailed as error:
        complain(f"{error} The model is kept in {folder}; repeat the command to log it.")
        return 1
    return 0


def _trained(job: Job, folds: Result) -> Model:
    cases, table = job.cohort.cases, feature_table(job.cohort.cohort, job.stages)
    rows = Sample(cases, table.values, table.names).training_rows(np.arange(len(cases)))
    case = rows % len(cases)
    whole = pipeline(job.scaler, job.selector, job.classifier)
    whole = fitted(whole, table.values[rows], cases.y[case], cases.groups[case])
    return Model(
        config={key: value for key, value in job.recipe.config.items() if key in _KEPT},
        features=table.names,
        classes=job.cohort.cohort.classes,
        in_millimetres=in_millimetres(job.cohort.cohort),
        paired=len(job.cohort.cohort.cases[0].views) == 2,
        pipeline=whole[-1].best_estimator_ if isinstance(whole[-1], Tuned) else whole,
        calibration=Calibration.learn(folds.predictions.score, cases.y[folds.predictions.case]),
        trained_on=frozenset(map(row_hash, table.values[: len(cases)])),
        versions=versions(),
    )
