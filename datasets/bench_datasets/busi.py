"""BUSI: Al-Dhabyani et al., Data in Brief 28:104863 (2020)."""

from pathlib import Path

from bench_datasets.cohort import Case, Cohort, DataError
from bench_datasets.views import FileView


def busi(root: str) -> Cohort:
    cases = []
    for label, name in enumerate(["benign", "malignant"]):
        for image in sorted(Path(root).absolute().rglob(f"{name} (*).png")):
            masks = tuple(sorted(image.parent.glob(f"{image.stem}_mask*.png")))
            view = FileView(image.name, image, masks)
            cases.append(Case(image.stem, image.stem, label, views=(view,)))
    if not cases:
        raise DataError(f"{root} does not hold BUSI.")
    return Cohort(tuple(cases))
