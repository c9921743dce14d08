import re

import numpy as np
from PIL import Image as Picture

from bench.audit import audit
from bench.audit.sheet import write_contact_sheet
from bench_datasets.cohort import Cohort, DataError


def square(top, left, side, size=120):
    mask = np.zeros((size, size), bool)
    mask[top : top + side, left : left + side] = True
    return mask


def write(cases, folder, outline=None):
    cohort = Cohort(tuple(cases))
    return write_contact_sheet(cohort, audit(cohort), folder, outline).parent


def read(folder, page):
    text = (folder / page).read_text("utf-8")
    return text, [folder / source for source in re.findall(r'<img src="(.*?)"', text)]


def extent(path, sign):
    """Of the yellow pixels if `sign` is 1, and of the blue ones if it is -1."""
    red, _, blue = np.moveaxis(np.asarray(Picture.open(path), int), 2, 0)
    places = np.argwhere(sign * (red - blue) > 90)
    return [*places.min(axis=0), *(places.max(axis=0) + 1)]


def test_both_outlines_are_drawn_where_they_lie(case, noise, tmp_path):
    lesion = case("a", noise(0, (120, 120)), mask=square(10, 40, 40))
    text, (picture,) = read(write([lesion], tmp_path, lambda _: square(30, 50, 40)), "cases-1.html")
    np.testing.assert_allclose(extent(picture, 1), [30, 120, 150, 240], atol=1)
    np.testing.assert_allclose(extent(picture, -1), [90, 150, 210, 270], atol=1)
    assert "Dice 0.38" in text  # 20 x 30 of 40 x 40


def test_a_box_and_a_speck_in_a_large_image_can_be_seen(case, tmp_path):
    black = np.zeros((1440, 1440))
    cases = (
        case("a", black, box=(40, 80, 400, 800)),
        case("b", black, mask=square(800, 400, 1, 1440)),
    )
    _, (box, speck) = read(write(cases, tmp_path), "cases-1.html")
    np.testing.assert_allclose(extent(box, 1), [10, 20, 100, 200], atol=1)
    np.testing.assert_allclose(extent(speck, 1), [200, 100, 200, 100], atol=2)


def test_duplicates_stand_side_by_side_and_ids_stay_text(case, noise, tmp_path):
    id = '../<script>"x"</script>'
    folder = write([case(id, noise(0)), case("b", noise(0)), case("c", noise(1))], tmp_path)
    text, pictures = read(folder, "duplicates-1.html")
    assert text.count("<article") == 1
    assert [picture.exists() for picture in pictures] == [True, True]
    for page in "index.html", "duplicates-1.html", "cases-1.html":
        text, _ = read(folder, page)
        assert "&lt;script&gt;" in text
        assert "<script" not in text


def test_a_broken_file_or_segmenter_does_not_cost_the_sheet(case, noise, tmp_path):
    def outline(view):
        raise ValueError("no seed point")

    cases = case("a", noise(0)), case("b", DataError("b.png is missing."))
    text, pictures = read(write(cases, tmp_path, outline), "cases-1.html")
    assert len(pictures) == 1
    assert text.index("b.png is missing.") < text.index("no seed point")


def test_a_large_cohort_is_paged_and_a_later_sheet_leaves_none_of_it(case, noise, tmp_path):
    cases = [case(f"{n:03}", noise(n, (2, 30))) for n in range(125)]
    folder = write(cases, tmp_path)
    assert [len(read(folder, f"cases-{n}.html")[1]) for n in (1, 2)] == [120, 5]
    assert 'href="cases-2.html"' in read(folder, "index.html")[0]
    write(cases[:1], tmp_path)
    assert {path.name for path in folder.rglob("[!.]*.*")} == {
        "index.html",
        "cases-1.html",
        "0.jpg",
    }
