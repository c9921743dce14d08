import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from bench_methods.scaling import Scaler

both_methods = pytest.mark.parametrize("method", ["standard", "range"])


@pytest.mark.parametrize(
    ("method", "twin"), [("standard", StandardScaler()), ("range", MinMaxScaler((-1, 1)))]
)
def test_matches_scikit_learn_on_ordinary_columns(method, twin, cohort):
    X, _ = cohort(90, 8)
    X[np.random.default_rng(1).random(X.shape) < 0.2] = np.nan
    expected = make_pipeline(SimpleImputer(strategy="median"), twin).fit(X[:60]).transform(X[60:])
    X[:30][np.isnan(X[:30])] = -np.inf
    assert_allclose(Scaler(method).fit(X[:60]).transform(X[60:]), expected, atol=1e-12)


@both_methods
@pytest.mark.parametrize("unit", [1e-300, 1e300])
def test_units_do_not_matter(method, unit, cohort):
    X, _ = cohort(20, 3)
    assert_allclose(Scaler(method).fit_transform(X * unit), Scaler(method).fit_transform(X))


@both_methods
def test_constant_empty_and_rounding_columns_become_zero(method):
    X = [[7, np.nan, 0.3, 0], [7, np.inf, 0.1 + 0.2, 0], [7, np.nan, 0.3, 0]]
    assert_array_equal(Scaler(method).fit(X).transform([*X, [8, 8, 8, 1e308]]), 0)


def test_small_differences_on_a_large_offset_are_kept():
    assert_allclose(Scaler().fit_transform([[1e9], [1e9 + 0.5]]), [[-1], [1]], rtol=1e-5)


def test_wild_values_are_held_three_ranges_out():
    scaler = Scaler("range").fit([[0], [1e-300]])
    assert_allclose(scaler.transform([[2e-300], [1e300], [-1.0]]).ravel(), [3, 7, -7])


@both_methods
@pytest.mark.filterwarnings("error")
@given(tables=arrays(float, (2, 5, 4), elements=st.floats()))
def test_output_is_bounded_for_any_floats(method, tables):
    train, new = tables
    assert np.abs(Scaler(method).fit(train).transform(new)).max() < 20
