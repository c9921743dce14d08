"""A study on the console."""

import shlex

import pandas as pd
from rich import box
from rich.table import Table

from bench.console import complain, say, say_table
from bench.statistics.comparison import Comparison
from bench.study import CohortSummary, Search, Study

_HEADINGS = {
    "auc_median": "median",
    "auc_qn": "Qn",
    "error_632plus": ".632+",
    "sensitivity": "sens",
    "specificity": "spec",
    "shapiro_p": "Shapiro p",
}


def show_cohort(cohort: CohortSummary) -> None:
    say(f"Cohort: {cohort.name}", "bold")
    say("\n".join(cohort.description))


def show_study(study: Study) -> None:
    cohorts = {run.name: run.cohort for run in study.runs}
    for comparison in study.comparisons:
        _show_comparison(
            comparison, cohorts[comparison.table["pipeline"].iloc[0]], not study.search
        )
        if len({cohorts[name].fingerprint for name in comparison.results}) > 1:
            say(
                "Their data differ, but ids and labels match: they are paired as the same patients."
            )
    if study.search:
        _show_search(study, study.search)
    for run in study.runs:
        if not run.result:
            complain(f"{run.name} failed: {run.failure}")


def _show_comparison(comparison: Comparison, cohort: CohortSummary, judge: bool) -> None:
    rows = comparison.table
    first, protocol = rows.iloc[0], next(iter(comparison.results.values())).protocol
    widths = " to ".join(map(str, sorted({rows["n_features"].min(), rows["n_features"].max()})))
    say(
        f"\n{cohort.name}{' (synthetic: says nothing about real patients)' * cohort.synthetic}: "
        f"{first.n_cases} cases, {first.n_patients} patients, {widths} features; {protocol}"
        f"{'; OPTIMISTIC' * protocol.optimistic}",
        "bold",
    )
    shown = [name for name in _HEADINGS if rows[name].notna().any()]
    table = Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
        padding=(0, 1, 0, 0),
    )
    for heading in (
        "pipeline",
        "AUC (95 % interval)",
        "k",
        *map(_HEADINGS.get, shown),
        "letters",
        "best?",
    ):
        table.add_column(str(heading), no_wrap=True)
    for row in rows.itertuples():
        table.add_row(
            row.pipeline,
            f"{row.auc:.3f} ({row.auc_low:.3f}-{row.auc_high:.3f})",
            f"{row.n_selected:g}",
            *(f"{getattr(row, name):.3f}" for name in shown),
            row.letters if isinstance(row.letters, str) else "",
            "" if pd.isna(row.could_be_best) else "could be" if row.could_be_best else "no",
        )
    say_table(table)
    if pd.notna(comparison.kruskal_p):
        p = "< 0.001" if comparison.kruskal_p < 0.001 else f"= {comparison.kruskal_p:.3f}"
        say(
            f"Kruskal-Wallis H = {comparison.kruskal_h:.1f}, p {p}. It "
            "and the letters describe the replicates; the verdict rests on the paired test."
        )
    for row in rows[(rows["n_failed"] > 0) | (rows["n_one_class"] > 0)].itertuples():
        failures = comparison.results[row.pipeline].failures
        why = f" ({failures[failures != ''][0]})" if row.n_failed else ""
        say(
            f"{row.pipeline}: not scored were {row.n_failed} replicates that failed{why} "
            f"and {row.n_one_class} that lacked a class."
        )
    if judge:
        say(comparison.verdict, "bold")


def _show_search(study: Study, search: Search) -> None:
    failed = search.trials["auc"].isna().sum()
    say(f"\nBest of {len(search.trials)} trials ({failed} failed):")
    say(f"  {shlex.join(search.best_overrides)}")
    say(
        f"Search AUC {search.search_auc:.3f}: the best of many is optimistic, so do not publish it."
    )
    if winner := study.runs[0].result:
        say(
            f"Honest AUC {winner.auc:.3f} ({winner.auc_low:.3f}-{winner.auc_high:.3f}) on "
            f"{search.n_set_aside} patients whom no trial saw: publish this one.",
            "bold",
        )
    if search.looks > 1:
        say(
            f"Patients set aside from this cohort have been looked at {search.looks} times. "
            "Say so when you publish."
        )
