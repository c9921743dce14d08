import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench_datasets.choices import Choices, Entry, choose
from bench_datasets.cohort import Case, DataError


def chosen(labels, metadata=None, **settings):
    entries = [
        Entry(Case(f"c{n}", f"p{n}", None, metadata[n] if metadata else {}), label)
        for n, label in enumerate(labels)
    ]
    return choose(entries, Choices(**settings))


def targets(labels, **settings):
    return [case.label for case in chosen(labels, **settings).cases]


@pytest.mark.parametrize(
    "labels",
    [
        *(("B", "M"), ("benign", "Malignant "), ("0", "1"), ("0.0", "1.0"), ("-1", "+1")),
        *(("False", "TRUE"), ("no", "yes"), ("normal", "mass"), ("b", "malignant")),
    ],
)
def test_malignant_or_true_is_positive(labels):
    assert targets(labels) == [0, 1]
    assert targets(labels[::-1]) == [1, 0]


@pytest.mark.parametrize("labels", [("1", "2"), ("A", "B"), ("F", "M"), ("-1", "0")])
def test_other_pairs_need_a_positive(labels):
    with pytest.raises(DataError, match=r"dataset\.positive="):
        chosen(labels)
    assert targets(labels, positive=labels[0]) == [1, 0]


def test_a_dash_is_a_class_only_beside_a_plus():
    assert (targets("-+"), targets("-01")) == ([0, 1], [0, 1])


THREE = ("benign", "malignant", "normal")


@pytest.mark.parametrize("settings", [{}, {"positive": "malignant"}])
def test_three_classes_are_listed(settings):
    with pytest.raises(DataError, match="benign, malignant, normal, but two classes"):
        chosen(THREE, **settings)


def test_merging_and_leaving_out(told):
    merged = chosen(THREE, negative=["Benign", "normal"])
    assert [case.label for case in merged.cases] == [0, 1, 0]
    assert merged.classes == ("benign or normal", "malignant")
    assert targets(THREE, exclude="normal") == [0, 1]
    assert targets(THREE, exclude="normal", negative=["benign", "normal"]) == [0, 1, 0]
    assert targets(["2", "3", "4", "5"], negative=2, positive=[4, 5]) == [0, 1, 1]
    assert "labelled 'benign' (1): c0" in told(chosen(THREE, negative="normal", positive="M"))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"positive": "malign"}, "No case has the label malign"),
        ({"positive": "M", "negative": "M"}, "both hold malignant"),
        ({"exclude": "benign"}, "The labels are malignant, but two"),
        ({"where": {"site": "A"}}, "dataset.where names 'site'"),
        ({"where": {"id": "c9"}}, "No case meets dataset.where"),
        ({"where": "site=A"}, "dataset.where takes"),
        ({"clinical": "age"}, "dataset.clinical names 'age'"),
        ({"subsample": 0.5}, "dataset.subsample"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(DataError, match=message):
        chosen(THREE[:2], **settings)


def test_for_prediction_any_labels_will_do():
    assert targets(["malignant", "new", "old"], labelled=False) == [1, None, None]
    assert targets(["0", "1", ""], labelled=False) == [0, 1, None]


CLINICAL = [
    {"age": "39", "site": "A", "birads": "3"},
    {"age": "40", "site": "a", "birads": "4a"},
    {"age": "61,5", "site": "B", "birads": "3"},
    {"site": "C"},
]


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ({"Site": "A"}, "01"),
        ({"site": ["A", "C"]}, "013"),
        ({"age": [">=40", "<70"]}, "12"),
        ({"site": "!=B", "id": "!=c0"}, "13"),
    ],
)
def test_where(where, ids):
    cohort = chosen("0101", CLINICAL, where=where, labelled=False)
    assert [case.id for case in cohort.cases] == [f"c{n}" for n in ids]


def test_clinical_columns_become_numbers_or_categories():
    columns = chosen("0101", CLINICAL, clinical=["age", "birads"]).columns
    assert list(columns) == ["age", "birads=3", "birads=4a"]
    np.testing.assert_array_equal(columns, [[39, 1, 0], [40, 0, 1], [61.5, 1, 0], [np.nan] * 3])


def test_the_problems_of_a_case_that_is_left_out_do_not_matter():
    entries = [
        Entry(Case(n, n, None), n, problems=(("missing", "gone"),) * (n == "2")) for n in "012"
    ]
    assert not any(finding.fatal for finding in choose(entries, Choices(exclude=2)).findings)
    with pytest.raises(DataError, match=r"two classes.* 2: gone"):
        choose(entries, Choices())


@given(st.integers(2, 39), st.integers(0, 99))
def test_a_subsample_is_whole_patients_in_proportion(size, seed):
    entries = [Entry(Case(f"c{n}", f"p{n // 3}", None), str(int(n < 30))) for n in range(120)]
    cases = choose(entries, Choices(subsample=size, seed=seed)).cases
    assert len(cases) == 3 * len({case.patient for case in cases}) == 3 * size
    assert 0 < sum(case.label for case in cases) / 3 == pytest.approx(size / 4, abs=1)
    assert cases == choose(entries[::-1], Choices(subsample=size, seed=seed)).cases


def test_the_seed_draws_other_patients():
    assert len({chosen("01" * 20, subsample=6, seed=seed).cases[0].id for seed in range(9)}) > 1
