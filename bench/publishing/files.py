"""The output folder and its tables."""

import json
from collections.abc import Collection, Iterable
from dataclasses import asdict
from datetime import datetime
from itertools import chain, count
from pathlib import Path

import pandas as pd

from bench.cache import replacing
from bench.config.recipe import Recipe
from bench.errors import UsageError
from bench.spreadsheets import write_csv
from bench.study import Search, Study
from bench_datasets.cohort import Finding
from bench_datasets.files import OUTPUT_MARK

_STUDY_FILES = "results.csv", "pairs.csv", "selected.csv", "findings.csv", "trials.csv"
_FIGURES = (
    "pipeline n_cases n_patients n_features n_selected auc auc_low auc_high auc_median auc_qn "
    "error_632plus shapiro_p could_be_best"
)
_PAIRS = "a b auc_difference difference_low difference_high p_bonferroni p_paired different"
"""The headers that readers can count on, even when every pipeline failed."""


def output_folder(recipe: Recipe, writes: Collection[str] = _STUDY_FILES) -> Path:
    """`out`, or a folder that no other command has. No file that it `writes` may be a source."""
    chosen, stamp = recipe.config["out"], f"{datetime.now():%Y-%m-%d_%H-%M-%S}"
    if chosen is None:
        names = chain([stamp], (f"{stamp}_{number}" for number in count(2)))
        return next(folder for name in names if _made(folder := Path("outputs", name)))
    _made(folder := Path(str(chosen)).expanduser())
    for cohort in recipe.settings("dataset", "test").values():
        source = Path(str(cohort.get("path"))).expanduser()
        if source.resolve() in {(folder / name).resolve() for name in writes}:
            raise UsageError(f"out={chosen} would overwrite {source}. Choose another folder.")
    return folder


def _made(folder: Path) -> bool:
    """False if the folder was there already."""
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        if folder.is_dir():
            return False
        raise UsageError(f"out: cannot make the folder {folder} ({error.strerror}).") from None
    (folder / OUTPUT_MARK).touch()
    return True


def results_table(study: Study) -> pd.DataFrame:
    """A row a pipeline: each comparison's ranking in turn, then those that failed."""
    runs = pd.DataFrame(
        {
            "pipeline": run.name,
            **run.options,
            "status": "ok" if run.result else "failed",
            "run_id": run.run_id,
            **(run.result.quality if run.result else {}),
            "failure": run.failure,
        }
        for run in study.runs
    )
    tables = [comparison.table for comparison in study.comparisons]
    figures = pd.concat(tables) if tables else pd.DataFrame(columns=_FIGURES.split())
    figures = figures.astype(dict.fromkeys(figures.select_dtypes("integer"), "Int64"))
    failed = [run.name for run in study.runs if not run.result]
    table = runs.set_index("pipeline").join(figures.set_index("pipeline"))
    table = table.loc[[*figures["pipeline"], *failed]].rename_axis("pipeline").reset_index()
    return table[[*table.columns.drop("failure"), "failure"]]


def write_tables(study: Study, out: Path) -> list[Path]:
    pairs = [comparison.pairs for comparison in study.comparisons]
    cohorts = {run.cohort.fingerprint: run.cohort for run in study.runs}.values()
    tables = {
        "results.csv": results_table(study),
        "pairs.csv": pd.concat(pairs) if pairs else pd.DataFrame(columns=_PAIRS.split()),
        "selected.csv": _selected(study),
        "findings.csv": findings_table(f for cohort in cohorts for f in cohort.findings),
    }
    if study.search:
        tables["trials.csv"] = study.search.trials
    for name, table in tables.items():
        write_csv(table, out / name)
    written = [out / name for name in tables]
    return [*written, _write_search(study, study.search, out)] if study.search else written


def findings_table(findings: Iterable[Finding]) -> pd.DataFrame:
    return pd.DataFrame(
        map(asdict, findings), columns=["kind", "case", "other_case", "detail", "fatal"]
    )


def _selected(study: Study) -> pd.DataFrame:
    rows = []
    for name, result in ((run.name, run.result) for run in study.runs if run.result):
        frequency = result.selection.frequency
        rank = {column: place for place, column in enumerate(result.selection.columns, 1)}
        for column in (-frequency).argsort(kind="stable"):
            if frequency[column] or column in rank:
                rows.append((name, result.features[column], frequency[column], rank.get(column)))
    table = pd.DataFrame(rows, columns=["pipeline", "feature", "frequency", "place_on_all_cases"])
    return table.astype({"place_on_all_cases": "Int64"})


def _write_search(study: Study, search: Search, out: Path) -> Path:
    winner = study.runs[0].result
    summary = {
        "best_params": search.best_params,
        "best_overrides": search.best_overrides,
        "search_auc": search.search_auc,
        "honest_auc": winner and winner.auc,
        "honest_auc_low": winner and winner.auc_low,
        "honest_auc_high": winner and winner.auc_high,
        "publish": "honest_auc: the search never saw its patients; search_auc is optimistic",
        "n_trials": len(search.trials),
        "n_failed": int(search.trials["auc"].isna().sum()),
        "n_patients_set_aside": search.n_set_aside,
        "looks_at_patients_set_aside": search.looks,
    }
    with replacing(out / "search.json") as draft:
        draft.write_text(json.dumps(summary, indent=2) + "\n", encoding="utf-8")
    return out / "search.json"
