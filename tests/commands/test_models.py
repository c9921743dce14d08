import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import skops.io
import yaml
from sklearn.metrics import roc_auc_score

from bench.config.catalogue import options

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format_1"
TABLE = "dataset=table", "dataset.path=table.csv"
NEW = "model=out/model", "dataset=table", "dataset.path=new.csv", "out=out"
IN_ANOTHER_PROCESS = """
import sys
from bench.__main__ import main
for out in sys.argv[1:]:
    new = "dataset=table", "dataset.path=new.csv"
    assert main(["predict", f"model={out}/model", *new, f"out={out}"]) == 0
"""


def predictions(out="out"):
    return pd.read_csv(f"{out}/predictions.csv", index_col="id")


@pytest.fixture
def new(write_table, tmp_path):
    write_table()
    table = write_table("new.csv", seed=1).rename_axis("id").reset_index()
    table.to_csv(tmp_path / "new.csv", index=False)
    return table


def test_every_method_scores_alike_in_another_process(run, new, monkeypatch):
    from bench.commands import fit

    selectors, classifiers = list(options("selector")), list(options("classifier"))
    pairs = [(selectors[i % len(selectors)], name, "none") for i, name in enumerate(classifiers)]
    assert {pair[0] for pair in pairs} == set(selectors)
    models, save = {}, fit.save_model

    def keeping(model, card, folder):
        models[folder.parent.name] = model
        save(model, card, folder)

    monkeypatch.setattr(fit, "save_model", keeping)
    for number, (selector, classifier, tuning) in enumerate([*pairs, ("ttest", "svm", "optuna")]):
        quick = (
            ["tuning.n_trials=1"]
            if tuning == "optuna"
            else ["classifier.n_estimators=10"] * (classifier == "forest")
        )
        run(
            "fit",
            *TABLE,
            f"selector={selector}",
            f"classifier={classifier}",
            f"tuning={tuning}",
            *quick,
            f"out=m{number}",
        )
    subprocess.run([sys.executable, "-c", IN_ANOTHER_PROCESS, *models], check=True)
    for out, model in models.items():
        expected = model.calibration.probability(model.scores(new[list(model.features)].to_numpy()))
        np.testing.assert_allclose(
            predictions(out)["probability"].sort_index(), expected, rtol=1e-12
        )
        assert roc_auc_score(new["label"], expected) > 0.7


def test_columns_are_matched_by_name_and_labels_are_optional(run, new):
    run("fit", *TABLE, "out=out")
    assert "not a medical device" in Path("out/model/README.md").read_text()
    assert "on the 160 new cases" in run("predict", *NEW)
    labelled = predictions()
    assert labelled["probability"].mean() == pytest.approx(0.5, abs=0.1)
    new[new.columns[::-1]].drop(columns="label").assign(spare=1.5).to_csv("new.csv", index=False)
    run("predict", *NEW, "threshold=sensitive")
    assert predictions()["probability"].equals(labelled["probability"])
    assert predictions()["prediction"].sum() > labelled["prediction"].sum()
    new[:1].assign(f5=np.nan).to_csv("new.csv", index=False)
    run("predict", *NEW)
    assert predictions()["probability"].notna().item()
    new.drop(columns="f1").to_csv("new.csv", index=False)
    assert "f1" in run("predict", *NEW, status=2)
    assert "160 of them trained the model" in run("predict", *NEW, "dataset.path=table.csv")


def test_a_category_that_the_new_cases_lack_is_zero(run, new):
    run("fit", *TABLE, "dataset.clinical=site", "selector=none", "out=out")
    run("predict", *NEW, "dataset.clinical=site")
    everyone = predictions()["probability"]
    new[new["site"] != "north"].to_csv("new.csv", index=False)
    run("predict", *NEW, "dataset.clinical=site")
    np.testing.assert_allclose(predictions()["probability"], everyone[predictions().index])


