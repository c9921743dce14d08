"""BUS-BRA: Gómez-Flores et al., Medical Physics 51:3110 (2024)."""

from pathlib import Path
from typing import Any

from bench_datasets.choices import Choices, choose
from bench_datasets.cohort import Cohort
from bench_datasets.published import Source

_HELP = (
    "Download BUS-BRA from Zenodo (record 8231412), and unpack it: it has bus_data.csv, "
    "Images/bus_0001-l.png and Masks/mask_0001-l.png."
)
_COLUMNS = ("ID", "Case", "Pathology", "BIRADS", "Device", "Side")


def busbra(root: str | Path, **options: Any) -> Cohort:
    """`Side` tells apart the views of one lesion: they are no bilateral pair."""
    source = Source.at(root, _HELP)
    sheet = source.sheet("bus_data.csv", _COLUMNS)
    source.matching("bus_*.png")
    rows = zip(*(sheet.text(sheet.find(column)) for column in _COLUMNS), strict=True)
    entries = [
        source.entry(
            f"{id}.png",
            [f"mask_{id.removeprefix('bus_')}.png"],
            label,
            {"birads": birads, "scanner": scanner, "side": side},
            patient=f"bus_{patient.zfill(4)}",
        )
        for id, patient, label, birads, scanner, side in rows
    ]
    return choose(entries, Choices(**options))
