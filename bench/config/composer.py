"""Compose recipes with Hydra, and explain in a line what it refuses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, cast

from hydra.errors import HydraException, MissingConfigException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from bench.config.catalogue import AXES, options
from bench.config.overrides import combinations, config_loader, lines, parsed, quoted
from bench.config.recipe import Recipe, flattened
from bench.errors import UsageError, suggestion
from bench.parallel import mapped


class UnknownKey(UsageError):
    def __init__(self, key: str) -> None:
        super().__init__(f"There is no key '{key}'.")
        self.key = key


@dataclass(frozen=True)
class Composer:
    config_dirs: Sequence[Path] = ()
    _hydra_configs: dict[tuple[str, ...], DictConfig] = field(default_factory=dict)

    def hydra_config(self, overrides: Sequence[str]) -> DictConfig:
        """The config that says which sweeper and launcher to use, and what a preset sweeps."""
        own = [
            o for o in parsed(overrides) if o.is_hydra_override() or o.key_or_group == "experiment"
        ]
        if (key := tuple(lines(own))) in self._hydra_configs:
            return self._hydra_configs[key]
        try:
            return self._hydra_configs.setdefault(key, self._compose([*key], RunMode.MULTIRUN))
        except UnknownKey as error:
            rest = self.hydra_config(lines(o for o in own if o.key_or_group != error.key))
            known = dict(flattened(cast(dict[str, Any], OmegaConf.to_container(rest))))
            raise UsageError(f"{error} {_key_suggestion(error.key, set(known))}") from None

    def with_preset(self, overrides: Sequence[str]) -> list[str]:
        """`hydra.sweeper.params`, then what the user typed, less what is meant for Hydra."""
        params = self.hydra_config(overrides).hydra.sweeper.get("params") or {}
        merged = parsed([*(f"{key}={value}" for key, value in params.items()), *overrides])
        return lines(override for override in merged if not override.is_hydra_override())

    def grid(self, overrides: Sequence[str]) -> list[Recipe]:
        """Every pipeline of a sweep."""
        presets = combinations([o for o in parsed(overrides) if o.key_or_group == "experiment"])
        points = [
            point
            for preset in presets
            for point in combinations(parsed(self.with_preset([*overrides, *preset])))
        ]
        return self.recipes(points, overrides)

    def recipes(self, points: Sequence[Sequence[str]], typed: Sequence[str]) -> list[Recipe]:
        """A key applies to the pipelines that have it. One that the user typed must suit some."""
        recipes, ignored = zip(*mapped(self.lenient, points), strict=True)
        for key in sorted(set(map(_key, typed)).intersection(*ignored)):
            known = {key for recipe in recipes for key, _ in flattened(recipe.config)}
            raise UsageError(f"{UnknownKey(key)} {_key_suggestion(key, known)}")
        return list(recipes)

    def single(self, overrides: Sequence[str], command: str) -> Recipe:
        if len(recipes := self.grid(overrides)) > 1:
            raise UsageError(f"{command} takes one pipeline, but this names {len(recipes)}.")
        return recipes[0]

    def lenient(self, overrides: Sequence[str]) -> tuple[Recipe, set[str]]:
        """One pipeline, and the keys that it does not have."""
        ignored: set[str] = set()
        while True:
            try:
                return self._recipe([o for o in overrides if _key(o) not in ignored]), ignored
            except UnknownKey as error:
                if error.key in ignored:
                    raise
                ignored.add(error.key)

    def _recipe(self, overrides: list[str]) -> Recipe:
        named = next((o.partition("=")[2] for o in overrides if _key(o) == "dataset"), None)
        dataset = named or self._dataset_of(tuple(o for o in overrides if _key(o) == "experiment"))
        if dataset in options("dataset_defaults", self.config_dirs):
            overrides = [f"dataset_defaults={dataset}", *overrides]
        # Every selector accepts k, whether or not its file mentions it.
        overrides = [f"++{o}" if o.startswith("selector.k=") else o for o in overrides]
        composed = self._compose(overrides, RunMode.RUN)
        choices = composed.hydra.runtime.choices
        task = OmegaConf.masked_copy(composed, [str(key) for key in composed if key != "hydra"])
        try:
            config = cast(dict[str, Any], OmegaConf.to_container(task, resolve=True))
        except OmegaConfBaseException as error:
            raise UsageError(f"{error.full_key}: {str(error).splitlines()[0]}.") from None
        for axis in AXES:
            if not isinstance(config.get(axis), dict):
                raise UsageError(f"{axis} needs an option. {suggestion('', self._options(axis))}")
        for key, example in (("compare", "baseline"), ("report", "subgroups")):
            if not isinstance(config.get(key), dict):
                raise UsageError(f"{key} takes settings, as in {key}.{example}=...")
        if config["selector"].get("_target_", "?") is None:
            config["selector"].pop("k", None)
        _keep_out_of_search(config, {_key(override) for override in overrides})
        chosen = {axis: choices.get(axis) for axis in AXES}
        chosen["extractor"] = "+".join(config["extractor"])
        return Recipe(
            config, chosen | ({"test": choices["dataset@test"]} if "test" in config else {})
        )

    def _dataset_of(self, preset: tuple[str, ...]) -> str:
        return self.hydra_config(preset).hydra.runtime.choices["dataset"] if preset else ""

    def _compose(self, overrides: list[str], mode: RunMode) -> DictConfig:
        if self.config_dirs:
            folders = (quoted(f"file://{folder}") for folder in self.config_dirs)
            overrides = [*overrides, f"hydra.searchpath=[{','.join(folders)}]"]
        try:
            return config_loader().load_configuration("config", overrides, mode)
        except MissingConfigException as error:
            axis, _, typed = str(error.missing_cfg_file).rpartition("/")
            hint = suggestion(typed, error.options or self._options(axis))
            if typed.startswith("submitit"):
                hint = "Install bench with its cluster extra: pip install '.[cluster]'."
            raise UsageError(f"There is no {axis} '{typed}'. {hint}") from None
        except (HydraException, YAMLError, ValueError) as error:
            if unknown := re.match(r"Could not override '(.+?)'", str(error)):
                raise UnknownKey(unknown[1]) from None
            cause = str(error.__cause__ or "").partition("\n")[0]
            raise UsageError(" ".join(f"{error} {cause}".split())) from None

    def _options(self, axis: str) -> list[str]:
        return list(options(axis, self.config_dirs))


def _key(override: str) -> str:
    return override.partition("=")[0].lstrip("+~")


def _key_suggestion(key: str, known: set[str]) -> str:
    known = {name for name in known if not name.endswith("_target_") and "search_space" not in name}
    parent = key.rpartition(".")[0]
    if siblings := {name for name in known if parent and name.startswith(f"{parent}.")}:
        if close := get_close_matches(
            key[len(parent) + 1 :], [s[len(parent) + 1 :] for s in siblings], 1
        ):
            return f"Did you mean '{parent}.{close[0]}'?"
        return suggestion("", siblings)
    return suggestion(
        key, known if parent else {"experiment", *(k.partition(".")[0] for k in known)}
    )


def _keep_out_of_search(config: dict[str, Any], fixed: set[str]) -> None:
    """A setting that the user gave a value is not searched or tuned."""
    for axis in ("selector", "classifier"):
        for name in list(space := config[axis].get("search_space") or {}):
            if f"{axis}.{name}" in fixed:
                del space[name]
