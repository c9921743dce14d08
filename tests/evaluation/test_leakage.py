"""On pure noise nothing may beat chance. The last two tests show that this check can fail."""

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline

import bench
from bench.config import building
from bench.config.catalogue import options
from bench.config.composer import Composer
from bench.evaluation.cases import Cases, Sample
from bench.evaluation.engine import evaluate_families
from bench.evaluation.family import Family
from bench_methods.classifiers import FLDA, KNN
from bench_methods.selectors import TTest

COHORTS = 12
PATIENTS = 60


def noise(seed):
    """Three near-identical views a patient, and labels that mean nothing."""
    rng = np.random.default_rng(seed)
    patients = np.repeat(np.arange(PATIENTS), 3)
    X = rng.normal(size=(PATIENTS, 200))[patients] + 0.05 * rng.normal(size=(3 * PATIENTS, 200))
    return X, rng.permutation(PATIENTS)[patients] % 2, patients


def at_chance(aucs):
    """A cohort's mean AUC has a standard deviation of about 0.08; this allows three errors."""
    return abs(np.mean(aucs) - 0.5) < 3 * 0.08 / np.sqrt(COHORTS)


@pytest.fixture(scope="module")
def classifiers():
    recipes = Composer().grid([f"classifier={','.join(options('classifier'))}"])
    built = {recipe.options["classifier"]: building.estimators(recipe)[2] for recipe in recipes}
    built["forest"].set_params(n_estimators=15)
    return built


@pytest.mark.parametrize("selector", options("selector"))
def test_every_selector_and_classifier_is_at_chance(selector, classifiers):
    scaler, chooser, _ = building.estimators(Composer().single([f"selector={selector}"], "test"))
    families = []
    for seed in range(COHORTS):
        X, y, patients = noise(seed)
        cases = Cases(np.arange(len(y)).astype(str), y, patients.astype(str), patients.astype(str))
        sample = Sample(cases, X, tuple(map(str, range(X.shape[1]))))
        protocol = bench.Bootstrap(repeats=3, seed=seed)
        families.append(Family(sample, protocol, list(classifiers.values()), scaler, chooser))
    aucs = [[r.auc for r in results] for _, results in evaluate_families(families, calibrate=False)]
    for name, own in zip(classifiers, np.transpose(aucs), strict=True):
        assert at_chance(own), (name, own.mean())


def test_the_check_fails_if_selection_comes_before_the_split():
    def auc(protocol, seed):
        X, y, patients = noise(seed)
        model = make_pipeline(TTest(k=10), FLDA())
        return bench.evaluate(model, X, y, groups=patients, protocol=protocol(3, seed=seed)).auc

    assert at_chance([auc(bench.Bootstrap, seed) for seed in range(COHORTS)])
    assert not at_chance([auc(bench.Thesis, seed) for seed in range(COHORTS)])


def test_the_check_fails_if_patients_are_ignored():
    protocol = bench.Bootstrap(repeats=3)
    aucs = [bench.evaluate(KNN(), *noise(s)[:2], protocol=protocol).auc for s in range(COHORTS)]
    assert not at_chance(aucs)
