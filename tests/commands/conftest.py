import numpy as np
import pandas as pd
import pytest
from PIL import Image

from bench.evaluation.family import Family


@pytest.fixture
def write_table(tmp_path):
    """A CSV file of 80 patients with two rows each, whose first three columns carry the signal."""

    def write(name="table.csv", seed=0, patients=80, signal=1.0, columns=12):
        rng = np.random.default_rng(seed)
        patient = np.repeat(np.arange(patients), 2)
        X = rng.normal(size=(patients, columns))[patient] + rng.normal(
            0, 0.3, (len(patient), columns)
        )
        X[:, :3] += signal * (patient % 2)[:, None]
        table = pd.DataFrame(X).add_prefix("f")
        table = table.assign(
            patient=[f"p{seed}-{number}" for number in patient],
            label=patient % 2,
            site=np.array(["north", "south", "east"])[patient % 3],
        )
        table.to_csv(tmp_path / name, index=False)
        return table

    return write


@pytest.fixture
def on_table(write_table):
    write_table()
    return "dataset=table", "dataset.path=table.csv", "protocol.repeats=10", "out=out"


@pytest.fixture
def write_folder(tmp_path):
    """Phantom scans as a user would keep them: a subfolder a class, and a mask beside each."""
    from bench.cohorts import read_cohort
    from bench.config.composer import Composer

    def write(name="scans", seed=0, patients=24):
        recipe = Composer().single([f"dataset.seed={seed}", f"dataset.patients={patients}"], "test")
        cohort = read_cohort(recipe.config["dataset"])
        for case in {case.patient: case for case in cohort.cases}.values():
            scan, folder = case.views[0].load(), tmp_path / name / cohort.classes[case.label]
            folder.mkdir(parents=True, exist_ok=True)
            Image.fromarray(np.uint8(255 * scan.image)).save(folder / f"{case.patient}.png")
            Image.fromarray(scan.mask).save(folder / f"{case.patient}_mask.png")
        return tmp_path / name

    return write


@pytest.fixture
def fits(monkeypatch, tmp_path):
    """The class of every estimator that an evaluation fits, from an empty cache."""
    names, fit = [], Family._fitted
    monkeypatch.setenv("BENCH_CORES", "1")
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "cache"))

    def recording(self, estimator, *arguments):
        names.append(type(estimator).__name__)
        return fit(self, estimator, *arguments)

    monkeypatch.setattr(Family, "_fitted", recording)
    return names


@pytest.fixture
def results(tmp_path):
    return lambda out="out": pd.read_csv(tmp_path / out / "results.csv", index_col="pipeline")
