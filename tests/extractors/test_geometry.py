"""Outlines, skeletons and dilation, against libraries and plane geometry."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage
from scipy.spatial import Delaunay
from skimage.measure import regionprops
from skimage.morphology import disk

from bench_methods.extractors import outline as polygons
from bench_methods.extractors.regions import dilate, erode
from bench_methods.extractors.skeleton import _triangulate, skeleton

masks = arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=12), fill=st.nothing())


@pytest.fixture(params=range(3))
def blob(request):
    """A random lobed region without holes."""
    noise = np.random.default_rng(request.param).normal(size=(120, 150))
    labels, _ = ndimage.label(ndimage.gaussian_filter(noise, 8) > 0, np.ones((3, 3)))
    return ndimage.binary_fill_holes(labels == np.bincount(labels[labels > 0]).argmax())


@given(masks, st.integers(1, 10), st.booleans())
def test_dilation_and_erosion_match_scipy(mask, radius, square):
    shape = np.ones((2 * radius + 1,) * 2) if square else disk(radius)
    padded, inner = np.pad(mask, radius), np.s_[radius:-radius, radius:-radius]
    assert (
        dilate(mask, radius, square=square) == ndimage.binary_dilation(padded, shape)[inner]
    ).all()
    worn = ndimage.binary_erosion(np.pad(mask, radius, constant_values=True), shape)[inner]
    assert (erode(mask, radius, square=square) == worn).all()


@given(masks.filter(np.any))
def test_the_walk_follows_every_outer_edge_of_the_largest_piece(mask):
    frame = np.pad(mask, 1)
    labels, count = ndimage.label(frame, np.ones((3, 3)))
    piece = max((ndimage.binary_fill_holes(labels == k + 1) for k in range(count)), key=np.sum)
    flat, width = piece.ravel(), frame.shape[1]
    edges = [
        [at, at + step]
        for at in np.flatnonzero(flat)
        for step in (-width, -1, 1, width)
        if not flat[at + step]
    ]
    starts = np.flatnonzero(frame & ~np.roll(frame, 1))
    assert sorted(polygons._longest_way_round(frame.ravel(), width, starts).tolist()) == edges


def test_the_ellipse_has_the_moments_of_the_pixels(blob):
    (region,) = regionprops(blob.astype(int))
    outline = polygons.trace_outline(blob)
    ellipse = polygons.equivalent_ellipse(outline)
    assert polygons.area(outline) == pytest.approx(region.area, rel=0.01)
    assert (ellipse.centre.imag, ellipse.centre.real) == pytest.approx(region.centroid, abs=0.1)
    assert 2 * ellipse.major == pytest.approx(region.axis_major_length, rel=0.01)
    assert 2 * ellipse.minor == pytest.approx(region.axis_minor_length, rel=0.01)


def test_the_inscribed_circle_is_the_peak_of_the_distance_map(blob):
    depth = ndimage.distance_transform_edt(np.pad(blob, 1)).max()
    assert skeleton(polygons.trace_outline(blob)).radius == pytest.approx(depth, abs=0.75)


@pytest.mark.parametrize("seed", range(3))
def test_the_triangles_are_delaunays(seed):
    angles = np.sort(np.random.default_rng(seed).uniform(0, 2 * np.pi, 40))
    x, y = 3 * np.cos(angles), np.sin(angles)
    theirs = np.sort(Delaunay(np.column_stack([x, y])).simplices)
    assert sorted(_triangulate(x, y)[:, :3].tolist()) == sorted(theirs.tolist())


def test_the_skeleton_of_a_rectangle_is_its_spine_and_four_diagonals():
    axis = skeleton(polygons.trace_outline(np.ones((100, 300), bool)))
    assert axis.end_points == 4
    # A diagonal ends about 7 pixels from the sides: 5 for pruning a right angle, 2 for smoothing.
    assert axis.length == pytest.approx(200 + 4 * (50 - 7) * 2**0.5, rel=0.01)


def test_hull_depths_of_a_notched_square():
    notched = np.array([0, 2 + 1j, 4, 4 + 4j, 4j])
    corners = polygons.convex_hull(notched)
    assert corners.tolist() == [0, 2, 3, 4]
    assert polygons.hull_depths(notched, corners) == pytest.approx([0, 1, 0, 0, 0])


@pytest.mark.parametrize(
    ("heights", "summits"),
    [
        ([0, 4, 2, 5, 0, 2, 0, 6], [3, 7]),  # a shallow dip parts nothing; a low hill is none
        ([4, 0, 0, 5], [3]),  # the curve is closed
        ([4, 5, 4], [1]),
        ([0, 0], []),
    ],
)
def test_peaks(heights, summits):
    assert polygons.peaks(np.array(heights, float), 1, 3).tolist() == summits
