"""A Result as a NumPy archive: arrays and one JSON header, and never a pickle."""

import json
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np

from bench.cache import Arrays, read_arrays, write_arrays
from bench.errors import UsageError
from bench.evaluation import protocols
from bench.evaluation.cases import Cases
from bench.evaluation.result import Predictions, Result, Selection

FORMAT = 1


def save_result(result: Result, path: Path) -> None:
    header = {
        "format": FORMAT,
        "protocol": type(result.protocol).__name__,
        "protocol_settings": asdict(result.protocol),
        "splits_fingerprint": result.splits_fingerprint,
        "quality": dict(result.quality),
        "subgroups": list(result.cases.subgroups),
    }
    write_arrays(
        path,
        {
            "header": np.array(json.dumps(header)),
            "subgroups": np.array(list(result.cases.subgroups.values()), dtype=str),
            **_arrays_of(result, "result"),
            **_arrays_of(result.cases, "cases"),
            **_arrays_of(result.predictions, "predictions"),
            **_arrays_of(result.selection, "selection"),
        },
    )


def load_result(path: Path) -> Result | None:
    """None if the file is missing or damaged."""
    if (arrays := read_arrays(path)) is None:
        return None
    header = json.loads(arrays["header"].item())
    if header["format"] > FORMAT:
        raise UsageError(
            f"{path.name} has format {header['format']}, and this bench reads up to {FORMAT}. "
            "Upgrade bench."
        )
    subgroups = dict(zip(header["subgroups"], arrays["subgroups"], strict=True))
    return Result(
        cases=Cases(**_part(arrays, "cases"), subgroups=subgroups),
        protocol=getattr(protocols, header["protocol"])(**header["protocol_settings"]),
        splits_fingerprint=header["splits_fingerprint"],
        predictions=Predictions(**_part(arrays, "predictions")),
        selection=Selection(**_part(arrays, "selection")),
        quality=header["quality"],
        **_part(arrays, "result"),
    )


def _arrays_of(record: Any, part: str) -> Arrays:
    values = {field.name: getattr(record, field.name) for field in fields(record)}
    return {f"{part}.{name}": v for name, v in values.items() if isinstance(v, np.ndarray)}


def _part(arrays: Arrays, part: str) -> dict[str, Any]:
    return {k.removeprefix(f"{part}."): v for k, v in arrays.items() if k.startswith(f"{part}.")}
