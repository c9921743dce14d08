"""What holds for every segmenter."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays

from bench_datasets.phantoms.mammograms import phantom_pairs
from bench_methods.segmenters.breast import breast
from bench_methods.segmenters.calcifications import calcifications
from bench_methods.segmenters.watershed import watershed
from bench_methods.segmenters.whole import whole


def watershed_of_all(image, **settings):
    return watershed(image, (0, 0, *image.shape), **settings)


every_segmenter = pytest.mark.parametrize(
    "segment", [whole, partial(watershed_of_all, thresholds=3), breast, calcifications]
)


@every_segmenter
@given(levels=arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=30)))
def test_any_image_gives_a_mask_that_is_not_empty(segment, levels):
    image = levels.astype(np.float32) / 255
    image.flags.writeable = False
    mask = segment(image)
    assert (mask.shape, mask.dtype) == (image.shape, bool)
    assert mask.any()


@every_segmenter
def test_twelve_bits_in_a_sixteen_bit_file_give_the_same_mask(segment):
    image = phantom_pairs().cases[0].views[0].load().image
    assert np.array_equal(segment(image), segment(image / 16))


def test_whole_keeps_every_pixel():
    assert whole(np.zeros((3, 4), np.float32)).sum() == 12


@pytest.mark.parametrize(
    ("segment", "key", "value"),
    [
        (watershed_of_all, "thresholds", 0),
        (watershed_of_all, "smoothing", 3),
        (watershed_of_all, "prior", -1),
        (breast, "skin", 5),
        (breast, "muscle", False),
        (calcifications, "cutoff", 0),
        (calcifications, "threshold", "high"),
        (calcifications, "min_pixels", 0),
    ],
)
def test_a_bad_setting_is_named(segment, key, value):
    with pytest.raises(ValueError, match=f"^{key} must be"):
        segment(np.zeros((8, 8), np.float32), **{key: value})
