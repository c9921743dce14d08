"""What holds for every filter."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from bench_methods.filters.butterworth import butterworth_high, butterworth_low
from bench_methods.filters.clahe import clahe
from bench_methods.filters.diffusion import diffusion
from bench_methods.filters.max_response import max_response
from bench_methods.filters.wnnm import wnnm

FILTERS = [max_response, butterworth_low, butterworth_high, wnnm, clahe, diffusion]
every_filter = pytest.mark.parametrize("apply", FILTERS)


@every_filter
@given(
    levels=arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=30)), flip=st.booleans()
)
def test_any_image_gives_an_image(apply, levels, flip):
    image = levels.astype(np.float32) / 255
    image = image.T[::-1] if flip else image
    image.flags.writeable = False
    result = apply(image)
    assert (result.shape, result.dtype) == (image.shape, np.float32)
    assert 0 <= result.min() <= result.max() <= 1


@every_filter
@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (33, 47)])
@pytest.mark.parametrize("grey", [0, 0.3, 1])
def test_a_flat_image_stays_exactly_flat(apply, shape, grey):
    expected = np.float32(0.5 if apply is butterworth_high else grey)
    assert (apply(np.full(shape, grey, np.float32)) == expected).all()


@every_filter
def test_twelve_bits_in_a_sixteen_bit_file_give_the_same_picture(apply):
    image = np.random.default_rng(0).uniform(0.3, 0.7, (40, 50)).astype(np.float32)
    bright, dim = apply(image), apply(image / 16)
    assert np.corrcoef(bright.ravel(), dim.ravel())[0, 1] > 0.9999


@pytest.mark.parametrize(
    ("apply", "key", "value"),
    [
        (butterworth_low, "cutoff", 0),
        (butterworth_high, "cutoff", 30),
        (butterworth_low, "order", 1.5),
        (clahe, "clip_limit", 2),
        (clahe, "tiles", 0),
        (diffusion, "iterations", -1),
        (diffusion, "scale", "wide"),
        (diffusion, "quantile", 70),
        (wnnm, "noise", 15),
        (wnnm, "patch", 1),
        (wnnm, "similar", 1000),
        (wnnm, "search", 0),
        (wnnm, "iterations", 0),
    ],
)
def test_a_bad_setting_is_named(apply, key, value):
    with pytest.raises(ValueError, match=f"^{key} must be"):
        apply(np.zeros((8, 8), np.float32), **{key: value})
