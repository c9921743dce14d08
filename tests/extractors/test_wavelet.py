import numpy as np
import pytest
import pywt
from scipy.stats import kurtosis, median_abs_deviation, skew

from bench_methods.extractors.wavelet import wavelet

pytestmark = pytest.mark.filterwarnings("ignore:Level value")

PATCH = np.random.default_rng(0).random((64, 64), np.float32) / 4
WHOLE = np.ones(PATCH.shape, bool)


def slow_details(patch, name, depth):
    approximation, *levels = pywt.wavedec2(patch.astype(float), name, level=depth)
    height, width = patch.shape
    top, left = (height - height // 2) // 2, (width - width // 2) // 2
    for label, kept in {
        "horizontal": [0],
        "vertical": [1],
        "diagonal": [2],
        "all": [0, 1, 2],
    }.items():
        details = [[band * (k in kept) for k, band in enumerate(level)] for level in levels]
        rebuilt = pywt.waverec2([0 * approximation, *details], name)
        yield label, rebuilt[top : top + height // 2, left : left + width // 2]


def slow_clip(image, limit):
    if limit is None:
        return image
    deviation = median_abs_deviation([image, -image], axis=None, scale="normal")
    return image.clip(-limit * deviation)


def slow_statistics(image, name):
    packets = pywt.WaveletPacket2D(image, name, "symmetric", maxlevel=2).get_level(2)
    for band, values in {"image": image, **{node.path: node.data for node in packets}}.items():
        yield f"{band}_skewness", skew(values, None)
        yield f"{band}_kurtosis", kurtosis(values, None, fisher=False)
        for lines, axis in (("rows", 1), ("columns", 0)):
            kurtoses = kurtosis(values, axis, fisher=False)
            yield f"{band}_ksi_{lines}", kurtosis(kurtoses, fisher=False)
            yield f"{band}_ci_skewness_{lines}", skew(values, axis).var()
            yield f"{band}_ci_kurtosis_{lines}", kurtoses.var()
            yield f"{band}_avi_{lines}", values.var(axis).mean()
    for depth in (3, 4):
        approximation, *levels = pywt.wavedec2(image, name, level=depth)
        energies = np.array([[(band**2).sum() for band in level] for level in levels[::-1]])
        shares = energies / (energies.sum() + (approximation**2).sum())
        for way, by_level in zip("hvd", shares.T, strict=True):
            yield f"{way}_of{depth}_pev", by_level.var()
            for level, share in enumerate(by_level, 1):
                yield f"{way}{level}_of{depth}_energy", share


@pytest.mark.parametrize(
    ("shape", "enhancement", "depth", "dark_limit", "analysis"),
    [
        ((64, 64), "db32", 2, 2, "db4"),
        ((45, 601), "sym5", 1, None, "db2"),
        ((1088, 50), "bior2.2", 3, 1.5, "coif1"),
    ],
)
def test_every_statistic_matches_pywavelets_with_scipy(
    shape, enhancement, depth, dark_limit, analysis
):
    patch = np.random.default_rng(1).random(shape, np.float32) ** 3
    expected = {
        f"wavelet_{detail}_{name}": value
        for detail, image in slow_details(patch, enhancement, depth)
        for name, value in slow_statistics(slow_clip(image, dark_limit), analysis)
    }
    ours = wavelet(
        patch,
        patch >= 0,
        enhancement=enhancement,
        dropped_level=depth,
        dark_limit=dark_limit,
        analysis=analysis,
        log=False,
    )
    assert len(ours) == 788
    assert ours == pytest.approx(expected, rel=1e-6)


def test_the_logarithm_keeps_the_sign_of_skewness():
    raw, tamed = wavelet(PATCH, WHOLE, log=False), wavelet(PATCH, WHOLE)
    expected = {
        f"{name}_log": np.arcsinh(value) if name.endswith("skewness") else np.log(value)
        for name, value in raw.items()
    }
    assert tamed == pytest.approx(expected)


def test_new_and_classical_statistics_make_up_all():
    new, classical = (wavelet(PATCH, WHOLE, statistics=kind) for kind in ("new", "classical"))
    assert (len(new), len(classical)) == (568, 220)
    assert new | classical == wavelet(PATCH, WHOLE)
    assert all({"ksi", "ci", "avi", "pev"} & set(name.split("_")) for name in new)


def test_a_mask_within_a_film_takes_its_context_from_the_film():
    film = np.pad(PATCH, [(10, 30), (50, 5)], constant_values=1)
    mask = np.pad(np.ones((32, 32), bool), [(26, 46), (66, 21)])
    assert wavelet(film, mask) == wavelet(PATCH, WHOLE)


def test_a_calcification_raises_the_new_statistics():
    calcified = PATCH.copy()
    calcified[30, 33] = 1
    before, after = wavelet(PATCH, WHOLE), wavelet(calcified, WHOLE)
    for statistic in ("ksi", "ci_skewness", "ci_kurtosis", "avi"):
        name = f"wavelet_all_image_{statistic}_rows_log"
        assert after[name] > before[name]


def test_a_dark_speck_does_not_pass_for_a_calcification():
    tissue = PATCH / 4 + 0.5
    bright, dark = tissue.copy(), tissue.copy()
    bright[30, 33], dark[30, 33] = 0.8, 0.25

    def rise(patch, **settings):
        name = "wavelet_all_image_ci_kurtosis_rows_log"
        return wavelet(patch, WHOLE, **settings)[name] - wavelet(tissue, WHOLE, **settings)[name]

    assert rise(dark, dark_limit=None) > rise(bright, dark_limit=None) / 2
    assert rise(dark) < rise(bright) / 10
