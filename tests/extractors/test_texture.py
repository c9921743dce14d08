"""The texture sets, against the papers' formulas written out."""

import numpy as np
import pytest
from scipy import ndimage, stats

from bench_methods.extractors.alvarenga import alvarenga
from bench_methods.extractors.basic import basic
from bench_methods.extractors.combined import combined
from bench_methods.extractors.conventional import conventional
from bench_methods.extractors.texture import texture

Y, X = np.mgrid[-30:31, -40:41]
LESION = np.hypot(Y / 20, X / 30) <= 1
BOX = np.s_[10:51, 10:71]
NOISE = np.random.default_rng(0).random(LESION.shape, np.float32)
IMAGE = ndimage.gaussian_filter(NOISE, (1, 2))
WHOLE = np.ones_like(LESION)


def overlap(values, down, right):
    moved = ndimage.shift(values, (-down, -right), order=0, cval=np.nan)
    return values[~np.isnan(moved)], moved[~np.isnan(moved)]


def test_the_sets_have_the_papers_sizes():
    assert [len(f(IMAGE, LESION)) for f in (texture, combined, alvarenga)] == [502, 524, 20]


def test_names_carry_the_right_distance_and_angle():
    stripes = ((X + Y) % 2).astype(np.float32)  # constant along both diagonals
    features = texture(stripes * (Y % 3 > 0), WHOLE)
    assert features["glcm_contrast_d2_a0"] == features["glcm_contrast_d3_a45"] == 0
    assert features["glcm_contrast_d1_a0"] == pytest.approx(63**2 * 40 / 61)
    rising = texture(((X + Y) % 7 / 6).astype(np.float32), WHOLE)
    assert rising["glcm_contrast_d1_a45"] == 0 < rising["glcm_contrast_d1_a135"]


def test_autocovariance_and_autocorrelation():
    features, box = texture(IMAGE, LESION), IMAGE[BOX].astype(float)
    for kind, values in (("autocorrelation", box), ("autocovariance", box - box.mean())):
        for down, right in list(np.ndindex(5, 5))[1:]:
            expected = np.multiply(*overlap(values, down, right)).mean() / (values**2).mean()
            assert features[f"{kind}_r{down}_c{right}"] == pytest.approx(expected)


def test_block_features():
    features, block = texture(IMAGE, LESION), IMAGE[BOX][20:, :31].astype(float)
    shifts = [(0, 1), (1, 0), (1, 1), (1, -1)]
    correlations = [np.corrcoef(*overlap(block, *shift))[0, 1] for shift in shifts]
    assert features["bvlc_bottom_left"] == pytest.approx(np.ptp(correlations))
    assert features["bdip_bottom_left"] == pytest.approx(1 - block.sum() / block.max() / block.size)


def test_the_radial_gradient_tells_dark_from_bright():
    disc = np.hypot(X, Y) < 20

    def radial(image):
        return texture(image.astype(np.float32), disc)["radial_gradient"]

    assert radial(~disc) == pytest.approx(1, abs=0.02)
    assert radial(disc) == pytest.approx(-1, abs=0.02)
    assert radial((X + 40) / 80) == pytest.approx(0, abs=0.01)


def test_only_alvarengas_box_sees_the_surroundings():
    before, after = alvarenga(IMAGE, LESION), alvarenga(np.where(LESION, IMAGE, NOISE), LESION)
    assert [name for name in before if before[name] != after[name]] == list(before)[:10]
    assert all("_box_" in name for name in list(before)[:10])


def test_basic_first_order_features_of_an_8_bit_image():
    grey = np.round(255 * NOISE**2).astype(int)
    assert basic(grey.astype(np.float32) / 255, WHOLE, features="first_order") == pytest.approx(
        {
            "histogram_entropy_g256": stats.entropy(np.bincount(grey.ravel()), base=2),
            "intensity_smoothness": 1 - 1 / (1 + grey.var() / 255**2),
            "intensity_deviation": grey.std() / 255,
            "intensity_mean": grey.mean() / 255,
        }
    )


def test_basic_subsets_grow_as_in_the_paper():
    additions = {
        2: ("histogram_entropy_g256", "inverse_difference_moment"),
        4: ("intensity_smoothness", "correlation"),
        6: ("intensity_deviation", "energy"),
        8: ("intensity_mean", "contrast"),
    }
    names = set()
    for size, (first, second) in additions.items():
        names |= {first, f"glcm_{second}_mask_g64_d1"}
        assert set(basic(IMAGE, WHOLE, features=size)) == names


def test_percentiles_are_numpys():
    features, pixels = conventional(NOISE, LESION), NOISE[LESION].astype(float)
    ours = [features[f"intensity_{name}"] for name in ("p10", "median", "p90")]
    assert ours == pytest.approx(np.percentile(pixels, [10, 50, 90]))


def test_fractal_dimensions_of_known_surfaces():
    rng = np.random.default_rng(0)
    down, across = rng.normal(size=(2, 1000)).cumsum(axis=1)
    surfaces = {
        2: np.add(*np.mgrid[:50, :50]),
        2.5: down[:, None] + across,
        3: rng.random((99, 99)),
    }
    for dimension, surface in surfaces.items():
        image, mask = surface.astype(np.float32), np.ones(surface.shape, bool)
        image[20:30, 20:30], mask[20:30, 20:30] = 1000, False
        measured = conventional(image, mask)["fractal_dimension_d1_to_16"]
        assert measured == pytest.approx(dimension, abs=0.05)
