import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd

from bench_datasets.phantoms.ultrasound import phantom

PAGE = Path(__file__).parents[2] / "docs/own-data.md"


def test_the_commands_lead_from_a_folder_to_a_result(run, save, tmp_path):
    rows = []
    for number, case in enumerate(phantom(patients=24).cases, 1):
        scan, name = case.views[0].load(), f"case{number:03}"
        save(f"study/scans/{name}.png", np.uint8(scan.image * 255))
        save(f"study/scans/{name}_mask.png", scan.mask)
        rows.append((f"{name}.png", case.patient, ("benign", "malignant")[case.label]))
    listed = pd.DataFrame(rows, columns=["File name", "Patient ID", "Diagnosis"])
    listed.to_excel(tmp_path / "study/lesions.xlsx", index=False)

    blocks = re.findall(r"```sh\n(.*?)```", PAGE.read_text(), re.DOTALL)
    for line in "".join(blocks).replace("\\\n", "").splitlines():
        run(*shlex.split(line.removeprefix("python -m bench")))

    assert "Patient ID" in (tmp_path / "checked/findings.csv").read_text()
    assert (tmp_path / "compared/report.html").is_file()
    images = pd.read_csv(tmp_path / "compared/results.csv").set_index("selector").loc["mrmr"]
    assert (images["n_cases"], images["n_patients"]) == (len(rows), 24)
    assert pd.read_csv(tmp_path / "from_table/results.csv")["auc"].item() == images["auc"] > 0.5
