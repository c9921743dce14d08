import os
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from bench.audit import audit
from bench.audit.summary import describe
from bench_datasets.cohort import Case, Cohort, DataError, Finding


@pytest.fixture
def flawed(case, noise):
    lesion, speck = np.tri(12, dtype=bool), np.arange(144).reshape(12, 12) == 50
    cases = (
        case("good", noise(0), mask=lesion, box=(0, 0, 12, 12), patient="p"),
        case("copy", noise(0), mask=lesion, label=1),
        case("empty", noise(1), mask=np.zeros_like(lesion), patient="p"),
        case("speck", noise(2), mask=speck, label=1),
        case("bare", noise(3)),
        case("black", np.zeros((12, 12)), mask=lesion),
        case("black too", np.zeros((12, 12)), mask=lesion, label=None),
        case("cut", DataError("cut.png is cut short.")),
        case("half", noise(4), DataError("The mask does not fit."), mask=lesion),
    )
    return Cohort(cases, findings=(Finding("left_out", "Row 3 has no label."),))


def test_all_flaws_are_listed_at_once_and_only_unreadable_files_are_fatal(flawed):
    result = audit(flawed)
    assert [(f.kind, f.case, f.fatal) for f in result.findings] == [
        ("left_out", "", False),
        ("no_mask", "bare", False),
        ("flat_image", "black", False),
        ("flat_image", "black too", False),
        ("unreadable", "cut", True),
        ("empty_mask", "empty", False),
        ("unreadable", "half", True),
        ("one_pixel_mask", "speck", False),
        ("duplicate", "copy", False),
    ]
    assert result.outlined == {"good", "copy", "speck", "black", "black too"}
    assert result.boxed == {"good"}


def test_the_summary_counts_the_cohort_and_ends_on_what_is_fatal(flawed):
    lines = describe(flawed, audit(flawed))
    assert lines[:7] == [
        "9 cases of 8 patients.",
        "  benign: 6 cases of 5 patients",
        "  malignant: 2 cases of 2 patients",
        "  no label: 1 case of 1 patient",
        "5 with an outline, 1 with a box.",
        "1 pair of duplicates, 1 with labels that disagree.",
        "Every split keeps a patient's cases and their duplicates on one side: 7 groups.",
    ]
    assert lines[-2:] == ["  cut.png is cut short.", "  half: The mask does not fit."]


def test_the_summary_cuts_short_only_what_is_not_fatal(case):
    broken = [case(f"x{n}", DataError(f"x{n} is missing.")) for n in range(9)]
    cohort = Cohort((*broken, *(case(f"y{n}", np.zeros((3, 3))) for n in range(9))))
    text = "\n".join(describe(cohort, audit(cohort)))
    assert (text.count("is missing"), text.count("single grey level")) == (9, 5)
    assert "and 4 more" in text


def test_a_cohort_without_labels_has_duplicates_but_no_conflicts(case, noise):
    result = audit(Cohort(tuple(case(id, noise(0), label=None) for id in "ab")))
    assert (result.duplicates, result.conflicts) == ((("a", "b"),), ())


@given(
    st.lists(
        st.tuples(st.sampled_from("abcdefgh"), st.integers(0, 9), st.sampled_from([None, *"xyz"])),
        min_size=1,
        max_size=9,
    ),
    st.randoms(),
)
def test_groups_are_the_connected_cases_in_any_order(case, noise, rows, random):
    cases = [case(str(n), noise(seed), patient=p, group=g) for n, (p, seed, g) in enumerate(rows)]
    linked = [
        [any(x == y and x is not None for x, y in zip(a, b, strict=True)) for a in rows]
        for b in rows
    ]
    _, part = connected_components(np.array(linked))
    expected = {
        str(n): min(row[0] for row, p in zip(rows, part, strict=True) if p == part[n])
        for n in range(len(rows))
    }
    result = audit(Cohort(tuple(cases)))
    assert result.groups == expected
    assert audit(Cohort(tuple(random.sample(cases, len(cases))))) == result


def test_workers_give_the_same_audit(copies, cohort, monkeypatch, tmp_path):
    pictures = {str(seed): copies.tissue(seed // 2).resize((300 + seed, 250)) for seed in range(6)}
    alone = audit(cohort(pictures))
    monkeypatch.setenv("BENCH_CORES", "2")
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path))
    assert audit(cohort(pictures)) == alone
    assert len(alone.duplicates) == 3


def test_a_repeat_loads_nothing_but_sees_new_labels_and_new_pixels(case, noise):
    a, b = case("a", noise(71)), case("b", noise(71))
    first = audit(Cohort((a, b)))
    assert audit(Cohort((b, a))) == first
    assert audit(Cohort((a, replace(b, label=1)))).conflicts == (("a", "b"),)
    assert a.views[0].loads == 1
    assert audit(Cohort((a, case("b", noise(72))))).duplicates == ()


def test_a_file_that_becomes_readable_is_read_again(case, noise, monkeypatch):
    def refuse():
        raise DataError("Permission denied.")

    cohort = Cohort((case("a", noise(73)),))
    with monkeypatch.context() as patch:
        patch.setattr(cohort.cases[0].views[0], "load", refuse)
        assert [finding.fatal for finding in audit(cohort).findings] == [True]
    assert audit(cohort).findings == ()


def test_a_file_that_crashes_its_decoder_is_named(case, noise, monkeypatch):
    monkeypatch.setattr("bench.parallel.cores", lambda: 2)
    crash = case("crash", noise(74))
    monkeypatch.setattr(crash.views[0], "load", lambda: os._exit(1))
    (finding,) = audit(Cohort((crash, case("fine", noise(75))))).findings
    assert finding.fatal
    assert "crash.png" in finding.detail


def test_cases_without_images_are_neither_outlined_nor_boxed():
    result = audit(Cohort((Case("a", "p", 0), Case("b", "p", 1))))
    assert (result.groups, result.outlined, result.boxed) == ({"a": "p", "b": "p"}, set(), set())


def test_a_mask_that_was_read_as_a_scan_is_named(cohort, noise):
    found = audit(cohort({"a": noise(0), "a_m": 255 * np.tri(12)})).findings
    assert [(f.kind, f.case, f.fatal) for f in found] == [("mask_as_image", "a_m", False)]
