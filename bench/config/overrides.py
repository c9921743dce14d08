"""Hydra's overrides, as users really type them."""

import re
from collections.abc import Iterable, Sequence
from itertools import product

from hydra import initialize_config_dir
from hydra.core.config_loader import ConfigLoader
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.errors import HydraException

from bench.config.catalogue import CONF
from bench.errors import UsageError, without_passwords

_ALIASES = {"experiment": "+experiment", "hydra.run.dir": "out", "hydra.sweep.dir": "out"}
_PATHS = {"out", "data", "model", "root", "path"}
_FREE_TEXT = {"dataset", "test", "data", "out", "model", "compare", "extractor", "hydra"}


def config_loader() -> ConfigLoader:
    if not GlobalHydra.instance().is_initialized():
        initialize_config_dir(str(CONF), job_name="bench", version_base="1.3")
    return GlobalHydra.instance().config_loader()


def parsed(texts: Iterable[str]) -> list[Override]:
    """Of overrides with the same key, the last counts."""
    parser = OverridesParser.create(config_loader=config_loader())
    split = (text.partition("=") for text in texts)
    overrides = (_parse(parser, _ALIASES.get(key, key) + is_ + value) for key, is_, value in split)
    return list({(o.key_or_group, o.package): o for o in overrides}.values())


def lines(overrides: Iterable[Override]) -> list[str]:
    return [str(override.input_line) for override in overrides]


def quoted(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()


def combinations(overrides: Sequence[Override]) -> list[tuple[str, ...]]:
    """Every way to take one value from each sweep."""
    return list(product(*map(_values, overrides)))


def _parse(parser: OverridesParser, text: str) -> Override:
    key, _, value = text.partition("=")
    if key.rpartition(".")[2] in _PATHS and re.fullmatch(r"[\d._eE+-]+", value):
        text = f"{key}={quoted(value)}"  # The folder 2024.10 is not the number 2024.1.
    try:
        return parser.parse_overrides([text])[0]
    except HydraException as error:
        # Paths and column names hold brackets and accents, which Hydra takes only in quotes.
        is_text = key.lstrip("+").partition(".")[0] in _FREE_TEXT and key != "extractor"
        if is_text and not value.startswith(("'", '"', "[", "{")):
            return _parse(parser, f"{key}={quoted(value)}")
        cause = str(error).splitlines()[0]
        raise UsageError(without_passwords(f"Cannot read {text} ({cause}).")) from None


def _values(override: Override) -> list[str]:
    if not override.is_sweep_override():
        return lines([override])
    if not override.is_discrete_sweep():
        raise UsageError(
            f"A grid cannot cover {override.input_line}. List values, or add hydra/sweeper=optuna."
        )
    return [f"{override.get_key_element()}={value}" for value in override.sweep_string_iterator()]
