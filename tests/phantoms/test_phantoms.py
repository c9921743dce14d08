import pickle
from collections import Counter
from functools import partial

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bench_datasets.cohort import DataError
from bench_datasets.phantoms.calcifications import phantom_calc
from bench_datasets.phantoms.mammograms import phantom_pairs
from bench_datasets.phantoms.ultrasound import phantom, phantom_mass
from bench_methods.extractors.basic import basic
from bench_methods.extractors.calcification import calcification
from bench_methods.extractors.lbp import lbp
from bench_methods.extractors.morphology import morphology
from bench_methods.extractors.wavelet import wavelet
from bench_methods.segmenters.whole import whole

phantom_clusters = partial(phantom_calc, task="malignancy")
PHANTOMS = [phantom, phantom_mass, phantom_calc, phantom_clusters, phantom_pairs]
every_phantom = pytest.mark.parametrize("make", PHANTOMS)


def views(cohort):
    return [view for case in cohort.cases for view in case.views]


@every_phantom
def test_the_smallest_cohort_is_well_formed(make):
    cohort = make(patients=4)
    assert cohort.synthetic
    assert len({case.id for case in cohort.cases}) == len(cohort.cases)
    assert Counter({c.patient: c.label for c in cohort.cases}.values()) == {0: 2, 1: 2}
    for scan in (view.load() for view in views(cohort)):
        assert scan.image.dtype == np.float32
        assert 0 <= scan.image.min() < scan.image.max() <= 1
        assert scan.mask is None or scan.mask.shape == scan.image.shape
        if scan.box is not None:
            marked = np.argwhere(scan.mask)
            assert scan.box == (*marked.min(axis=0), *marked.max(axis=0) + 1)


@every_phantom
def test_images_depend_on_the_seed_but_not_on_the_size_of_the_cohort(make):
    first = views(make(patients=4))[2]
    same = pickle.loads(pickle.dumps(views(make(patients=9))[2]))
    other = views(make(patients=4, seed=1))[2]
    assert first.fingerprint() == same.fingerprint() != other.fingerprint()
    assert np.array_equal(first.load().image, same.load().image)
    assert not np.array_equal(first.load().image, other.load().image)


def test_no_two_views_share_a_fingerprint():
    fingerprints = [view.fingerprint() for make in PHANTOMS for view in views(make())]
    assert len(set(fingerprints)) == len(fingerprints)


def test_the_scanner_and_the_number_of_views_say_nothing_of_the_label():
    cases = phantom(patients=2000).cases
    patients = list({case.patient: case for case in cases}.values())
    counts = Counter(case.patient for case in cases)
    labels = [case.label for case in patients]
    for values in ([case.metadata["scanner"] for case in patients], list(counts.values())):
        table = stats.contingency.crosstab(labels, values).count
        assert table.shape == (2, 3)
        assert stats.chi2_contingency(table).pvalue > 0.01


@pytest.mark.parametrize("make", [phantom_mass, phantom_calc])
def test_only_what_is_there_has_a_mask(make):
    for case in make(patients=10).cases:
        assert (case.views[0].load().mask is not None) == case.label


@pytest.mark.parametrize(
    ("make", "describe"),
    [
        (phantom, lambda scan: morphology(scan.image, scan.mask)),
        (phantom_mass, lambda scan: basic(scan.image, whole(scan.image))),
        (phantom_calc, lambda scan: wavelet(scan.image, whole(scan.image))),
        (phantom_clusters, lambda scan: calcification(scan.image, scan.mask)),
        (phantom_pairs, lambda scan: lbp(scan.image, scan.mask)),
    ],
    ids=["lesions", "masses", "calcified", "clusters", "pairs"],
)
def test_the_features_of_its_study_separate_the_classes_but_not_fully(make, describe):
    cases = make().cases
    X = np.array([[list(describe(view.load()).values()) for view in case.views] for case in cases])
    X = X[:, 0] if X.shape[1] == 1 else np.abs(X[:, 0] - X[:, 1])
    y, patients = [case.label for case in cases], [case.patient for case in cases]
    model = make_pipeline(StandardScaler(), LogisticRegression(C=0.1))
    aucs = cross_val_score(model, X, y, groups=patients, cv=GroupKFold(), scoring="roc_auc")
    assert 0.75 < aucs.mean() < 0.97


@pytest.mark.parametrize(
    ("key", "value"), [("patients", 3), ("patients", 9.5), ("seed", -1), ("task", "mass")]
)
def test_a_bad_setting_is_named(key, value):
    with pytest.raises(DataError, match=f"^dataset.{key} must be"):
        phantom_calc(**{key: value})
