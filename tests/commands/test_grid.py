import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from mlflow import MlflowClient
from PIL import Image

from bench.config.catalogue import AXES, options
from bench.config.composer import Composer
from bench.jobs import Planner
from bench.measurement.table import feature_table

SMALL = "dataset.patients=30", "protocol.repeats=10", "out=out"


def test_the_main_job(command, results, tmp_path):
    printed = command("-m", "selector=mrmr,pca", "out=out")
    assert "synthetic" in printed
    assert "`mlflow ui`" in printed
    assert "/#/experiments/1/runs?workflowType=machine_learning" in printed
    table = results()
    assert table["auc"].between(0.85, 0.95).all()
    assert (table["n_features"] == 524).all()
    assert (table["n_cases"] > table["n_patients"]).all()
    assert f"{table.index[0]} leads" in printed

    client = MlflowClient(f"sqlite:///{tmp_path}/mlflow.db")
    runs = {run.info.run_name: run for run in client.search_runs(["1"])}
    parent = runs.pop("phantom: mrmr+flda vs pca+flda")
    assert {"results.csv", "pairs.csv", "report.html"} <= artifacts(client, parent)
    assert sorted(runs) == ["mrmr+flda", "pca+flda"]
    for name, run in runs.items():
        assert run.info.run_id == table.loc[name, "run_id"]
        assert run.data.tags["mlflow.parentRunId"] == parent.info.run_id
        assert run.data.params["seed"] == "0"
        assert run.data.tags["version.numpy"] == np.__version__
        assert run.data.metrics["auc"] == pytest.approx(table.loc[name, "auc"])
        aucs = [m.value for m in client.get_metric_history(run.info.run_id, "replicate_auc")]
        assert (len(aucs), np.mean(aucs)) == (200, pytest.approx(run.data.metrics["auc"]))
        assert {"config.yaml", "scores.csv", "roc.png", "error_curve.png"} <= artifacts(client, run)
    assert "selection.csv" in artifacts(client, runs["mrmr+flda"])


def artifacts(client, run):
    return {artifact.path for artifact in client.list_artifacts(run.info.run_id)}


def test_help_lists_every_option(run):
    printed = run("--help")
    for name in (name for axis in (*AXES, "experiment") for name in options(axis)):
        assert re.search(rf"^  {name}( \(default\))? +\w", printed, re.MULTILINE), name


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["selector=mrmrr"], "Did you mean 'mrmr'?"),
        (["selector=pca,tttest"], "Did you mean 'ttest'?"),
        (["selecter=pca"], "Did you mean 'selector'?"),
        (["protocol.repeat=5"], "Did you mean 'protocol.repeats'?"),
        (["+classifier.shrinkag=1"], "Did you mean 'shrinkage'?"),
        (["hydra/sweeper=optuna", "hydra.sweeper.n_trial=1"], "'hydra.sweeper.n_trials'?"),
        (["chekc"], "Did you mean 'check'?"),
        (["protocol.repeats=many"], "protocol.repeats must be a whole number"),
        (["seed=abc"], "seed must be a whole number"),
        (["dataset=table"], "Give dataset.path"),
        (["dataset=table", "dataset.path=año (1).csv"], "año (1).csv"),
        (["dataset=wdbc", "compare.baseline=pca"], "no pipeline 'pca'"),
        (["dataset=wdbc", "protocol=external"], "dataset@test"),
        (["dataset.patients=8"], "patients in each class"),
        (["dataset=phantom_mass", "dataset.patients=30", "segmenter=given"], "give the label away"),
        (["selector.k=interval(1,5)"], "hydra/sweeper=optuna"),
        (["fit", "selector=pca,mrmr"], "fit takes one pipeline"),
        (["compare", "0" * 32], "holds no run"),
    ],
)
def test_a_mistake_is_one_line(run, fits, arguments, message):
    printed = run(*arguments, status=2)
    assert message in printed
    assert len([line for line in printed.splitlines() if "%" not in line]) == 1
    assert not fits


def test_a_failing_pipeline_does_not_stop_the_others(run, results, on_table, store):
    printed = run(*on_table, "classifier=flda,svm", "classifier.C=-1,1", status=1)
    table = results()
    assert table["status"].to_dict() == {
        "mrmr+flda": "ok",
        "mrmr+svm(C=1)": "ok",
        "mrmr+svm(C=-1)": "failed",
    }
    assert "'C' parameter" in table.loc["mrmr+svm(C=-1)", "failure"]
    assert "mrmr+svm(C=-1) failed" in printed
    assert len(pd.read_csv("out/pairs.csv")) == 1
    assert MlflowClient(store).get_run(table["run_id"].iloc[-1]).info.status == "FAILED"


def test_a_grid_in_which_all_fail_says_why(run, results):
    printed = run(*SMALL, "extractor=basic", "extractor.basic.features=5", status=1)
    assert "features" in results()["failure"].item()
    assert "failed" in printed


def test_a_baseline_is_compared_with_alone(run, on_table):
    run(*on_table, "selector=mrmr,pca,ttest,none", "compare.baseline=none")
    pairs = pd.read_csv("out/pairs.csv")
    assert len(pairs) == 3
    assert ((pairs["a"] == "none+flda") | (pairs["b"] == "none+flda")).all()


def test_the_order_of_rows_changes_nothing(run, results, on_table, fits):
    run(*on_table, "classifier=flda,ann")
    header, *rows = Path("table.csv").read_text().splitlines()
    Path("table.csv").write_text("\n".join([header, *np.random.default_rng(0).permutation(rows)]))
    shutil.rmtree("cache")
    run(*on_table, "classifier=flda,ann", "out=shuffled")
    assert results()["auc"].to_dict() == results("shuffled")["auc"].to_dict()


