"""Each filter against a slow, obvious version of itself, or against known values."""

from itertools import product

import numpy as np
import pytest
from scipy import ndimage, signal
from skimage import exposure, filters

from bench_methods.filters.butterworth import butterworth_high, butterworth_low
from bench_methods.filters.clahe import clahe
from bench_methods.filters.diffusion import diffusion
from bench_methods.filters.max_response import filter_bank, max_response
from bench_methods.filters.wnnm import wnnm


def blocks(shape, square=16):
    """A clean image of bright and dark squares, and the same with noise."""
    rows, columns = np.indices(shape)
    clean = 0.35 + 0.3 * ((rows // square + columns // square) % 2)
    return clean, (clean + np.random.default_rng(0).normal(0, 0.05, shape)).astype(np.float32)


def stretched(image):
    return (image.astype(float) - image.min()) / np.ptp(image)


@pytest.mark.parametrize("shape", [(7, 9), (60, 75), (90, 330)])
def test_max_response_matches_one_convolution_a_filter(shape):
    _, image = blocks(shape)
    padded = np.pad(image.astype(float), 24, mode="symmetric")
    responses = np.array([signal.convolve(padded, kernel, "valid") for kernel in filter_bank()])
    details = np.concatenate([responses[1:20], responses[20:], -responses[20:]])
    np.testing.assert_allclose(max_response(image), responses[0] + details.max(axis=0), atol=1e-5)


@pytest.mark.parametrize(
    ("index", "sigma", "orders", "sign"),
    [
        (0, 10, [(0, 0)], 1),
        (1, 10, [(2, 0), (0, 2)], -1),
        (2, (1, 3), [(2, 0)], -1),
        (17, (12, 4), [(0, 2)], -1),
        (26, (2, 6), [(1, 0)], -1),
    ],
)
def test_the_bank_holds_gaussian_derivatives(index, sigma, orders, sign):
    impulse = signal.unit_impulse((49, 49), "mid")
    derivatives = [ndimage.gaussian_filter(impulse, sigma, o, radius=24) for o in orders]
    expected = sign * np.sum(derivatives, axis=0)
    expected -= expected.mean() if index else 0
    np.testing.assert_allclose(filter_bank()[index], expected / np.abs(expected).sum(), atol=1e-9)


def test_max_response_turns_with_the_image():
    _, image = blocks((50, 70))
    turned = max_response(np.rot90(image))
    np.testing.assert_allclose(turned, np.rot90(max_response(image)), atol=1e-5)


@pytest.mark.parametrize(("cutoff", "order"), [(0.02, 1), (0.1, 2), (0.3, 5)])
def test_butterworth_matches_scikit_image_on_the_mirrored_image(cutoff, order):
    _, image = blocks((37, 50))
    mirrored = np.pad(image.astype(float), ((0, 37), (0, 50)), mode="symmetric")
    low, high = (filters.butterworth(mirrored, cutoff, h, order)[:37, :50] for h in (False, True))
    settings = {"cutoff": cutoff, "order": order}
    np.testing.assert_allclose(butterworth_low(image, **settings), low, atol=1e-5)
    np.testing.assert_allclose(butterworth_high(image, **settings), high + 0.5, atol=1e-5)


def test_clahe_matches_scikit_image():
    image = stretched(blocks((64, 96))[1]).astype(np.float32)
    expected = exposure.equalize_adapthist(image, (16, 24), clip_limit=0.02)
    np.testing.assert_allclose(clahe(image, clip_limit=0.02, tiles=4), expected, atol=1e-6)


def test_diffusion_matches_a_loop_over_neighbours():
    _, image = blocks((20, 23))
    mean = ndimage.gaussian_filter(stretched(image), 1.5)
    deviation = np.sqrt(ndimage.gaussian_filter(stretched(image) ** 2, 1.5) - mean**2)
    distances = {
        (a, b): np.hypot(mean[a] - mean[b], deviation[a] - deviation[b])
        for a in np.ndindex(20, 23)
        for b in [(a[0] + 1, a[1]), (a[0], a[1] + 1)]
        if b[0] < 20 and b[1] < 23
    }
    edge = np.quantile(list(distances.values()), 0.6)
    expected = image.astype(float)
    for _ in range(5):
        before = expected.copy()
        for (a, b), distance in distances.items():
            flow = 0.2 * (before[b] - before[a]) / (1 + (distance / edge) ** 2)
            expected[a] += flow
            expected[b] -= flow
    actual = diffusion(image, iterations=5, scale=1.5, quantile=0.6)
    np.testing.assert_allclose(actual, expected, atol=1e-5)


def one_round_of_wnnm(image, noise, patch, similar, search):
    padded = np.pad(image, (search, search + patch), mode="symmetric")
    sums, counts = np.zeros_like(padded), np.zeros_like(padded)
    for top, left in product(*(range(search, search + n, patch) for n in image.shape)):
        reference = padded[top : top + patch, left : left + patch]
        places = [
            np.s_[top + down : top + down + patch, left + across : left + across + patch]
            for down, across in product(range(-search, search + 1), repeat=2)
        ]
        places = sorted(places, key=lambda p: ((padded[p] - reference) ** 2).sum())[:similar]
        group = np.array([padded[place].ravel() for place in places])
        u, s, vt = np.linalg.svd(group - group.mean(axis=0), full_matrices=False)
        shrunk = s
        for _ in range(300):  # the reweighting whose limit the filter takes in one step
            shrunk = np.maximum(s - 4 * np.sqrt(2 * similar) * noise**2 / (shrunk + 1e-16), 0)
        for place, estimate in zip(places, u * shrunk @ vt + group.mean(axis=0), strict=True):
            sums[place] += estimate.reshape(patch, patch)
            counts[place] += 1
    inside = tuple(slice(search, search + n) for n in image.shape)
    return sums[inside] / counts[inside]


def test_wnnm_matches_reweighted_singular_value_thresholding():
    _, image = blocks((26, 35))
    noisy = stretched(image)
    first = one_round_of_wnnm(noisy, 0.1, 4, 12, 3)
    second = one_round_of_wnnm(first + 0.1 * (noisy - first), 0.02, 4, 12, 3)
    actual = wnnm(image, noise=0.1, patch=4, similar=12, search=3, iterations=2)
    np.testing.assert_allclose(actual, second * np.ptp(image) + image.min(), atol=1e-4)


@pytest.mark.parametrize("denoise", [diffusion, lambda image: wnnm(image, noise=0.08)])
def test_denoisers_keep_edges_better_than_any_gaussian(denoise):
    clean, noisy = blocks((96, 96), square=48)
    blurs = [ndimage.gaussian_filter(noisy, sigma) for sigma in (0.4, 0.6, 0.8, 1, 1.5, 2, 3)]
    assert np.abs(denoise(noisy) - clean).mean() < min(np.abs(b - clean).mean() for b in blurs)
