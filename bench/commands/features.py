"""Export the feature table."""

import pandas as pd

from bench.commands.arguments import Arguments
from bench.config.composer import Composer
from bench.console import say
from bench.errors import UsageError
from bench.jobs import Planner
from bench.measurement.table import feature_table
from bench.publishing.files import output_folder
from bench.publishing.terminal import show_cohort
from bench.spreadsheets import write_csv


def main(arguments: Arguments) -> int:
    recipe = Composer(arguments.config_dirs).single(arguments.overrides, "features")
    planner = Planner()
    _, stages = planner.staged(recipe)
    audited = planner.audited(recipe).measurable([stages] if stages else [])
    path = output_folder(recipe, ["features.csv"]) / "features.csv"
    show_cohort(audited.summary)
    cases, table = audited.cohort.cases, feature_table(audited.cohort, stages)
    who = pd.DataFrame(
        [(case.id, case.patient, case.group, case.label) for case in cases],
        columns=["id", "patient", "group", "label"],
    ).astype({"label": "Int64"})
    if taken := sorted(set(who.columns).intersection(table.names)):
        raise UsageError(f"features.csv has a column '{taken[0]}' of its own. Rename that feature.")
    write_csv(who.join(pd.DataFrame(table.values[: len(cases)], columns=table.names)), path)
    positive = audited.cohort.classes[1]
    say(f"{len(cases)} cases and {len(table.names)} features; label 1 is {positive}: {path}")
    return 0
