"""What is kept of a run or a study, and how a run is read back."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from bench.config.recipe import flattened
from bench.errors import UsageError
from bench.evaluation.result import Result
from bench.evaluation.storage import load_result, save_result
from bench.report.tracked import run_plots, study_plots
from bench.spreadsheets import write_csv
from bench.study import CohortSummary, Run, Search, Study
from bench_datasets.cohort import Finding

_TAGGED_FIGURES = ("letters", "could_be_best", "optimistic")


@dataclass(frozen=True)
class Record:
    """One MLflow run."""

    name: str
    params: Mapping[str, object] = field(default_factory=dict)
    tags: Mapping[str, object] = field(default_factory=dict)
    metrics: Mapping[str, float] = field(default_factory=dict)
    series: Mapping[str, list[float]] = field(default_factory=dict)
    folder: Path | None = None
    """Its files are the run's artifacts."""
    destination: str | None = None
    """The folder among the artifacts that they go to."""
    failed: bool = False
    cohort: CohortSummary | None = None


def run_record(run: Run, figures: Mapping[str, object], folder: Path) -> Record:
    """`figures` is the run's row of its comparison's table."""
    folder.mkdir()
    (folder / "config.yaml").write_text(yaml.safe_dump(run.config, sort_keys=False), "utf-8")
    facts = {
        "name": run.name,
        "options": run.options,
        "cohort": asdict(run.cohort),
        "versions": run.versions,
        "failure": run.failure,
    }
    (folder / "run.json").write_text(json.dumps(facts, indent=1), "utf-8")
    tags = {
        "data_fingerprint": run.cohort.fingerprint,
        "synthetic": run.cohort.synthetic,
        **{f"version.{name}": version for name, version in run.versions.items()},
        **{name: figures[name] for name in _TAGGED_FIGURES if pd.notna(figures.get(name))},
    }
    record = Record(
        run.name, params(run.config, run.options), tags, folder=folder, cohort=run.cohort
    )
    if (result := run.result) is None:
        return replace(record, tags=tags | {"failure": run.failure}, failed=True)
    _write_result(result, folder)
    _write_plots(run_plots(run), folder)
    numbers = {
        k: v for k, v in figures.items() if isinstance(v, int | float) and k not in _TAGGED_FIGURES
    }
    return replace(
        record,
        name=run.name + " (optimistic)" * result.protocol.optimistic,
        metrics=numbers | dict(result.quality),
        series={"replicate_auc": result.aucs.tolist()},
    )


def params(config: Mapping[str, Any], options: Mapping[str, str]) -> dict[str, object]:
    settings = {k: v for k, v in flattened(config) if v is not None and ".search_space." not in k}
    return settings | dict(options)


def read_run(run_id: str, folder: Path) -> Run:
    """The run that `run_record` wrote into `folder`."""
    if not (folder / "run.json").is_file():
        raise UsageError(f"Run {run_id} holds no pipeline that bench evaluated.")
    facts = json.loads((folder / "run.json").read_text("utf-8"))
    cohort = facts.pop("cohort")
    cohort |= {
        "classes": tuple(cohort["classes"]),
        "findings": [Finding(**f) for f in cohort["findings"]],
    }
    if (result := load_result(folder / "result.npz")) is None and not facts["failure"]:
        raise UsageError(f"Run {run_id}: result.npz is missing or damaged.")
    config = yaml.safe_load((folder / "config.yaml").read_text("utf-8"))
    return Run(**facts, config=config, cohort=CohortSummary(**cohort), result=result, run_id=run_id)


def trial_records(search: Search) -> Iterator[Record]:
    for trial in search.trials.to_dict("records"):
        number, auc = trial.pop("number"), trial.pop("auc")
        params = {key: value for key, value in trial.items() if np.any(pd.notna(value))}
        tags = {"trial": number, "optimistic": True}
        yield Record(f"trial {number}", params, tags, {"auc": auc}, failed=bool(np.isnan(auc)))


def study_record(study: Study, folder: Path) -> Record:
    folder.mkdir()
    _write_plots(study_plots(study), folder)
    shared = {
        k: v
        for k, v in study.runs[0].options.items()
        if all(r.options.get(k) == v for r in study.runs)
    }
    metrics: dict[str, float] = {
        "n_pipelines": len(study.runs),
        "n_failed": sum(not r.result for r in study.runs),
    }
    tags: dict[str, object] = {"command": study.command}
    for number, comparison in enumerate(study.comparisons, 1):
        suffix, leader = f"_{number}" * (number > 1), comparison.table.iloc[0]
        figures = {
            "best_auc": leader.auc,
            "kruskal_h": comparison.kruskal_h,
            "kruskal_p": comparison.kruskal_p,
        }
        metrics |= {name + suffix: value for name, value in figures.items()}
        tags |= {f"leader{suffix}": leader.pipeline, f"verdict{suffix}": comparison.verdict}
    if study.search and (winner := study.runs[0].result):
        metrics |= {"search_auc": study.search.search_auc, "honest_auc": winner.auc}
    return Record(
        _study_name(study),
        shared,
        tags,
        metrics,
        folder=folder,
        failed=not study.comparisons,
        cohort=study.runs[0].cohort if "dataset" in shared else None,
    )


def _study_name(study: Study) -> str:
    cohorts = ", ".join(dict.fromkeys(run.cohort.name for run in study.runs))
    if study.search:
        return f"{cohorts}: search, {len(study.search.trials)} trials"
    names = [run.name for run in study.runs]
    return f"{cohorts}: {' vs '.join(names) if len(names) <= 3 else f'{len(names)} pipelines'}"


def _write_result(result: Result, folder: Path) -> None:
    save_result(result, folder / "result.npz")
    cases, tested = result.cases, result.predictions
    scores = {
        "replicate": tested.split,
        "id": cases.ids[tested.case],
        "label": cases.y[tested.case],
        "score": tested.score,
    }
    write_csv(pd.DataFrame(scores), folder / "scores.csv")
    write_csv(
        pd.DataFrame({"auc": result.aucs}).reset_index(names="replicate"), folder / "replicates.csv"
    )
    if (frequency := result.selection.frequency).size:
        table = pd.DataFrame({"feature": result.features, "frequency": frequency})
        write_csv(
            table.sort_values("frequency", ascending=False, kind="stable"), folder / "selection.csv"
        )


def _write_plots(plots: Mapping[str, bytes], folder: Path) -> None:
    for name, png in plots.items():
        (folder / name).write_bytes(png)
