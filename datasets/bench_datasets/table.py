"""A table of ready features."""

import pandas as pd

from bench_datasets.cohort import Case, Cohort


def table(path: str, label: str = "label", group: str = "patient") -> Cohort:
    rows = pd.read_csv(path, float_precision="round_trip")
    ids = [str(id) for id in rows.get("id", rows.index)]
    patients = [str(patient) for patient in rows.get(group, ids)]
    labels = rows[label].isin([1, "malignant"]).astype(int).tolist()
    columns = rows.drop(columns=["id", "group", label, group], errors="ignore")
    cases = tuple(map(Case, ids, patients, labels))
    return Cohort(cases, columns=columns.select_dtypes("number").astype(float).set_axis(ids))
