import runpy
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from bench.cache import digest
from bench_datasets.cohort import Case, Cohort, Scan


@dataclass(eq=False)
class Held:
    """A view of a scan in memory, or of the error that loading it raises."""

    name: str
    content: Scan | Exception
    loads: int = 0

    def fingerprint(self):
        if isinstance(self.content, Exception):
            raise self.content
        return digest(*vars(self.content).values())

    def load(self):
        self.loads += 1
        if isinstance(self.content, Exception):
            raise self.content
        return self.content


@pytest.fixture(autouse=True)
def _one_core(monkeypatch):
    monkeypatch.setenv("BENCH_CORES", "1")


@pytest.fixture(scope="session")
def copies():
    return SimpleNamespace(**runpy.run_path(Path(__file__).parents[2] / "benchmarks/copies.py"))


@pytest.fixture(scope="session")
def case():
    """A case of 8-bit pictures or errors. Further keywords are those of `Scan`."""

    def content(picture, fields):
        if isinstance(picture, Exception):
            return picture
        return Scan(np.asarray(picture, np.float32) / np.float32(255), **fields)

    def make(id, *pictures, label=0, patient=None, group=None, metadata=None, **fields):
        views = tuple(Held(f"{id}.png", content(picture, fields)) for picture in pictures)
        return Case(id, patient or id, label, metadata or {}, views, group)

    return make


@pytest.fixture(scope="session")
def cohort(case):
    """A cohort with a case for each named picture."""
    return lambda pictures: Cohort(tuple(case(id, picture) for id, picture in pictures.items()))


@pytest.fixture(scope="session")
def noise():
    return lambda seed, shape=(12, 12): np.random.default_rng(seed).integers(256, size=shape)
