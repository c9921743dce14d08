"""The Wisconsin Diagnostic Breast Cancer table."""

from bench_datasets.cohort import Case, Cohort


def wdbc() -> Cohort:
    from sklearn.datasets import load_breast_cancer

    source = load_breast_cancer(as_frame=True)
    ids = [f"wdbc{row + 1:03}" for row in range(len(source.target))]
    cases = (Case(id, id, int(target == 0)) for id, target in zip(ids, source.target, strict=True))
    return Cohort(tuple(cases), columns=source.data.set_axis(ids))
