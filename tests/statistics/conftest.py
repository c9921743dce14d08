import json

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer

from bench.evaluation.cases import Cases, Sample
from bench.evaluation.family import Fit
from bench.evaluation.plan import Plan


@pytest.fixture(scope="session")
def wdbc():
    X, target = load_breast_cancer(return_X_y=True)
    return X, 1 - target


@pytest.fixture(scope="session")
def from_r(shared):
    return json.loads((shared / "reference" / "stats.json").read_text())


@pytest.fixture(scope="session")
def cases_of():
    def build(y, patients=None, **subgroups):
        ids = np.arange(len(y)).astype(str)
        patients = ids if patients is None else np.asarray(patients).astype(str)
        subgroups = {name: np.asarray(values).astype(str) for name, values in subgroups.items()}
        return Cases(ids, np.asarray(y, np.intp), patients, patients, subgroups)

    return build


@pytest.fixture(scope="session")
def scored():
    """The Result of a model that gives each case a fixed score, and fails in some splits."""

    def build(cases, protocol, scores, failing=()):
        plan, scores = Plan(cases, protocol), np.asarray(scores, float)
        fits = [
            Fit(failure="singular")
            if index in failing or not split.test.size
            else Fit(size=1, scores=scores[split.test], decisions=scores[split.test] > 0)
            for index, split in enumerate(plan.splits)
        ]
        return plan.result(Sample(cases, scores[:, None], ("score",)), fits)

    return build
