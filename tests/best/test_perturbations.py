import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage

from bench_methods.perturbations import perturb

OFF = {"zoom": 1, "gamma": 1, "gain": 1, "outline": 0, "mirror": False}
SEEDS = st.integers(0, 1000)


@pytest.fixture(scope="module")
def scan(draw):
    """Off centre, so that a mirrored image does not fit the mask as it was."""
    return tuple(part[60:200, 90:] for part in draw(lobes=5))


def copy(scan, seed, **settings):
    return perturb(*scan, np.random.default_rng(seed), **settings)


def test_with_everything_off_the_scan_is_unchanged(scan):
    image, mask, zoom = copy(scan, 0, **OFF)
    assert np.array_equal(image, scan[0])
    assert np.array_equal(mask, scan[1])
    assert zoom == 1


@given(seed=SEEDS)
def test_the_mask_stays_on_the_lesion_and_the_zoom_restores_its_area(scan, seed):
    image, mask, zoom = copy(scan, seed)
    assert 1 / 1.4 <= zoom <= 1.4
    assert mask.sum() / zoom**2 == pytest.approx(scan[1].sum(), rel=0.08)
    assert np.percentile(image[mask], 90) < np.percentile(image[~mask], 5)


@given(seed=SEEDS)
def test_the_outline_wanders_no_further_than_asked(scan, seed):
    _, mask, _ = copy(scan, seed, **OFF | {"outline": 2})
    square = np.ones((5, 5))
    assert (mask != scan[1]).any()
    assert (mask <= ndimage.binary_dilation(scan[1], square)).all()
    assert (mask >= ndimage.binary_erosion(scan[1], square)).all()


def test_gain_and_gamma_span_their_ranges():
    grey = np.full((4, 4), 0.25, np.float32), np.ones((4, 4), bool)
    for setting, limits in {"gain": (0.125, 0.5), "gamma": (0.0625, 0.5)}.items():
        levels = [copy(grey, seed, **OFF | {setting: 2})[0][0, 0] for seed in range(100)]
        assert (min(levels), max(levels)) == pytest.approx(limits, rel=0.1)


def test_a_seed_fixes_the_copy(scan):
    first, again, other = (copy(scan, seed)[0] for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@given(mask=arrays(bool, array_shapes(min_dims=2, max_dims=2)).filter(np.any), seed=SEEDS)
def test_any_scan_gives_a_valid_scan(mask, seed):
    image, moved, _ = copy((mask.astype(np.float32), mask), seed, zoom=4, outline=5)
    assert (image.dtype, moved.dtype, image.shape) == (np.float32, bool, moved.shape)
    assert 0 <= image.min() <= image.max() <= 1
    assert moved.all() if mask.all() else moved.any()


@pytest.mark.parametrize("setting", OFF)
def test_a_bad_setting_is_named(scan, setting):
    with pytest.raises(ValueError, match=f"^{setting} must"):
        copy(scan, 0, **{setting: -1})
