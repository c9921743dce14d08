import numpy as np
from scipy import ndimage

from bench_datasets.phantoms.calcifications import phantom_calc
from bench_methods.segmenters.calcifications import calcifications


def slope(shape=(64, 64)):
    noise = np.random.default_rng(0).uniform(-0.01, 0.01, shape)
    return (np.linspace(0.4, 0.7, shape[1]) + noise).astype(np.float32)


def test_bright_spots_are_marked_but_not_dark_ones_or_lone_pixels():
    image, spots = slope(), np.zeros((64, 64), bool)
    spots[10:12, 8:10] = spots[40:43, 50:52] = True
    image[spots] += 0.08
    image[30:32, 30:32] -= 0.08
    image[55, 20] += 0.08
    assert np.array_equal(calcifications(image), spots)
    assert calcifications(image, min_pixels=1)[55, 20]


def test_the_strongest_pixel_is_marked_where_nothing_passes():
    image = slope()
    image[20, 30] += 0.05
    assert np.argwhere(calcifications(image, threshold=50)).tolist() == [[20, 30]]


def test_a_film_is_searched_only_inside_the_breast():
    rows, columns = np.indices((256, 200))
    depth = 1 - np.hypot((rows - 128) / 120, columns / 140)
    image = (slope((256, 200)) * np.clip(4 * depth, 0, 1)).astype(np.float32)
    image[120:122, 50:52] += 0.1
    image[10:13, 180:183] = 1
    mask = calcifications(image)
    assert mask[120:122, 50:52].all()
    assert not mask[depth < 0].any()


def test_finer_pixels_keep_a_spot_of_the_same_size_whole(dice):
    image = slope((256, 256))
    spot = np.hypot(*(np.indices(image.shape) - 128)) <= 8
    image += 0.06 * ndimage.gaussian_filter(spot.astype(np.float32), 1)
    assert dice(calcifications(image, 0.05), spot) > 0.8 > dice(calcifications(image, 0.2), spot)


def test_phantom_clusters_are_found(dice):
    scans = [case.views[0].load() for case in phantom_calc(patients=30, task="malignancy").cases]
    assert np.mean([dice(calcifications(scan.image), scan.mask) for scan in scans]) > 0.75


def test_a_scratch_and_the_edge_of_a_film_are_not_marked():
    image = slope((256, 200))
    image[:, 150:] = image[:2] = image[:, :3] = 0
    image[200, 30:120] += 0.1
    image[120:122, 50:52] += 0.1
    marked = np.argwhere(calcifications(image))
    assert marked.tolist() == [[120, 50], [120, 51], [121, 50], [121, 51]]
