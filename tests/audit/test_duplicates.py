from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image as Picture

from bench.audit import audit, shared_images
from bench_datasets.cohort import Cohort
from bench_datasets.phantoms.mammograms import phantom_pairs
from bench_datasets.phantoms.ultrasound import phantom


def test_every_kind_of_copy_is_paired_with_its_original_alone(copies, cohort):
    pictures = {}
    for seed, change in enumerate(copies.CHANGES):
        original = pictures[change.__name__] = copies.tissue(seed)
        pictures[f"{change.__name__} copy"] = change(original, np.random.default_rng(seed))
    expected = {(change.__name__, f"{change.__name__} copy") for change in copies.CHANGES}
    assert set(audit(cohort(pictures)).duplicates) == expected


def test_findings_say_how_alike_a_pair_is_and_put_opposite_labels_first(copies, case):
    one, other = copies.tissue(0), copies.tissue(1)
    cases = (
        case("a", one),
        case("b", one.resize((400, 336))),
        case("c", other),
        case("d", other, label=1),
    )
    result = audit(Cohort(cases))
    assert [(f.kind, f.case, f.other_case, f.detail) for f in result.findings] == [
        (
            "duplicate",
            "c",
            "d",
            "The same pixels: c and d. Their labels disagree: benign and malignant.",
        ),
        ("duplicate", "a", "b", "Near copies of one picture: a and b."),
    ]
    assert result.conflicts == (("c", "d"),)


@given(st.booleans(), st.integers(10, 350))
def test_a_copy_is_found_at_any_angle(copies, cohort, mirrored, degrees):
    picture = copies.tissue(degrees, (280, 235))
    copy = picture.transpose(Picture.Transpose.FLIP_LEFT_RIGHT) if mirrored else picture
    copy = copy.rotate(degrees, Picture.Resampling.BILINEAR)
    [finding] = audit(cohort({"a": picture, "b": copy})).findings
    assert finding.detail.endswith(f", {'mirrored' if mirrored else 'rotated'}: a and b.")


@pytest.mark.parametrize("degrees", [-20, 15, 25])
def test_a_wide_scan_is_found_after_it_was_tilted_and_then_squeezed(copies, cohort, degrees):
    picture = copies.tissue(0, (640, 400))
    pair = {"a": picture, "b": picture.rotate(degrees, Picture.Resampling.BILINEAR)}
    squeezed = {name: each.resize((224, 224)) for name, each in pair.items()}
    assert audit(cohort(squeezed)).duplicates == (("a", "b"),)


@pytest.mark.parametrize("size", [(32, 32), (280, 235)])
def test_an_augmented_cohort_has_a_group_for_each_original(copies, cohort, size):
    pictures = {
        f"{seed}-{turn.name}": copies.tissue(seed).resize(size).transpose(turn)
        for seed in range(4)
        for turn in Picture.Transpose
    }
    groups = audit(cohort(pictures)).groups
    assert groups == {name: f"{name[0]}-FLIP_LEFT_RIGHT" for name in pictures}


@pytest.mark.parametrize("side", [32, 64])
def test_a_small_patch_is_recognised_after_compression(copies, cohort, side):
    patches = {str(seed): copies.tissue(seed).crop((99, 99, 299, 299)) for seed in range(8)}
    patches = {name: patch.resize((side, side)) for name, patch in patches.items()}
    patches["copy"] = copies.recompressed(patches["3"], np.random.default_rng(0))
    assert audit(cohort(patches)).duplicates == (("3", "copy"),)


def test_a_dim_copy_is_recognised(copies, cohort):
    picture = np.asarray(copies.tissue(0))
    assert audit(cohort({"a": picture, "b": picture / 256})).duplicates == (("a", "b"),)


def test_close_copies_do_not_hide_further_ones(copies, cohort):
    whole = copies.tissue(0)
    parts = {"whole": whole, "part": whole.crop((90, 70, 500, 400))}
    pictures = {
        f"{name} {shade}": np.asarray(part) * (1 - shade / 100)
        for name, part in parts.items()
        for shade in range(4)
    }
    assert set(audit(cohort(pictures)).duplicates) == set(combinations(sorted(pictures), 2))


@pytest.mark.parametrize("size", [(960, 720), (400, 300)])
@pytest.mark.parametrize("width", [560, 150])
def test_a_shared_screen_makes_no_duplicates_and_hides_none(copies, cohort, size, width):
    random = np.random.default_rng(0)

    def screen(seed):
        picture = copies.tissue(seed, (width, 470)).crop((0, 0, 560, 470))
        return copies.recompressed(copies.framed(picture, random).resize(size), random)

    pictures = {str(seed): screen(seed) for seed in range(8)}
    assert audit(cohort(pictures)).duplicates == ()
    if width == 560:
        assert audit(cohort(pictures | {"copy": screen(2)})).duplicates == (("2", "copy"),)


def test_a_shared_annotation_makes_no_duplicates(copies, cohort):
    pictures = {
        str(seed): copies.annotated(copies.tissue(seed), np.random.default_rng(0))
        for seed in range(8)
    }
    assert audit(cohort(pictures)).duplicates == ()


@pytest.mark.parametrize("make", [phantom, phantom_pairs])
def test_phantoms_have_nothing_to_find(make):
    assert audit(make(patients=24)).findings == ()


@given(st.lists(st.tuples(st.integers(1, 70), st.integers(1, 70)), min_size=1, max_size=4))
def test_strangers_of_any_size_are_no_duplicates(cohort, noise, shapes):
    pictures = {str(seed): noise(seed, shape) for seed, shape in enumerate(shapes)}
    assert audit(cohort(pictures)).duplicates == ()


def test_a_thousand_copies_are_one_group_without_half_a_million_pairs(cohort, noise):
    result = audit(cohort({f"{n:04}": noise(0, (4, 4)) for n in range(1000)}))
    assert set(result.groups.values()) == {"0000"}
    assert len(result.duplicates) == 999


def test_one_picture_in_both_views_is_a_finding_but_no_pair(case, noise):
    result = audit(Cohort((case("a", noise(0), noise(0)), case("b", noise(1), noise(2)))))
    assert [(f.kind, f.case) for f in result.findings] == [("repeated_view", "a")]
    assert result.duplicates == ()


def test_shared_images_are_those_across_two_cohorts(copies, cohort):
    x, y, z = map(copies.tissue, range(3))
    ours = cohort({"3": x, "2": y, "1": y})
    theirs = cohort({"1": z, "2": x.crop((40, 30, 500, 440)), "3": z})
    assert shared_images(ours, theirs) == [("3", "2")]
    assert shared_images(theirs, ours) == [("2", "3")]


def test_the_published_duplicates_of_busi_are_found(shared, cohort):
    folder = shared / "data/busi"
    groups = pd.read_csv(folder / "known_duplicates.csv").groupby("group")["image"]
    known = {pair for _, images in groups for pair in combinations(sorted(images), 2)}
    pictures = {path.stem: Picture.open(path).convert("L") for path in folder.rglob("*).png")}
    found = set(audit(cohort(pictures)).duplicates)
    assert len(found & known) >= 0.9 * len(known)
    assert len(found - known) <= 0.02 * len(found)
    assert ("benign (433)", "malignant (145)") in found


def test_the_patients_of_breast_usg_are_all_different(shared, cohort):
    paths = (shared / "data/breast_usg").rglob("case???.png")
    result = audit(cohort({path.stem: Picture.open(path).convert("L") for path in paths}))
    assert len(set(result.groups.values())) == 256
