"""The papers that a report may cite."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


def credit(axis: str, option: str) -> str:
    """The citation for an option, such as "Peng et al., 2005"; empty if it has none."""
    keys = (key for key, paper in _papers().items() if f"{axis}={option}" in paper.get("for", ()))
    return next(keys, "")


def cited_in(text: str) -> list[str]:
    """The full entry of each paper that `text` cites."""
    return [paper["entry"] for key, paper in _papers().items() if key in text]


@cache
def _papers() -> dict[str, Any]:
    return tomllib.loads(files("bench.report").joinpath("references.toml").read_text("utf-8"))
