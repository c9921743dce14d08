import numpy as np
import pytest
from scipy.ndimage import map_coordinates
from skimage.feature import local_binary_pattern

from bench_methods.extractors.lbp import lbp
from bench_methods.extractors.local_patterns import ternary_patterns, uniform_patterns
from bench_methods.extractors.ltp import ltp

IMAGE = np.random.default_rng(0).random((70, 37), np.float32)
GREY = np.random.default_rng(0).integers(100, 104, IMAGE.shape, np.uint8)  # full of ties
MASK = (
    np.hypot(*(np.indices(IMAGE.shape) - np.array([45, 18])[:, None, None]) / [[[1.5]], [[1]]]) < 14
)


def differences(image, points, radius):
    angles = 2 * np.pi * np.arange(points) / points
    rows, columns = np.indices(image.shape)
    steps = np.round(radius * np.column_stack([-np.sin(angles), np.cos(angles)]), 5)
    places = [(rows + down, columns + right) for down, right in steps]
    return np.array([map_coordinates(image, p, float, 1, "nearest") - image for p in places])


@pytest.mark.filterwarnings("ignore:Applying `local_binary_pattern`")
@pytest.mark.parametrize(("points", "radius"), [(4, 1), (8, 1), (16, 2), (24, 3)])
def test_lbp_matches_scikit_image(points, radius):
    theirs = local_binary_pattern(IMAGE, points, radius, "uniform").astype(int)
    inner = np.s_[radius:-radius, radius:-radius]  # it pads with black
    assert (uniform_patterns(IMAGE, points, radius) == theirs)[inner].all()
    shares = np.bincount(theirs[MASK], minlength=points + 2) / MASK.sum()
    assert list(lbp(IMAGE, MASK, points=points, radius=radius).values()) == shares.tolist()


def test_a_tie_counts_as_at_least_as_bright():
    ours = uniform_patterns(GREY.astype(np.float32) / 255, 8, 1)
    exact = differences(GREY, 8, 1).round(9)
    bits = exact >= 0
    changes = (bits != np.roll(bits, 1, axis=0)).sum(axis=0)
    assert (ours == np.where(changes <= 2, bits.sum(axis=0), 9)).all()

    # scikit-image lets rounding decide a tie with an interpolated neighbour.
    settled = (exact[1::2] != 0).all(axis=0)
    assert (ours == local_binary_pattern(GREY, 8, 1, "uniform"))[1:-1, 1:-1][
        settled[1:-1, 1:-1]
    ].all()


@pytest.mark.parametrize(("points", "radius"), [(4, 1), (8, 1), (10, 3)])
@pytest.mark.parametrize(("image", "white"), [(IMAGE, 1), (GREY, 255)], ids=["smooth", "ties"])
def test_ltp_matches_its_definition(image, white, points, radius):
    d, scaled = differences(image, points, radius), image.astype(np.float32) / white
    patterns = ternary_patterns(scaled, points, radius)
    histograms = []
    for sign, ours in zip((1, -1), patterns.codes, strict=True):
        excess = (sign * d - d.std(axis=0)).round(9)
        codes = np.tensordot(2 ** np.arange(points), excess > 0, 1)
        near_tie = ((excess > 0) & (excess < 2e-6 * white)).any(axis=0)
        assert near_tie.mean() < 0.002
        assert (ours == codes)[~near_tie].all()
        weights = np.maximum(sign * d, 0).var(axis=0)[MASK]
        histograms += list(np.bincount(ours[MASK], weights, 2**points) / weights.sum())
    features = ltp(scaled, MASK, points=points, radius=radius)
    assert list(features.values()) == pytest.approx(histograms, abs=1e-5)


def test_ltp_names_spell_the_code_with_the_right_hand_neighbour_last():
    image = np.zeros((5, 5), np.float32)
    image[2, 3] = 1
    centre = np.zeros((5, 5), bool)
    centre[2, 2] = True
    features = ltp(image, centre)
    assert len(features) == 512
    assert {name for name, share in features.items() if share} == {"ltp_upper_00000001_p8_r1"}
