"""BrEaST: Pawłowska et al., Scientific Data 11:148 (2024), doi 10.7937/9WKK-Q141."""

from pathlib import Path
from typing import Any

from bench_datasets.choices import Choices, choose
from bench_datasets.cohort import Cohort
from bench_datasets.published import Source
from bench_datasets.spreadsheets.roles import spare_cells

_HELP = (
    "Download the collection Breast-Lesions-USG from The Cancer Imaging Archive "
    "(doi 10.7937/9WKK-Q141), and put its workbook and its unpacked images and masks "
    "(case001.png, case001_tumor.png, ...) in one folder."
)
_COLUMNS = ("Image_filename", "Mask_tumor_filename", "Pixel_size", "Classification")
# Not Interpretation, Verification or Diagnosis, which restate the label.
_METADATA = (
    *("BIRADS", "Age", "Tissue_composition", "Signs", "Symptoms", "Shape", "Margin"),
    *("Echogenicity", "Posterior_features", "Halo", "Calcifications", "Skin_thickening"),
)


def breast_usg(root: str | Path, exclude: object = "normal", **options: Any) -> Cohort:
    """Masks of further findings (`_other1`) are not the labelled lesion, and are not used."""
    source = Source.at(root, _HELP)
    sheet = source.sheet("breast*.xlsx", _COLUMNS)
    source.matching("case*.png")
    metadata = spare_cells(sheet, [column for column in _METADATA if column in sheet.columns])
    rows = zip(*(sheet.text(sheet.find(column)) for column in _COLUMNS), metadata, strict=True)
    entries = [
        source.entry(
            image, [mask] if mask else [], label, cells, pixel_size=10 * float(centimetres)
        )
        for image, mask, centimetres, label, cells in rows
    ]
    return choose(entries, Choices(exclude=exclude, **options))
