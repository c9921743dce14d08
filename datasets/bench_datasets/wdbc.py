"""The Wisconsin Diagnostic Breast Cancer table, from scikit-learn's copy."""

from typing import Any

from bench_datasets.choices import Choices, Entry, choose
from bench_datasets.cohort import Case, Cohort


def wdbc(**options: Any) -> Cohort:
    from sklearn.datasets import load_breast_cancer

    source = load_breast_cancer(as_frame=True)
    entries = (
        Entry(Case(f"wdbc{row:03}", f"wdbc{row:03}", None), str(source.target_names[target]))
        for row, target in enumerate(source.target, 1)
    )
    return choose(entries, Choices(**options), columns=source.data)
