"""The options on each axis, read from the YAML files without Hydra."""

from collections.abc import Sequence
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"

IMAGE_AXES = ("filter", "segmenter", "extractor", "augment")
AXES = ("dataset", *IMAGE_AXES, "scaler", "selector", "classifier", "tuning", "protocol")


def options(axis: str, config_dirs: Sequence[Path] = ()) -> dict[str, str]:
    """Each option's name, with the first comment of its file."""
    files = [file for folder in (CONF, *config_dirs) for file in (folder / axis).glob("[!_]*.yaml")]
    return {file.stem: _first_comment(file) for file in sorted(files, key=lambda file: file.stem)}


def _first_comment(file: Path) -> str:
    lines = file.read_text(encoding="utf-8").splitlines()
    return next(
        (line[2:] for line in lines if line.startswith("# ") and "@package" not in line), ""
    )
