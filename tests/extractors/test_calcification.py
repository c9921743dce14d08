import numpy as np
import pytest
from scipy.fft import dctn
from scipy.stats import entropy

from bench_methods.extractors.calcification import calcification

IMAGE = np.random.default_rng(0).random((300, 70), np.float32)
SQUARE = np.pi / 3
"""A rectangle's equivalent ellipse over its area."""


def test_three_rectangles_by_hand():
    mask = np.zeros(IMAGE.shape, bool)
    mask[229:232, 9:12] = True  # 3 x 3 around (230, 10)
    mask[230, 46:55] = True  # 1 x 9 around (230, 50)
    mask[247:274, 10] = True  # 27 x 1 around (260, 10)
    features = calcification(IMAGE, mask, 0.2)
    assert len(features) == 20
    spread = np.cov(np.nonzero(mask), bias=True) + np.eye(2) / 12
    assert dict(list(features.items())[:10]) == pytest.approx(
        {
            "spot_count": 3,
            "spot_area_mean_mm2": 15 * 0.2**2,
            "spot_area_variation": np.std([9, 9, 27]) / 15,
            "spot_elongation_mean": np.mean([1, 9, 27]),
            "spot_elongation_deviation": np.std([1, 9, 27]),
            "spot_irregularity_mean": SQUARE,
            "spot_irregularity_deviation": 0,
            "spot_spacing_mm": np.mean([30, 40, 30]) * 0.2,
            "cluster_radius_mm": np.trace(spread) ** 0.5 * 0.2,
            "cluster_coverage": 45 / (4 * np.pi * np.linalg.det(spread) ** 0.5),
        },
        abs=1e-6,
    )


def test_a_branching_spot_is_one_irregular_spot():
    cross = np.eye(9, dtype=bool) | np.eye(9, dtype=bool)[::-1]
    features = calcification(IMAGE[:9, :9], cross)
    assert (features["spot_count"], features["spot_spacing_px"]) == (1, 0)
    assert features["spot_elongation_mean"] == pytest.approx(1)
    assert features["spot_irregularity_mean"] > 4 * SQUARE


def test_the_spectrum_of_the_blocks_around_a_spot():
    mask = np.zeros(IMAGE.shape, bool)
    mask[20, 30] = True
    features = calcification(IMAGE, mask)
    blocks = [IMAGE[top : top + 8, left : left + 8] for top in (12, 20) for left in (22, 30)]
    magnitudes = [np.abs(dctn(block, norm="ortho")).ravel()[1:] for block in blocks]
    assert features["dct_block_activity"] == pytest.approx(np.sum(magnitudes) / 4, rel=1e-5)
    expected = entropy(magnitudes, base=2, axis=1).mean()
    assert features["dct_spectral_entropy"] == pytest.approx(expected, rel=1e-5)
