import gzip

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.spreadsheets import write_csv
from bench_datasets.cohort import DataError
from bench_datasets.spreadsheets import sheets
from bench_datasets.table import table

CLEAN = """id,patient,label,size,depth
7,José,benign,1.25,3
007,José,malignant,2.125,4
70,Ann,benign,-0.5,1200
"""


def content(cohort):
    cases = [(case.id, case.patient, case.label) for case in cohort.cases]
    return cases, cohort.columns.rename(columns=str.lower).to_dict("list")


EXPECTED = (
    [("007", "José", 1), ("7", "José", 0), ("70", "Ann", 0)],
    {"size": [2.125, 1.25, -0.5], "depth": [4, 3, 1200]},
)
SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark and Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "letter case": CLEAN.replace("label,size", "LABEL,Size").replace("benign", "Benign", 1),
    "spaces": CLEAN.replace(",", " , "),
    "empty rows": CLEAN.replace("\n", "\n\n,,,,\n"),
    "title": "Lesions, 2020\nPatient,all\n\n" + CLEAN,
    "hint for Excel": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "units and totals": CLEAN.replace("depth\n", "depth\n,,,mm,mm\n") + "Total,,,2.875,1207\n",
    "pasted twice": CLEAN + CLEAN,
    "macOS accents": CLEAN.replace("é", "e\u0301", 1),
}


@pytest.mark.parametrize("form", SAVED)
def test_files_as_people_save_them(save, form):
    assert content(table(save("é t.csv", SAVED[form]))) == EXPECTED


def test_compressed_and_other_encodings(save):
    assert content(table(save("t.csv.gz", gzip.compress(CLEAN.encode())))) == EXPECTED
    for encoding in ("cp1252", "utf-16"):
        path = save("t.csv", CLEAN.encode(encoding))
        with pytest.raises(DataError, match=r"t\.csv .* dataset\.encoding"):
            table(path)
        assert content(table(path, encoding=encoding)) == EXPECTED


def test_a_workbook_with_a_cover_a_title_and_merged_cells(tmp_path, told):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    page = book.create_sheet("Lesions")
    for row in [
        ["Our study"],
        ["id", "patient", "label", "size", "depth"],
        [7, "José", False, 1.25, 3],
        ["007", None, True, 2.125, "4"],
        [70.0, "Ann", False, -0.5, 1200],
    ]:
        page.append(row)
    page.merge_cells("B3:B4")
    book.save(tmp_path / "t.xlsx")
    assert content(cohort := table(tmp_path / "t.xlsx")) == EXPECTED
    assert "Only sheet 'Lesions'" in told(cohort)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows of data"),
        ("label,size\n", "no rows of data"),
        ("label,size\nbenign,1,5\nmalignant,2", "more cells than column names in row 2"),
        ('label,size\n"benign,1\nmalignant,2', "stray quote"),
        ("label,a,a\n0,1,2\n1,2,3", "several columns called a"),
        ("class,size\n0,1\n1,2", r"no column 'label'.*dataset\.label.*class, size"),
        ("label,note\n0,x\n1,y", "no column of numbers"),
        ("label,patient,subject,a\n0,1,1,1\n1,1,2,2\n1,2,2,2", r"patient, subject.*dataset\.group"),
    ],
)
def test_errors_name_the_file_and_the_cause(save, text, message):
    with pytest.raises(DataError, match=rf"t\.csv.*{message}"):
        table(save("t.csv", text))


def test_all_bad_rows_are_listed_at_once(save, told):
    rows = ["a,p,0,1.5,1", "b,p,1,<5,2", 'c,q,0,2.5,"1,234"', "d,,1,3,4", "e,r,1,4,5", "e,r,0,5,6"]
    cohort = table(save("t.csv", "\n".join(["id,patient,label,size,area", *rows])))
    assert [case.id for case in cohort.cases] == ["a"]
    for cause in (
        "row 3: '<5' in column 'size' is not a number",
        "row 4: '1,234' in column 'area' may hold a thousands separator",
        "row 5: its patient is blank",
        "the id 'e': row 6, row 7",
    ):
        assert cause in told(cohort, fatal=True)


def test_points_among_decimal_commas_are_not_guessed(save, told):
    cohort = table(save("t.csv", "label;size;area\n0;1,5;1.234\n1;2,5;900"))
    assert "'1.234' in column 'area' may hold a thousands" in told(cohort, fatal=True)


def test_what_is_not_a_feature_is_named(tmp_path, told):
    rows = np.arange(12)
    spare = {
        "diagnostics_Mask_VoxelNum": rows * 3,
        "scan_id": rows * 7,
        "Nº": rows + 1,
        "code": [f"{row}_1" for row in rows],
        "note": "fine",
        "Study date": 43_000 + 2 * rows,
        "BI-RADS": 2 + rows % 4,
        "site": rows % 3,
    }
    features = {"original_glcm_Id": rows / 20, "patient_age": 40 + 2 * rows, "pT": rows % 4}
    pd.DataFrame({"label": rows % 2} | spare | features, rows * 5).to_csv(tmp_path / "t.csv")
    cohort = table(tmp_path / "t.csv", ignore="pt")
    assert list(cohort.columns) == ["original_glcm_Id", "patient_age"]
    assert "pT" in table(tmp_path / "t.csv").columns
    assert all(name in told(cohort) for name in [*spare, "Unnamed: 0", "pT"])
    assert {case.metadata["birads"] for case in cohort.cases} == {"2", "3", "4", "5"}
    assert {case.metadata["site"] for case in cohort.cases} == {"0", "1", "2"}