def test_new_images_are_scored(run, write_folder):
    write_folder(patients=40)
    run(
        "fit",
        "dataset=folder",
        "dataset.root=scans",
        "filter=clahe",
        "extractor=morphology",
        "out=out",
    )
    shutil.move(write_folder("more", seed=1) / "malignant", "unlabelled")
    run("predict", "model=out/model", "dataset=folder", "dataset.root=unlabelled", "out=out")
    assert len(predictions()) == len(list(Path("unlabelled").glob("*_mask.png")))
    assert predictions()["probability"].between(0, 1).all()


def test_labels_follow_the_models_positive_class(run, new):
    for name in ("table.csv", "new.csv"):
        table = pd.read_csv(name)
        table.assign(label=table["label"].map({0: "benign", 1: "malignant"})).to_csv(
            name, index=False
        )
    run("fit", *TABLE, "dataset.positive=benign", "protocol.repeats=5", "out=out")
    run("predict", *NEW)
    assert list(predictions()["label"]) == list(1 - new["label"])
    assert roc_auc_score(predictions()["label"], predictions()["probability"]) > 0.7


def test_pairs_are_not_scored_as_single_images(run):
    pairs = "dataset=phantom_pairs", "dataset.patients=4"
    assert "single images" in run("predict", f"model={FIXTURES}/model", *pairs, status=2)


def test_a_second_fit_keeps_the_first(run, new):
    for selector in ("pca", "ttest"):
        run("fit", *TABLE, f"selector={selector}", "out=out")
    assert "PCA" in Path("out/model_1/config.yaml").read_text()


class Foreign:
    pass


def cut_short(name):
    return lambda folder: (folder / name).write_bytes((folder / name).read_bytes()[:-40])


def edited(**changes):
    def change(folder):
        index = json.loads((folder / "model.json").read_text())
        (folder / "model.json").write_text(json.dumps(index | changes))

    return change


def naming(target):
    def change(folder):
        config = yaml.safe_load((folder / "config.yaml").read_text())
        (folder / "config.yaml").write_text(
            yaml.safe_dump(config | {"filter": {"_target_": target}})
        )

    return change


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (cut_short("model.json"), "cut short"),
        (cut_short("config.yaml"), "cut short"),
        (cut_short("pipeline.skops"), "cut short"),
        (lambda folder: (folder / "pipeline.skops").unlink(), "lacks pipeline.skops"),
        (edited(format=2), "newer format version 2"),
        (edited(paired=True), "model.json was changed"),
        (naming("planted.run"), "outside bench and scikit-learn: planted.run"),
        (naming("bench_methods.filters.clahe.np"), "outside bench"),
        (lambda folder: skops.io.dump(Foreign(), folder / "pipeline.skops"), "Foreign"),
    ],
)
def test_an_unsound_folder_is_refused(run, damage, message):
    Path("planted.py").write_text("open('imported', 'w').close()")
    damage(shutil.copytree(FIXTURES / "model", Path("model")))
    assert message in run("predict", "model=model", "dataset=phantom", status=2)
    assert not Path("imported").exists()


def test_a_model_of_format_1_gives_its_probabilities(run):
    run(
        "predict",
        f"model={FIXTURES}/model",
        "dataset=phantom",
        "dataset.seed=1",
        "dataset.patients=12",
        "out=out",
    )
    expected = pd.read_csv(FIXTURES / "predictions.csv", index_col="id")
    np.testing.assert_allclose(predictions()["probability"], expected["probability"], rtol=1e-4)
    assert predictions()["prediction"].equals(expected["prediction"])


def test_a_run_of_format_1_opens_whole():
    from bench.publishing.records import read_run

    stored = read_run("id", FIXTURES / "run")
    scores = pd.read_csv(FIXTURES / "run/scores.csv")
    expected = [
        roc_auc_score(part["label"], part["score"]) for _, part in scores.groupby("replicate")
    ]
    np.testing.assert_allclose(stored.result.aucs, expected)
    assert list(stored.result.cases.ids[stored.result.predictions.case]) == list(scores["id"])
    assert stored.options["selector"] == "mrmr"
    assert set(stored.result.cases.subgroups) == {"scanner"}
