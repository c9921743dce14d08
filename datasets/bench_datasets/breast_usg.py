"""BrEaST: Pawłowska et al., Scientific Data 11:148 (2024)."""

from pathlib import Path

import pandas as pd

from bench_datasets.cohort import Case, Cohort, DataError
from bench_datasets.views import FileView


def breast_usg(root: str) -> Cohort:
    workbook = next(Path(root).absolute().glob("BrEaST*.xlsx"), None)
    if workbook is None:
        raise DataError(f"{root} does not hold the BrEaST workbook.")
    images = workbook.with_name("BrEaST-Lesions_USG-images_and_masks")
    cases = []
    for row in pd.read_excel(workbook).itertuples():
        if row.Classification != "normal":
            id = Path(row.Image_filename).stem
            masks = (images / row.Mask_tumor_filename,)
            view = FileView(id, images / row.Image_filename, masks, 10 * row.Pixel_size)
            label = int(row.Classification == "malignant")
            cases.append(Case(id, id, label, {"birads": str(row.BIRADS)}, (view,)))
    return Cohort(tuple(cases))
