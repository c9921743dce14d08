import json
from pathlib import Path

import optuna
import pandas as pd
import pytest
from mlflow import MlflowClient
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution

from bench.evaluation.family import Family
from bench.search.objective import Trials
from hydra_plugins.bench_sweepers.spaces import distribution, parse

SEARCH = "-m", "hydra/sweeper=optuna", "hydra.sweeper.n_trials=4"
SVM = "selector=mrmr,pca", "classifier=svm", "classifier.C=tag(log,interval(0.01,100))"


def summary():
    return json.loads(Path("out/search.json").read_text())


def trials():
    return pd.read_csv("out/trials.csv")


@pytest.mark.parametrize(
    ("sweep", "expected"),
    [
        ("a,1,null,[b,c]", CategoricalDistribution(["a", 1, None, "[b,c]"])),
        ("range(1,9,2)", IntDistribution(1, 9, step=2)),
        ("range(0.0,1.0,0.25)", FloatDistribution(0, 1, step=0.25)),
        ("interval(0,1)", FloatDistribution(0, 1)),
        ("tag(log,int(interval(1,50)))", IntDistribution(1, 50, log=True)),
    ],
)
def test_the_official_syntax(sweep, expected):
    assert distribution(parse(f"key={sweep}")) == expected


def test_no_trial_meets_a_patient_set_aside(run, results, on_table, fits, store, monkeypatch):
    met, fit = [], Family.fit

    def recording(self, splits):
        patients = self.sample.cases.patients
        met.extend((set(patients[split.train]), set(patients[split.test])) for split in splits)
        return fit(self, splits)

    monkeypatch.setattr(Family, "fit", recording)
    printed = run(*on_table, *SEARCH, *SVM)
    [stored] = optuna.get_all_study_summaries("sqlite:///optuna.db")
    aside = set(stored.user_attrs["set_aside"]["patients"])
    assert len(aside) == 20
    assert [test for train, test in met if aside & (train | test)] == [aside]

    found = summary()
    assert found["n_trials"] == stored.n_trials == 4
    assert found["search_auc"] == pytest.approx(trials()["auc"].max())
    assert found["honest_auc_low"] < found["honest_auc"] < found["honest_auc_high"]
    assert found["best_params"] == stored.best_trial.params
    assert f"classifier.C={found['best_params']['classifier.C']}" in printed
    assert "publish this one" in printed

    client = MlflowClient(store)
    parent = client.get_run(results()["run_id"].item()).data.tags["mlflow.parentRunId"]
    assert len(client.search_runs(["1"], f"tags.mlflow.parentRunId = '{parent}'")) == 5
    assert len([a for a in client.list_artifacts(parent) if a.path.endswith(".png")]) >= 2
    run(*found["best_overrides"])


def test_an_interrupted_study_ends_as_an_undisturbed_one(run, on_table, monkeypatch):
    arguments = *on_table, *SEARCH, *SVM, "hydra.sweeper.n_trials=13"
    run(*arguments)
    undisturbed = trials(), summary()
    assert undisturbed[0]["classifier.C"].nunique() == 13
    Path("optuna.db").unlink()
    evaluate = Trials.__call__

    def interrupted(self, batch):
        if 11 in batch:
            raise KeyboardInterrupt
        return evaluate(self, batch)

    with monkeypatch.context() as patch:
        patch.setattr(Trials, "__call__", interrupted)
        run(*arguments, status=130)
    assert "holds 11 trials" in run(*arguments)
    assert trials().equals(undisturbed[0])
    assert summary() == undisturbed[1]


def test_a_named_study_goes_on_with_the_same_patients_aside(run, on_table, write_table):
    def aside():
        return optuna.load_study(study_name="mine", storage="sqlite:///optuna.db").user_attrs[
            "set_aside"
        ]

    arguments = *on_table, *SEARCH, *SVM, "hydra.sweeper.study_name=mine"
    run(*arguments)
    before = aside()
    assert "looked at 2 times" in run(*arguments, "seed=5")
    assert (summary()["n_trials"], summary()["looks_at_patients_set_aside"]) == (8, 2)
    assert aside() == before
    write_table(seed=1)
    assert "other data" in run(*arguments, status=2)


def test_each_method_brings_its_space_and_fixed_keys_stay(run, on_table):
    run(
        *on_table,
        *SEARCH,
        "selector=ttest",
        "classifier=svm,knn",
        "classifier.kernel=rbf",
        "hydra.sweeper.n_trials=6",
    )
    table = trials()
    assert table["selector.k"].notna().all()
    assert (table["classifier.C"].notna() == (table["classifier"] == "svm")).all()
    assert "classifier.kernel" not in table


def test_image_stages_are_searched_and_failed_trials_pass(run):
    levels = "extractor.basic.levels=choice(-1,16)"
    run(
        *SEARCH,
        "dataset.patients=50",
        "protocol.repeats=5",
        "extractor=basic",
        levels,
        "hydra.sweeper.n_trials=6",
        "out=out",
    )
    table = trials()
    assert set(table["extractor.basic.levels"]) == {-1, 16}
    assert (table["auc"].isna() == (table["extractor.basic.levels"] == -1)).all()


def test_pipelines_are_tuned_inside_the_training_part(run, results, on_table):
    run(
        *on_table,
        "selector=none",
        "classifier=svm",
        "classifier.gamma=scale",
        "tuning=none,optuna",
        "tuning.n_trials=3",
        "protocol.repeats=4",
    )
    assert sorted(results().index) == ["none+svm", "none+svm+optuna"]
    assert results()["auc"].nunique() == 2
