"""Audit a cohort."""

from functools import partial

import numpy as np

from bench.audit import audit
from bench.audit.sheet import write_contact_sheet
from bench.audit.summary import describe
from bench.cohorts import read_cohort
from bench.commands.arguments import Arguments
from bench.config import building
from bench.config.composer import Composer
from bench.console import complain, say
from bench.measurement.stages import Stages
from bench.publishing.files import findings_table, output_folder
from bench.spreadsheets import write_csv
from bench_datasets.cohort import View
from bench_methods.arrays import Mask


def main(arguments: Arguments) -> int:
    recipe = Composer(arguments.config_dirs).single(arguments.overrides, "check")
    cohort, stages = read_cohort(recipe.config["dataset"]), building.stages(recipe.config)
    out, found = output_folder(recipe, ["findings.csv"]), audit(cohort)
    say(f"Cohort: {recipe.options['dataset']}{' (synthetic)' * cohort.synthetic}", "bold")
    say("\n".join(describe(cohort, found)))
    write_csv(findings_table(found.findings), out / "findings.csv")
    say(f"Findings: {out / 'findings.csv'}")
    if any(case.views for case in cohort.cases):
        drawn = stages and stages.segmenter and recipe.options["segmenter"] != "whole"
        sheet = write_contact_sheet(
            cohort, found, out, partial(_outline, stages) if stages and drawn else None
        )
        say(f"Contact sheet: {sheet} (it shows scans, so it is never logged)")
    if any(finding.fatal for finding in found.findings):
        complain("This cohort cannot be used until the problems above are mended.")
        return 1
    return 0


def _outline(stages: Stages, view: View) -> Mask:
    return np.asarray(stages.outlined(stages.filtered(view.load())).mask)