def test_awkward_columns_give_a_sound_result(run, results, write_table, on_table):
    table = write_table(patients=30, columns=100, signal=2.5)
    table = table.assign(
        constant=7.0, twin=table["f0"], tiny=1e-200 * table["f1"], huge=1e200 * table["f2"]
    )
    table.loc[::7, "f0"] = np.nan
    table.to_csv("table.csv", index=False)
    run(*on_table, "selector=mrmr,pca,ttest,none", "classifier=flda,svm,knn", "selector.k=auto,500")
    assert (results()["n_failed"] == 0).all()
    assert results()["auc"].min() > 0.75


def test_exported_features_give_the_same_auc(run, results):
    run(*SMALL)
    run("features", "dataset.patients=30", "out=out")
    run("dataset=table", "dataset.path=out/features.csv", "protocol.repeats=10", "out=again")
    columns = ["auc", "n_cases", "n_patients", "n_features"]
    pd.testing.assert_frame_equal(results()[columns], results("again")[columns], check_exact=True)


def test_a_filter_and_a_segmenter_are_measured(run, results):
    run(*SMALL, "filter=none,clahe", "segmenter=watershed", "extractor=[basic,morphology]")
    table = results().set_index("filter")
    assert (table["n_features"] == 30).all()
    assert table["dice"].between(0.7, 1).all()
    assert 0 < table.loc["clahe", "ssim"] < 1
    assert np.isnan(table.loc["none", "psnr"])


def test_swapping_a_pairs_sides_changes_nothing():
    [job] = Planner().jobs(
        Composer().grid(["dataset=phantom_pairs", "dataset.patients=16", "protocol=loo"])
    )
    cohort = job.cohort.cohort
    swapped = replace(cohort, cases=tuple(replace(c, views=c.views[::-1]) for c in cohort.cases))
    values = feature_table(cohort, job.stages).values
    assert values.any()
    np.testing.assert_array_equal(values, feature_table(swapped, job.stages).values)


def test_a_case_with_an_empty_mask_is_left_out_and_named(run, results, write_folder):
    mask = next(write_folder().glob("benign/*_mask.png"))
    Image.new("L", Image.open(mask).size).save(mask)
    printed = run("dataset=folder", "dataset.root=scans", "protocol.repeats=5", "out=out")
    assert "Left out for lack of an outline (1)" in printed
    assert results()["n_cases"].item() == 23


def test_sources_are_neither_overwritten_nor_joined_by_outputs(
    run, write_folder, write_table, monkeypatch
):
    write_table("results.csv")
    assert "would overwrite" in run("dataset=table", "dataset.path=results.csv", "out=.", status=2)
    monkeypatch.chdir(write_folder())
    for more in ([], ["out=."], []):
        assert "24 cases" in run("check", "dataset=folder", "dataset.root=.", *more)


def test_check_lists_every_problem(run, write_folder):
    first, second, third = sorted(write_folder().glob("benign/*[0-9].png"))[:3]
    for suffix in (".png", "_mask.png"):
        shutil.copy(first.with_name(first.stem + suffix), f"scans/malignant/copy{suffix}")
    assert "labels disagree" in run("check", "dataset=folder", "dataset.root=scans", "out=out")
    assert "duplicate" in set(pd.read_csv("out/findings.csv")["kind"])
    second.write_bytes(second.read_bytes()[:200])
    Image.new("L", (5, 5), 255).save(third.with_name(f"{third.stem}_mask.png"))
    for command, status in (("check", 1), ("features", 2)):
        printed = run(command, "dataset=folder", "dataset.root=scans", status=status)
        assert second.name in printed
        assert third.name in printed


def test_stored_runs_are_compared(run, results, on_table, store):
    run(*on_table, "selector=mrmr,pca")
    together = pd.read_csv("out/pairs.csv")
    ids = []
    for override in ("selector=mrmr", "selector=pca", "seed=1"):
        run(*on_table, override)
        ids.append(results()["run_id"].item())
    run("compare", *ids[:2], "out=later")
    pd.testing.assert_frame_equal(pd.read_csv("later/pairs.csv"), together)
    assert set(results("later")["run_id"]) == set(ids[:2])
    run(*on_table, "selector=mrmr,pca", "seed=0,1")
    child = MlflowClient(store).get_run(results()["run_id"].iloc[0])
    run("compare", child.data.tags["mlflow.parentRunId"], "out=later")
    assert len(pd.read_csv("later/pairs.csv")) == 2
    assert "splits differ" in run("compare", ids[0], ids[2], status=2)
    run(*on_table, "dataset.subsample=40")
    assert "cases or labels differ" in run("compare", ids[0], results()["run_id"].item(), status=2)


@pytest.mark.parametrize(
    ("preset", "pipelines", "smaller"),
    [
        ("thesis", 24, ["dataset.patients=24", "protocol.repeats=5"]),
        ("bilateral", 6, ["dataset.patients=14"]),
        ("microcalcification", 4, ["dataset.patients=40", "protocol.repeats=1"]),
        ("mass", 15, ["dataset.patients=16", "protocol.repeats=5"]),
        ("immune", 5, ["dataset.patients=24", "protocol.repeats=5"]),
    ],
)
def test_a_preset_runs(run, results, preset, pipelines, smaller):
    printed = run(f"+experiment={preset}", *smaller, "out=out")
    table = results()
    assert list(table["status"]) == ["ok"] * pipelines
    assert ("OPTIMISTIC" in printed) == (preset == "thesis")
    assert (table["could_be_best"].isna() == (table["protocol"] == "thesis")).all()
