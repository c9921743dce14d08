import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer


@pytest.fixture(scope="session")
def wdbc():
    X, benign = load_breast_cancer(return_X_y=True)
    return X, 1 - benign


@pytest.fixture(scope="session")
def cohort():
    """Makes normal columns, the first `informative` of which are `shift` higher in positives."""

    def make(cases, columns, *, informative=3, shift=1.5, prevalence=0.4, seed=0):
        random = np.random.default_rng(seed)
        y = (random.permutation(cases) < prevalence * cases).astype(int)
        X = random.normal(size=(cases, columns))
        X[:, :informative] += shift * y[:, None]
        return X, y

    return make


@pytest.fixture(scope="session")
def resample():
    """Draws the rows of a bootstrap sample."""
    return lambda cases, seed=0: np.sort(np.random.default_rng(seed).integers(cases, size=cases))
