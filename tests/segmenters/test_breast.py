import numpy as np
import pytest
from scipy import ndimage

from bench_datasets.phantoms.mammograms import phantom_pairs
from bench_methods.segmenters.breast import breast

ROWS, COLUMNS = np.indices((256, 200))
BODY = np.hypot((ROWS - 120) / 130, COLUMNS / 150) < 1
MUSCLE = ROWS / 130 + COLUMNS / 45 < 1


def film(*, muscle=True):
    noise = np.random.default_rng(0).normal(0, 0.01, BODY.shape)
    return (0.05 + 0.4 * BODY + 0.2 * muscle * (MUSCLE & BODY) + noise).astype(np.float32)


def test_phantom_breasts_are_found_whichever_way_they_face(dice):
    for case in phantom_pairs(patients=8).cases:
        for scan in (view.load() for view in case.views):
            mask = breast(scan.image)
            assert dice(mask, scan.mask) > 0.95
            assert (mask & ~scan.mask).sum() < 0.005 * mask.sum()


def test_a_mirrored_film_gives_the_mirrored_mask():
    assert np.array_equal(breast(film()[:, ::-1]), breast(film())[:, ::-1])


def test_the_muscle_goes_unless_it_is_to_be_kept():
    assert breast(film())[MUSCLE].mean() < 0.01
    assert breast(film(), muscle="keep")[MUSCLE].mean() > 0.9


def test_nothing_is_cut_from_a_film_without_a_muscle():
    image = film(muscle=False)
    assert np.array_equal(breast(image), breast(image, muscle="keep"))


@pytest.mark.parametrize(("skin", "pixels"), [(0, 0), (0.04, 10)])
def test_the_rim_is_as_wide_as_asked(skin, pixels):
    assert breast(film(), skin=skin)[135].sum() == pytest.approx(149 - pixels, abs=2)


def test_a_label_on_the_faint_rim_and_tape_across_the_film_are_dropped():
    image = film()
    rim = ndimage.binary_dilation(BODY, iterations=8) & ~BODY
    label, tape = np.s_[100:140, 155:195], np.s_[40:44, 135:]
    image[rim], image[label], image[tape] = 0.15, 0.95, 0.5
    mask = breast(image)
    assert not mask[label].any()
    assert not mask[tape].any()
    assert mask[BODY & ~MUSCLE].mean() > 0.95


def test_black_padding_behind_the_chest_wall_changes_little(dice):
    padded = np.pad(film(), ((0, 0), (40, 16)))
    assert dice(breast(padded)[:, 40:-16], breast(film())) > 0.99


@pytest.mark.parametrize("zoom", [0.5, 5])
def test_resolution_changes_little(dice, zoom):
    mask = breast(ndimage.zoom(film(), zoom, order=1))
    assert dice(mask, ndimage.zoom(breast(film()), zoom, order=0)) > 0.98