def test_gaps(save, told):
    text = "id,label,a,b,empty\np,0,,inf,\nq,1,NA,2,\nr,1,3,#DIV/0!,\ns,,4,5,6"
    cohort = table(save("t.csv", text))
    np.testing.assert_array_equal(cohort.columns, [[np.nan, np.nan], [np.nan, 2], [3, np.nan]])
    assert "Empty columns (1): empty." in told(cohort)
    assert "Cases with no label (1): row 5." in told(cohort)


@pytest.mark.parametrize(
    "name",
    [
        "PatientID",
        "patient no.",
        "Subject",
        "pat_id",
        "MRN",
        "id_paciente",
        "Case",
        "group",
        "patient_id_anon",
        "lesion_id",
    ],
)
def test_a_patient_column_that_was_not_named_groups_the_rows(save, told, name):
    rows = "".join(f"{row // 2},{row // 2 % 2},{row}.5\n" for row in range(12))
    cohort = table(save("t.csv", f"{name},label,size\n{rows}"))
    assert list(cohort.columns) == ["size"]
    assert all(c.patient == str(int(cohort.columns["size"][c.id]) // 2) for c in cohort.cases)
    assert f"'{name}' was taken for the patient" in told(cohort)


def test_an_arm_of_the_study_is_not_a_group_of_patients(save):
    rows = "".join(f"c{row},p{row},{row % 2 + 1},{row % 2},0.{row}\n" for row in range(8))
    cohort = table(save("t.csv", f"id,patient,group,label,size\n{rows}"))
    assert {case.group for case in cohort.cases} == {None}
    assert list(cohort.columns) == ["size"]


@pytest.mark.parametrize("patients", [("7.0", "7.0", "8.0"), ("7", "7.0", "8")])
def test_ids_that_were_saved_as_floats(save, patients):
    cohort = table(save("t.csv", "patient,label,a\n{},0,1\n{},1,2\n{},1,3".format(*patients)))
    assert [case.patient for case in cohort.cases] == ["7", "7", "8"]


def test_ids_may_be_the_patients(save):
    cohort = table(save("t.csv", "ID,label,a\nx,0,1\nx,1,2\nX,1,3\ny,0,4"), group="ID")
    assert sorted(case.patient for case in cohort.cases) == ["X", "X", "X", "y"]


@given(st.permutations(["0,1,2", "0,1,2", "1,1,2", "1,3,", "0,5,6"]))
def test_rows_without_names_may_come_in_any_order(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "shuffled.csv"
    cohorts = []
    for order in (rows, sorted(rows)):
        path.write_text("\n".join(["label,a,b", *order]))
        cohorts.append(table(path))
    assert cohorts[0].cases == cohorts[1].cases
    assert cohorts[0].columns.equals(cohorts[1].columns)
    assert (len(cohorts[0].cases), len({case.patient for case in cohorts[0].cases})) == (5, 3)


@given(st.lists(st.floats(allow_infinity=False), min_size=3, max_size=3))
def test_exported_features_read_back_exactly(tmp_path_factory, floats):
    path = tmp_path_factory.getbasetemp() / "features.csv"
    names = {"id": ["-1", "=a", "@b", "c"], "patient": ["+p", "+p", "q", "r"]}
    names["group"] = ["+p", "+p", "+p", "r"]
    features = {"-x": [*floats, 0.1 + 0.2]}
    write_csv(pd.DataFrame(names | {"label": [0, 1, 1, 0]} | features), path)
    cohort = table(path)
    assert {key: [getattr(case, key) for case in cohort.cases] for key in names} == names
    np.testing.assert_array_equal(cohort.columns["-x"], features["-x"])


def test_prediction_needs_no_labels_and_keeps_every_column(save):
    cohort = table(save("t.csv", "a,b\n1.5,\n2.5,"), labelled=False)
    assert [(case.id, case.label) for case in cohort.cases] == [("row 2", None), ("row 3", None)]
    assert list(cohort.columns) == ["a", "b"]


@pytest.mark.parametrize(("limit", "unit"), [("MAX_BYTES", "bytes"), ("MAX_CELLS", "cells")])
def test_limits_hold_for_compressed_files_too(save, monkeypatch, limit, unit):
    path = save("t.csv.gz", gzip.compress((CLEAN * 100).encode()))
    monkeypatch.setattr(sheets, limit, 1000)
    with pytest.raises(DataError, match=f"limit of 1,000 {unit}"):
        table(path)


def test_numbers_that_name_a_row_are_no_features(tmp_path):
    names = ["X", "...1", "Nº", "S.No", "Sample code number", "SeriesNumber", "image_index"]
    measured = {"area": np.arange(12) ** 2, "euler_number": [0, 1] * 6, "V1": np.arange(12) / 7}
    counters = dict.fromkeys(names, np.arange(12) * 3)
    write_csv(pd.DataFrame({**counters, **measured, "label": [0, 1] * 6}), tmp_path / "t.csv")
    assert list(table(tmp_path / "t.csv").columns) == list(measured)


@pytest.mark.parametrize("column", ["anon_id", "Research ID", "Pseudonym"])
def test_a_pseudonym_names_the_patient(save, column):
    cohort = table(save("t.csv", f"{column},label,size\n4,0,1.5\n4,0,2.5\n9,1,3.5"))
    assert [case.patient for case in cohort.cases] == ["4", "4", "9"]
