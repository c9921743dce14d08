import re

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import roc_auc_score

from bench.audit import audit
from bench_datasets.cohort import Case, Cohort

LABELS = np.arange(80) % 2


def table(columns, labels=LABELS, patients=None):
    ids = [f"r{n:03}" for n in range(len(labels))]
    cases = map(Case, ids, ids if patients is None else patients, map(int, labels))
    return Cohort(tuple(cases), columns=pd.DataFrame(columns).set_axis(ids)[::-1])


def shortcuts(cohort):
    return [f.detail.partition(" alone")[0] for f in audit(cohort).findings if f.kind == "shortcut"]


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


STORAGE = {
    "The image size": lambda n, y: {"shape": (8 + n % 7 + 6 * y, 8 + n % 11)},
    "The bit depth": lambda n, y: {"bits": 8 + 8 * y},
    "Having colour": lambda n, y: {"colour": bool(y)},
    "Having a mask": lambda n, y: {"mask": np.full((12, 12), bool(y))},
    "The scanner": lambda n, y: {"metadata": {"scanner": ["AC", "BD"][y][n // 2 % 2]}},
    "The site": lambda n, y: {"metadata": {"site": "north"} if y else {}},
}


def stored(case, noise, how, hints, labels):
    cases = []
    for n, (hint, label) in enumerate(zip(hints, labels, strict=True)):
        fields = how(n, int(hint))
        picture = noise(n, fields.pop("shape", (12, 12)))
        cases.append(case(f"c{n:02}", picture, label=int(label), **fields))
    return Cohort(tuple(cases))


@pytest.mark.parametrize("name", STORAGE)
def test_storage_is_a_shortcut_only_where_it_follows_the_label(case, noise, name):
    nearly = LABELS ^ (np.arange(80) < 4)
    assert shortcuts(stored(case, noise, STORAGE[name], nearly, LABELS)) == [name]
    assert shortcuts(stored(case, noise, STORAGE[name], np.arange(80) < 40, LABELS)) == []


def test_sizes_that_alternate_with_the_label_are_a_shortcut(case, noise):
    def how(n, y):
        return {"shape": (8 + n % 4,) * 2}

    assert shortcuts(stored(case, noise, how, LABELS, LABELS)) == ["The image size"]


def test_neither_a_scanner_for_each_case_nor_a_radiologist_is_a_shortcut(case, noise):
    def how(n, y):
        return {"metadata": {"scanner": str(n), "birads": "25"[y]}}

    assert shortcuts(stored(case, noise, how, LABELS, LABELS)) == []


@pytest.mark.parametrize(
    ("column", "named"),
    [
        (1 - LABELS, "The column 'leak'"),
        (LABELS ^ (np.arange(80) < 4), "The column 'leak'"),
        (LABELS + 0.35 * normal(80, seed=1), "The column 'leak'"),
        (np.where(LABELS, normal(80, seed=1), np.nan), "A blank in the column 'leak'"),
    ],
)
def test_a_column_that_holds_the_label_is_named(column, named):
    assert shortcuts(table(pd.DataFrame(normal(80, 200)).assign(leak=column))) == [named]


def test_the_stated_auc_is_that_of_the_column_with_blanks_at_its_median():
    column = pd.Series(np.round(4 * LABELS + normal(80))).mask(np.arange(80) < 9)
    column += 1e-3 * normal(80, seed=1)
    (finding,) = audit(table({"x": column, "y": normal(80, seed=2)})).findings
    expected = roc_auc_score(LABELS, column.fillna(column.median()))
    assert float(re.search(r"AUC ([\d.]+)\)", finding.detail)[1]) == round(expected, 2)


def test_the_strong_honest_features_of_wdbc_are_no_shortcut():
    assert audit(table(*load_breast_cancer(return_X_y=True))).findings == ()


@pytest.mark.parametrize(("rows", "positives"), [(8, 4), (14, 7), (24, 12), (60, 2), (60, 4)])
def test_luck_in_a_small_or_wide_table_is_no_shortcut(rows, positives):
    values = normal(rows, 2000)
    values[:, ::2] = values[:, ::2] > 1.5
    assert shortcuts(table(values, np.arange(rows) < positives)) == []


def test_many_rows_of_few_patients_are_little_evidence():
    columns = {"age": 40 + np.arange(80) % 4 + 20 * LABELS, "noise": normal(80)}
    assert shortcuts(table(columns)) == ["The column 'age'"]
    assert shortcuts(table(columns, patients=[f"p{n % 4}" for n in range(80)])) == []


def test_a_repeated_row_is_a_duplicate_even_with_blanks():
    values = normal(80, 6)
    values[3, 0], values[[20, 21]] = np.nan, np.nan
    values[10] = values[3]
    result = audit(table(values))
    assert result.duplicates == result.conflicts == (("r003", "r010"),)
    assert result.groups["r010"] == "r003"


def test_rows_that_coincide_in_coarse_columns_stay_apart():
    result = audit(table(np.random.default_rng(0).integers(3, size=(80, 4))))
    assert [finding.kind for finding in result.findings] == ["equal_rows"]
    assert len(set(result.groups.values())) == 80


def test_equal_clinical_columns_beside_different_images_are_no_duplicates(cohort, noise):
    cases = cohort({f"r{n:03}": noise(n) for n in range(80)}).cases
    columns = table(normal(40, 6).repeat(2, axis=0)).columns
    assert audit(Cohort(cases, columns=columns)).findings == ()
