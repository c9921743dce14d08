import shutil

import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import roc_auc_score

TABLES = "dataset=table", "dataset.path=a.csv", "dataset@test=table", "test.path=b.csv"
FOLDERS = "dataset=folder", "dataset.root=a", "dataset@test=folder", "test.root=b"
EXTERNAL = "protocol=external", "out=out"


def test_one_cohort_trains_and_the_other_tests(run, results, write_table):
    a, b = write_table("a.csv"), write_table("b.csv", seed=1)
    b[b.columns[::-1]].to_csv("b.csv", index=False)
    run(*TABLES, *EXTERNAL, "selector=none,pca", "classifier.shrinkage=0")
    model = LinearDiscriminantAnalysis().fit(a.filter(regex="^f"), a["label"])
    expected = roc_auc_score(b["label"], model.decision_function(b.filter(regex="^f")))
    assert results().loc["none+flda", "auc"] == pytest.approx(expected, abs=1e-3)
    assert pd.read_csv("out/pairs.csv")["p_paired"].notna().all()


def test_a_row_in_both_cohorts_is_an_error(run, write_table):
    a, b = write_table("a.csv"), write_table("b.csv", seed=1)
    pd.concat([b, a[:1]]).to_csv("b.csv", index=False)
    assert "hold the same case" in run(*TABLES, *EXTERNAL, status=2)


@pytest.mark.parametrize("column", ["patient", "group"])
def test_two_parts_of_one_file_must_not_share_a_patient(run, write_table, column):
    table = write_table("a.csv").assign(id=range(160))
    table["group"] = table["patient"]
    parts = *TABLES, "test.path=./a.csv", "dataset.where={site:north}", "test.where={site:south}"
    table.to_csv("a.csv", index=False)
    run(*parts, *EXTERNAL)
    table.loc[table["patient"] == "p0-1", column] = "p0-0"
    table.to_csv("a.csv", index=False)
    assert "share patients: p0-0" in run(*parts, *EXTERNAL, status=2)


def test_an_image_in_both_cohorts_is_named(run, write_folder):
    image = next(write_folder("a").glob("benign/*[0-9].png"))
    write_folder("b", seed=1)
    run(*FOLDERS, *EXTERNAL)
    for suffix in (".png", "_mask.png"):
        shutil.copy(image.with_name(image.stem + suffix), f"b/benign/again{suffix}")
    printed = run(*FOLDERS, *EXTERNAL, status=2)
    assert image.stem in printed
    assert "again" in printed


def test_each_site_is_left_out_in_turn(run, results, write_table):
    write_table()
    run("dataset=table", "dataset.path=table.csv", "protocol=site", "out=out")
    assert results()["n_replicates"].item() == 3
    assert "no such metadata" in run("dataset=wdbc", "protocol=site", status=2)
