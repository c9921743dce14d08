"""The model folder. Loading it runs no code from it: the estimators are stored by skops."""

import hashlib
import json
import shutil
import uuid
import zipfile
from collections.abc import Collection, Mapping
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any

import skops.io
import yaml

from bench.config.catalogue import IMAGE_AXES
from bench.config.recipe import flattened
from bench.errors import UsageError, reason
from bench.evaluation.calibration import Calibration
from bench.model.model import Model
from bench.model.trust import check_names

FORMAT = 1
_INDEX, _CONFIG, _PIPELINE, _CARD = "model.json", "config.yaml", "pipeline.skops", "README.md"


def save_model(model: Model, card: str, folder: Path) -> None:
    """An earlier model in that place is kept, as `model_1`, `model_2` and so on."""
    contents = {
        _CONFIG: yaml.safe_dump(dict(model.config), sort_keys=False).encode(),
        _PIPELINE: skops.io.dumps(model.pipeline, compression=zipfile.ZIP_DEFLATED),
    }
    index: dict[str, Any] = {
        "format": FORMAT,
        "versions": dict(model.versions),
        "classes": model.classes,
        "in_millimetres": model.in_millimetres,
        "paired": model.paired,
        "calibration": asdict(model.calibration),
        "features": model.features,
        "trained_on": sorted(model.trained_on),
    }
    index["checksums"] = _checksums(index, contents)
    contents |= {_INDEX: json.dumps(index, indent=1).encode(), _CARD: card.encode()}
    (draft := folder.with_name(f".{uuid.uuid4().hex}")).mkdir()
    try:
        for name, content in contents.items():
            (draft / name).write_bytes(content)
        if folder.exists():
            spare = (folder.with_name(f"{folder.name}_{number}") for number in count(1))
            folder.rename(next(path for path in spare if not path.exists()))
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def load_model(folder: Path, trusted: Collection[str] = ()) -> Model:
    if not folder.is_dir():
        raise UsageError(f"model: there is no folder {folder}.")
    try:
        return _load(folder, trusted)
    except UsageError:
        raise
    except FileNotFoundError as error:
        raise UsageError(
            f"{folder} is no whole model folder: it lacks {Path(error.filename).name}."
        ) from None
    except Exception as error:
        raise UsageError(
            f"The model in {folder} is damaged or cut short ({reason(error)})."
        ) from None


def _checksums(index: Mapping[str, Any], contents: Mapping[str, bytes]) -> dict[str, str]:
    everything = {_INDEX: json.dumps(index, sort_keys=True).encode(), **contents}
    return {name: hashlib.sha256(content).hexdigest() for name, content in everything.items()}


def _load(folder: Path, trusted: Collection[str]) -> Model:
    index = json.loads((folder / _INDEX).read_bytes())
    if index["format"] > FORMAT:
        raise UsageError(
            f"The model in {folder} has the newer format version {index['format']}, and this "
            f"bench reads up to {FORMAT}. Upgrade bench."
        )
    contents = {name: (folder / name).read_bytes() for name in (_CONFIG, _PIPELINE)}
    config = yaml.safe_load(contents[_CONFIG])
    learnt = skops.io.get_untrusted_types(data=contents[_PIPELINE])
    stages = flattened(
        {axis: config[axis] for axis in IMAGE_AXES if axis in config and axis != "augment"}
    )
    check_names(
        [name for key, name in stages if name and key.endswith("_target_")], learnt, trusted
    )
    written = index.pop("checksums")
    for name, checksum in _checksums(index, contents).items():
        if checksum != written[name]:
            raise UsageError(f"{folder / name} was changed or cut short: its checksum is wrong.")
    return Model(
        config=config,
        features=tuple(index["features"]),
        classes=tuple(index["classes"]),
        in_millimetres=index["in_millimetres"],
        paired=index["paired"],
        pipeline=skops.io.loads(contents[_PIPELINE], trusted=learnt),
        calibration=Calibration(**index["calibration"]),
        trained_on=frozenset(index["trained_on"]),
        versions=index["versions"],
    )
