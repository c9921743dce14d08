import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from scipy.special import ellipe
from skimage.morphology import convex_hull_image

from bench_methods.extractors.birads import birads

OUTSIDE_THE_BOX = ("halo", "tissue", "posterior")


def missing(features):
    return {name for name, value in features.items() if np.isnan(value)}


@pytest.fixture(scope="module")
def lobed(draw):
    image, mask = draw(lobes=7)
    return image, mask, birads(image, mask, 0.1)


def test_an_ellipse_has_its_textbook_measures(draw):
    features = birads(*draw(width=60, depth=30), pixel_size=0.1)
    perimeter = 4 * 60 * ellipe(1 - 0.5**2)
    assert len(features) == 34
    assert np.exp(features["size_log_diameter_mm"]) == pytest.approx(np.sqrt(12 * 6), rel=0.01)
    assert np.exp(features["orientation_log_depth_to_width"]) == pytest.approx(0.5, abs=0.01)
    assert features["orientation_roundness"] == pytest.approx(0.5, abs=0.01)
    assert features["orientation_steepness"] == pytest.approx(4 * 30 / perimeter, abs=0.01)
    for name in ("shape_ellipse_misfit", "shape_hull_gap", "margin_concave_share"):
        assert features[name] < 0.1


def test_the_hull_gap_agrees_with_counting_pixels(lobed):
    _, mask, features = lobed
    gap = 1 - mask.sum() / convex_hull_image(mask, offset_coordinates=False).sum()
    assert features["shape_hull_gap"] ** 2 == pytest.approx(gap, abs=0.015)


@pytest.mark.parametrize(
    ("sign", "raised"),
    [
        ({"width": 70, "depth": 45}, ("size",)),
        ({"width": 36, "depth": 44}, ("orientation",)),
        ({"lobes": 9}, ("shape", "margin_lob", "margin_micro", "margin_concave", "margin_ang")),
        ({"lobes": 9}, ("margin_spiculation", "margin_ripple")),
        ({"blur": 7}, ("margin_indistinct", "margin_broken", "margin_fading")),
        ({"layered": False}, ("layers", "tissue")),
        ({"halo": 0.2}, ("halo",)),
        ({"shadow": 0.25}, ("posterior",)),
    ],
    ids=str,
)
def test_a_suspicious_sign_raises_its_features(draw, sign, raised):
    plain, suspicious = birads(*draw(), 0.1), birads(*draw(**sign), 0.1)
    names = [name for name in plain if name.startswith(raised)]
    assert names
    assert [name for name in names if not suspicious[name] > plain[name] + 0.01] == []


def test_the_echo_pattern_sees_darkness_blotches_and_specks(draw):
    image, mask = draw()
    plain = birads(image, mask)
    bright, blotchy, specked = image.copy(), image.copy(), image.copy()
    bright[mask] += 0.4
    blotchy[120:140, 130:160] += 0.3
    specked[115:146:10, 135:186:10] = specked[116:147:10, 135:186:10] = 1
    assert birads(bright, mask)["echo_darkness"] < plain["echo_darkness"] - 0.2
    for name in ("echo_heterogeneity", "echo_patchiness"):
        assert birads(blotchy, mask)[name] > plain[name] + 0.05
    assert birads(specked, mask)["echo_bright_foci"] > plain["echo_bright_foci"] + 0.1


@given(gain=st.floats(0.01, 0.8), gamma=st.floats(0.5, 2), black=st.floats(0, 0.2))
def test_gain_gamma_and_black_level_change_nothing(lobed, gain, gamma, black):
    image, mask, features = lobed
    assert birads(black + gain * image**gamma, mask, 0.1) == pytest.approx(features, abs=1e-6)


def test_left_and_right_are_alike(lobed):
    image, mask, features = lobed
    assert birads(image[:, ::-1], mask[:, ::-1], 0.1) == pytest.approx(features, abs=0.02)


@pytest.mark.parametrize("zoom", [0.6, 2])
def test_resolution_changes_little(lobed, zoom):
    image, mask, features = lobed
    image, cover = (
        ndimage.zoom(values, zoom, grid_mode=True, mode="nearest") for values in (image, mask * 1.0)
    )
    assert birads(image, cover > 0.5, 0.1 / zoom) == pytest.approx(features, rel=0.08, abs=0.05)


def test_a_trembling_hand_does_not_make_a_margin_irregular(draw, lobed):
    image, mask = draw()
    coin = np.random.default_rng(0).random(mask.shape) < 0.5
    ragged = np.where(coin, ndimage.binary_dilation(mask), ndimage.binary_erosion(mask))
    smooth, trembling = birads(image, mask), birads(image, ragged)
    for name in ("shape_excess_perimeter", "margin_microlobulation", "margin_spiculation"):
        assert abs(trembling[name] - smooth[name]) < (lobed[2][name] - smooth[name]) / 5


def test_a_tight_crop_loses_the_surroundings_and_changes_nothing_else(lobed):
    image, mask, features = lobed
    [box] = ndimage.find_objects(mask.astype(int))
    cropped = birads(image[box], mask[box], 0.1)
    assert missing(features) == set()
    assert missing(cropped) == {name for name in features if name.startswith(OUTSIDE_THE_BOX)}
    assert all(cropped[name] == features[name] for name in features.keys() - missing(cropped))


def test_only_the_size_in_millimetres_needs_a_pixel_size(lobed):
    assert missing(birads(*lobed[:2])) == {"size_log_diameter_mm"}


def test_a_speck_has_a_size_and_nothing_else(draw):
    features = birads(*draw(width=3, depth=3), 0.1)
    assert features.keys() - missing(features) == {"size_log_diameter_mm"}


def test_holes_and_smaller_pieces_are_ignored(lobed):
    image, mask, features = lobed
    untidy = mask.copy()
    untidy[125:135, 150:170] = False
    untidy[5:15, 5:15] = True
    assert birads(image, untidy, 0.1) == features


def test_a_mask_of_another_size_is_refused(lobed):
    with pytest.raises(ValueError, match="one size"):
        birads(lobed[0], lobed[1][1:])
