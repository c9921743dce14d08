"""The 22 morphological features on figures whose values are known."""

import numpy as np
import pytest
from scipy import ndimage
from skimage.morphology import disk

from bench_methods.extractors.morphology import morphology

Y, X = np.mgrid[-130:131, -130:131]
PLANE = X - 1j * Y + (0.3 + 0.2j)
DISC = np.abs(PLANE) < 60


def describe(mask, pixel_size=None):
    return morphology(np.where(mask, 0.25, 0.75).astype(np.float32), mask, pixel_size)


def turned(degrees):
    return PLANE * np.exp(-1j * np.radians(degrees))


def flower(petals, degrees=0):
    return np.abs(PLANE) < 70 + 20 * np.cos(petals * np.angle(turned(degrees)))


def test_a_disc():
    features = describe(DISC)
    assert len(features) == 22
    assert features["area_px2"] == pytest.approx(np.pi * 60**2, rel=0.002)
    assert features["circularity"] == pytest.approx(4 * np.pi, rel=0.01)
    for name in ("solidity", "ellipse_perimeter_ratio", "axis_ratio", "depth_to_width"):
        assert features[name] == pytest.approx(1, abs=0.01), name
    for name in ("radial_deviation", "radial_area_ratio", "radial_roughness"):
        assert features[name] < 0.004, name
    for name in ("protuberances_and_depressions", "lobulation_index", "undulations"):
        assert features[name] == 0, name
    assert features["ellipse_distance_px"] < 0.2
    assert features["skeleton_length_ratio"] < 0.02
    assert features["closing_ratio"] == 1
    assert (features["echo_mean"], features["boundary_contrast"]) == (0.25, 0.5)


@pytest.mark.parametrize(("degrees", "orientation"), [(0, 0), (30, 30), (90, 90), (135, 45)])
def test_an_ellipse_at_any_angle(degrees, orientation):
    z = turned(degrees)
    features = describe(np.hypot(z.real / 100, z.imag / 50) < 1)
    assert features["orientation_deg"] == pytest.approx(orientation, abs=0.3)
    assert features["axis_ratio"] == pytest.approx(2, rel=0.005)
    assert features["ellipse_perimeter_ratio"] == pytest.approx(1, abs=0.005)
    assert features["ellipse_distance_px"] < 0.2
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    depth, width = np.hypot(2 * sin, cos), np.hypot(2 * cos, sin)
    assert features["depth_to_width"] == pytest.approx(depth / width, rel=0.01)
    assert features["undulations"] == 2


@pytest.mark.parametrize("degrees", [0, 10, 22.5, 45])
def test_a_square_does_not_show_the_pixel_staircase(degrees):
    z = turned(degrees)
    features = describe(np.maximum(abs(z.real), abs(z.imag)) < 80)
    assert features["circularity"] == pytest.approx(16, rel=0.025)
    assert features["solidity"] > 0.99
    assert features["skeleton_end_points"] == features["undulations"] == 4

    radii = np.hypot(1, np.linspace(-1, 1, 160)) / 2**0.5
    assert features["radial_deviation"] == pytest.approx(radii.std(), rel=0.05)
    assert features["radial_area_ratio"] == pytest.approx(
        abs(radii - radii.mean()).mean() / 2, rel=0.05
    )
    assert features["radial_roughness"] == pytest.approx(abs(np.diff(radii)).mean(), rel=0.06)
    shares = np.unique((100 * radii).astype(int), return_counts=True)[1] / 160
    assert features["radial_entropy"] == pytest.approx(-shares @ np.log2(shares), rel=0.05)


@pytest.mark.parametrize("petals", [3, 5, 8])
def test_a_flower_has_one_of_everything_per_petal(petals):
    features = describe(flower(petals, 17))
    assert features["protuberances_and_depressions"] == 2 * petals
    assert features["undulations"] == features["skeleton_end_points"] == petals
    assert features["lobulation_index"] < 0.15


def test_a_cross_with_unequal_arms():
    cross = np.zeros((4, 3), bool)
    cross[1], cross[:, 1] = True, True  # three arms of one square, and one of two
    cross = np.kron(cross, np.ones((120, 120), bool))
    features = describe(cross)
    inside, gaps, hull_perimeter = 6 * 120**2, 3 * 120**2, 120 * (4 + 2 * 2**0.5 + 2 * 5**0.5)
    assert features["solidity"] == pytest.approx(inside / (inside + gaps), rel=0.01)
    assert features["hull_residual_px"] == pytest.approx(gaps / hull_perimeter, rel=0.03)
    assert features["lobulation_index"] == pytest.approx((2 - 1) / 1.25, rel=0.02)
    closed = ndimage.binary_closing(np.pad(cross, 21), disk(10))
    assert features["closing_ratio"] == inside / closed.sum()


def test_the_echo_gradient_is_scipys_sobel():
    image = np.random.default_rng(0).random(DISC.shape, np.float32)
    mask = DISC | (X > 125)
    sobel = np.hypot(*(ndimage.sobel(image, axis, mode="nearest") for axis in (0, 1))) / 8
    assert morphology(image, mask)["echo_gradient"] == pytest.approx(sobel[mask].mean(), rel=1e-5)


def test_holes_and_specks_leave_the_outline_alone():
    clean, flawed = flower(5), flower(5)
    flawed[125:135, 125:135], flawed[:3, :3] = False, True
    for name in ("circularity", "solidity", "depth_to_width", "skeleton_length_ratio"):
        assert describe(flawed)[name] == pytest.approx(describe(clean)[name], rel=1e-3)
    assert describe(flawed)["area_px2"] == clean.sum() - 100 + 9


def test_sizes_are_in_millimetres_when_the_pixel_size_is_known():
    pixels, millimetres = describe(flower(5)), describe(flower(5), 0.1)
    assert millimetres.pop("area_mm2") == pytest.approx(pixels.pop("area_px2") / 100)
    for name in ("hull_residual", "ellipse_distance"):
        assert millimetres.pop(f"{name}_mm") == pytest.approx(pixels.pop(f"{name}_px") / 10)
    assert millimetres == pixels


@pytest.mark.parametrize("pixel_size", [0, -1, np.nan])
def test_an_impossible_pixel_size_is_refused(pixel_size):
    with pytest.raises(ValueError, match="pixel_size"):
        describe(DISC, pixel_size)
