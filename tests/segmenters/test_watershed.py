import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from skimage import draw

from bench_datasets.breast_usg import breast_usg
from bench_methods.segmenters.watershed import watershed

SPAN = st.lists(st.integers(0, 40), min_size=2, max_size=2, unique=True).map(sorted)


@pytest.mark.parametrize("box", [(30, 20, 91, 121), (24, 30, 85, 131)], ids=["exact", "shifted"])
def test_the_outline_follows_the_lesion_and_not_the_box(dice, box):
    diamond = draw.polygon2mask((120, 150), [(30, 70), (60, 120), (90, 70), (60, 20)])
    speckle = np.random.default_rng(0).uniform(0.7, 1.3, diamond.shape)
    image = (np.where(diamond, 0.2, 0.6) * speckle).astype(np.float32)
    assert dice(watershed(image, box), diamond) > 0.85  # the exact box's ellipse scores 0.78


def test_a_lesion_in_the_corner_stays_in_place(dice):
    lesion = np.hypot(*(np.indices((80, 90)) - 20)) <= 20
    assert (
        dice(watershed(np.where(lesion, 0.1, 0.7).astype(np.float32), (0, 0, 41, 41)), lesion)
        > 0.95
    )


@given(rows=SPAN, columns=SPAN)
def test_any_box_gives_one_solid_piece_that_reaches_into_it(rows, columns):
    image = np.random.default_rng(0).random((40, 40), np.float32)
    mask = watershed(image, (rows[0], columns[0], rows[1], columns[1]), thresholds=3)
    assert ndimage.label(mask)[1] == 1
    assert np.array_equal(ndimage.binary_fill_holes(mask), mask)
    assert mask[slice(*rows), slice(*columns)].any()


@pytest.mark.parametrize("box", [(5, 5, 5, 9), (-1, 0, 4, 4), (0, 0, 4, 11)])
def test_a_box_that_is_empty_or_outside_is_refused(box):
    with pytest.raises(ValueError, match=r"^box"):
        watershed(np.zeros((10, 10), np.float32), box)


def test_real_lesions_that_were_not_tuned_on(shared, dice):
    cases = sorted(breast_usg(str(shared / "data/breast_usg")).cases, key=lambda case: case.id)
    scans = (case.views[0].load() for case in cases[1::4])
    assert np.mean([dice(watershed(scan.image, scan.box), scan.mask) for scan in scans]) >= 0.88
