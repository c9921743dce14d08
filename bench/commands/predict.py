"""Score new cases with a fitted model."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from bench.cohorts import audited, read_cohort
from bench.commands.arguments import Arguments
from bench.config import building
from bench.config.composer import Composer
from bench.config.recipe import Recipe
from bench.console import say
from bench.errors import UsageError
from bench.external import in_millimetres, in_pixels, opposite
from bench.measurement.table import feature_table
from bench.model.card import NOT_A_DEVICE
from bench.model.folder import load_model
from bench.model.model import THRESHOLDS, Model, row_hash
from bench.provenance import versions
from bench.publishing.files import output_folder
from bench.publishing.terminal import show_cohort
from bench.spreadsheets import write_csv
from bench.statistics.auc import auc

_KEYS = ("model", "dataset", "data", "out", "threshold", "trust")


def main(arguments: Arguments) -> int:
    keys = {
        override.lstrip("+~").partition("=")[0].partition(".")[0]
        for override in arguments.overrides
    }
    if not {"model", "dataset"} <= keys:
        raise UsageError("predict needs model=DIR and dataset=...")
    if others := sorted(keys.difference(_KEYS)):
        raise UsageError(f"predict takes only {', '.join(_KEYS)}: the model fixes {others[0]}.")
    recipe = Composer(arguments.config_dirs).single(arguments.overrides, "predict")
    config = recipe.config
    if config["threshold"] not in THRESHOLDS:
        raise UsageError(f"threshold is balanced or sensitive, not '{config['threshold']}'.")
    trusted = config["trust"] if isinstance(config["trust"], list) else [config["trust"]]
    model = load_model(Path(str(config["model"])).expanduser(), trusted)
    if changed := [
        name for name, now in versions().items() if model.versions.get(name, now) != now
    ]:
        say(
            f"The model was fitted with other versions of {', '.join(changed)}: see its model.json."
        )
    table = _predictions(model, recipe)
    path = output_folder(recipe, ["predictions.csv"]) / "predictions.csv"
    write_csv(table, path)
    scored = table.dropna(subset="probability")
    called = f"{scored['prediction'].sum()} are called {model.classes[1]}"
    say(f"{len(scored)} of {len(table)} cases scored; {called}: {path}")
    if seen := scored["in_training"].sum():
        say(f"{seen} of them trained the model, so their scores flatter it.")
    new = scored[~scored["in_training"].astype(bool)].dropna(subset="label")
    if new["label"].nunique() == 2:
        area = auc(new["probability"].to_numpy(float), new["label"].to_numpy(np.intp))
        say(f"AUC {area:.3f} on the {len(new)} new cases that have a label.")
    say(NOT_A_DEVICE)
    return 0


def _predictions(model: Model, recipe: Recipe) -> pd.DataFrame:
    """A row for every case. One that lacks the outline that the model needs has no probability."""
    source = recipe.config["dataset"]
    source = {**source, "labelled": False} if "labelled" in source else source
    everyone = audited(recipe.options["dataset"], read_cohort(source))
    stages = None
    if everyone.has_images:
        stages = building.stages({**model.config, "augment": {"_target_": None}})
        if stages is None:
            raise UsageError("This model was fitted on a table, so it cannot score images.")
        if (len(everyone.cohort.cases[0].views) == 2) != model.paired:
            kind = "bilateral pairs" if model.paired else "single images"
            raise UsageError(f"This model was fitted on {kind}, and can score nothing else.")
    measurable = everyone.measurable([stages] if stages else [])
    show_cohort(measurable.summary)
    cohort = measurable.cohort
    if in_millimetres(cohort) and not model.in_millimetres:
        cohort = in_pixels(cohort)
    X = model.columns_of(feature_table(cohort, stages))
    scores = model.scores(X)
    called = scores >= model.threshold(recipe.config["threshold"])
    found = pd.DataFrame(
        {
            "id": [case.id for case in cohort.cases],
            "probability": model.calibration.probability(scores),
            "prediction": pd.array(called, dtype="Int64"),
            "predicted_class": np.array(model.classes)[called.astype(int)],
            "in_training": pd.array(
                [row_hash(row) in model.trained_on for row in X], dtype="boolean"
            ),
        }
    )
    # In an order that puts row 2 before row 10.
    cases = sorted(
        everyone.cohort.cases, key=lambda c: re.sub(r"\d+", lambda n: n[0].zfill(20), c.id)
    )
    labels = pd.DataFrame(
        {"id": [c.id for c in cases], "label": pd.array([c.label for c in cases], dtype="Int64")}
    )
    if opposite(everyone.cohort.classes, model.classes):
        labels["label"] = 1 - labels["label"]
    return found.merge(labels, on="id", how="right")
