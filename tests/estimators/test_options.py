"""The YAML files of the scalers, selectors and classifiers."""

from pathlib import Path

import numpy as np
import pytest
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import ChoiceSweep, RangeSweep
from hydra.utils import instantiate
from omegaconf import OmegaConf
from sklearn.metrics import roc_auc_score

CONF = Path(__file__).parents[2] / "conf"
SELECTORS = [p for p in sorted(CONF.glob("selector/*.yaml")) if p.stem != "none"]
CLASSIFIERS = sorted(CONF.glob("classifier/*.yaml"))


def build(path, **changes):
    option = OmegaConf.create({"seed": 0, "option": OmegaConf.load(path)}).option
    option.pop("search_space", None)
    return instantiate(option, **changes)


def auc(classifier, X, y):
    decides = hasattr(classifier, "decision_function")
    scores = classifier.decision_function(X) if decides else classifier.predict_proba(X)[:, 1]
    return roc_auc_score(y, scores)


def extremes(expression):
    sweep = OverridesParser.create().parse_override(f"key={expression}").value()
    if isinstance(sweep, ChoiceSweep):
        return sweep.list
    return [sweep.start, sweep.stop if isinstance(sweep, RangeSweep) else sweep.end]


@pytest.fixture(scope="module")
def split(wdbc, resample):
    X, y = wdbc
    rows = resample(len(y))
    rest = np.setdiff1d(np.arange(len(y)), rows)
    scaler = build(CONF / "scaler/standard.yaml").fit(X[rows])
    return scaler.transform(X[rows]), y[rows], scaler.transform(X[rest]), y[rest]


@pytest.mark.parametrize("path", SELECTORS, ids=lambda p: p.stem)
def test_every_pair_does_well_on_wdbc(path, split):
    X, y, new, truth = split
    selector = build(path).fit(X, y)
    for option in CLASSIFIERS:
        classifier = build(option).fit(selector.transform(X), y)
        assert auc(classifier, selector.transform(new), truth) >= 0.95, option.stem


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly", "sigmoid"])
def test_every_svm_kernel_does_well_on_wdbc(kernel, split):
    X, y, new, truth = split
    assert auc(build(CONF / "classifier/svm.yaml", kernel=kernel).fit(X, y), new, truth) >= 0.95


@pytest.mark.parametrize("path", SELECTORS + CLASSIFIERS, ids=lambda p: p.stem)
def test_the_ends_of_the_search_space_can_be_fitted(path, cohort):
    option = OmegaConf.load(path)
    assert option.search_space
    for key, expression in option.search_space.items():
        assert key in option
        for value in extremes(expression):
            assert build(path, **{key: value}).fit(*cohort(20, 4)).n_features_in_ == 4


@pytest.mark.parametrize("path", SELECTORS + CLASSIFIERS, ids=lambda p: p.stem)
def test_our_options_list_every_setting_with_its_default(path):
    estimator = build(path)
    if type(estimator).__module__.startswith("sklearn"):
        pytest.skip("scikit-learn's own")
    defaults = type(estimator)().get_params()
    assert OmegaConf.load(path).keys() - {"_target_", "search_space"} == defaults.keys()
    changed = {key for key, value in estimator.get_params().items() if value != defaults[key]}
    assert changed <= {"standardise"}
