import tarfile

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from bench.cohorts import read_cohort
from bench.config.composer import Composer
from bench.errors import UsageError
from bench_datasets.breast_usg import breast_usg
from bench_datasets.busbra import busbra
from bench_datasets.busi import busi, busi_mass
from bench_datasets.cohort import DataError
from bench_datasets.mias import mias_calc, mias_calc_malignancy, mias_pairs
from bench_datasets.table import table


def configured(name, *overrides):
    recipe = Composer().single([f"dataset={name}", *overrides], "check")
    return read_cohort(recipe.config["dataset"])


def counts(cohort):
    assert not any(finding.fatal for finding in cohort.findings)
    cases = cohort.cases
    return len(cases), sum(case.label for case in cases), len({case.patient for case in cases})


@pytest.fixture(scope="module")
def mias(shared, tmp_path_factory):
    root = tmp_path_factory.mktemp("mias")
    with tarfile.open(shared / "data/mias/mias-141-260.tar.xz") as archive:
        archive.extractall(root, filter="data")
    return root


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("breast_usg", "case001_tumor.png"),
        ("busbra", "bus_data.csv"),
        *((name, "_mask.png") for name in ("busi", "busi_mass")),
        *((name, "Info.txt") for name in ("mias_calc", "mias_calc_malignancy", "mias_pairs")),
    ],
)
def test_a_missing_folder_says_where_to_get_the_data(tmp_path, name, layout):
    with pytest.raises(
        UsageError, match=rf"There is no folder .* Download .*{layout}.*dataset\.root"
    ):
        configured(name, f"data={tmp_path}")


def test_wdbc_with_choices_from_the_command_line():
    whole = configured("wdbc")
    assert (counts(whole), whole.columns.shape) == ((569, 212, 569), (569, 30))
    assert (whole.cases[0].label, whole.columns["mean radius"]["wdbc001"]) == (1, 17.99)
    part = configured("wdbc", "dataset.where={mean_radius:'<15'}", "dataset.subsample=50")
    assert (len(part.cases), part.columns["mean radius"].max() < 15) == (50, True)


def test_breast_usg(shared):
    cohort = breast_usg(shared / "data/breast_usg")
    assert (counts(cohort), cohort.columns) == ((252, 98, 252), None)
    first = cohort.cases[0].views[0].load()
    assert first.pixel_size == pytest.approx(0.078125)
    assert first.mask.mean() == pytest.approx(0.0749, abs=1e-4)
    birads = pd.Categorical([case.metadata["birads"] for case in cohort.cases]).codes
    assert roc_auc_score([c.label for c in cohort.cases], birads) == pytest.approx(0.930, abs=5e-4)


def test_busi(shared):
    lesions, masses = busi(shared / "data/busi"), busi_mass(shared / "data/busi")
    assert (counts(lesions), counts(masses)) == ((84, 28, 84), (133, 84, 133))
    assert sum(len(case.views[0].outlines) for case in lesions.cases) == 90
    assert masses.classes == ("normal", "mass")


def test_busbra_on_generated_images(shared, save, tmp_path, grey, lesion, told):
    listed = save("BUSBRA/bus_data.csv", (shared / "data/busbra/bus_data.csv").read_bytes())
    image, mask = save(".image.png", grey), save(".mask.png", lesion)
    for name, kind in (("Images", "bus"), ("Masks", "mask")):
        (listed.parent / name).mkdir()
        for id in pd.read_csv(listed)["ID"]:
            path = listed.parent / name / f"{id.replace('bus', kind)}.png"
            path.hardlink_to(image if kind == "bus" else mask)
    cohort = busbra(tmp_path)
    assert counts(cohort) == (1875, 607, 1064)
    assert cohort.cases[0].metadata["scanner"] == "GE Logiq 7 @10-14MHz"
    np.testing.assert_array_equal(cohort.cases[0].views[0].load().mask, lesion)
    (listed.parent / "Masks/mask_0001-r.png").unlink()
    assert told(busbra(tmp_path), fatal=True) == "bus_0001-r: mask_0001-r.png does not exist."


def test_mias_patches(mias):
    cohort = mias_calc(mias)
    assert counts(cohort) == (87, 25, 59)
    scans = [case.views[0].load() for case in cohort.cases]
    assert {(s.image.shape, s.mask, s.box, s.pixel_size) for s in scans} == {
        ((64, 64), None, None, 0.2)
    }
    assert min(each.image.min() for each in scans) > 0.15
    brightness = [each.image.mean() for each in scans]
    assert 0.4 < roc_auc_score([case.label for case in cohort.cases], brightness) < 0.6
    woman = {case.id[:6]: case.patient for case in cohort.cases}
    assert woman["mdb208"] != woman["mdb209"] == woman["mdb210"]
    assert cohort.cases == mias_calc(mias).cases != mias_calc(mias, seed=1).cases


def test_mias_clusters_count_rows_from_the_bottom(mias):
    cohort = mias_calc_malignancy(mias)
    assert counts(cohort) == (25, 12, 19)
    assert cohort.cases[0].views[0].window == (520 - 64, 647 - 64, 520 + 64, 647 + 64)
    with pytest.raises(DataError, match=r"dataset\.size"):
        mias_calc_malignancy(mias, size=0)


@pytest.mark.parametrize("read", [mias_calc, mias_calc_malignancy, mias_pairs])
def test_the_woman_whom_mias_lists_twice_is_one_group(mias, read):
    groups = {case.patient: case.group for case in read(mias).cases if case.group}
    assert groups.keys() == {"woman111", "woman113"}
    assert len(set(groups.values())) == 1


def test_mias_pairs(mias):
    cohort = mias_pairs(mias)
    assert counts(cohort) == (60, 27, 60)
    assert [view.name for view in cohort.cases[0].views] == ["mdb141.pgm", "mdb142.pgm"]


@pytest.mark.parametrize("name", ["Fusco2022", "ISPY1", "Petrillo2023", "Song2020", "WORC-Lipo"])
def test_radiomics_tables_agree_with_pandas(shared, name):
    path = shared / f"data/tables/{name}.csv.gz"
    expected = pd.read_csv(path, dtype={"ID": str}, index_col="ID")
    cohort = table(path, label="Target")
    assert {case.id: case.label for case in cohort.cases} == expected.pop("Target").to_dict()
    assert cohort.columns.equals(expected.loc[cohort.columns.index].rename(columns=str.strip))
