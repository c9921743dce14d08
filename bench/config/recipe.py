"""A pipeline as plain settings."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from bench.config.catalogue import IMAGE_AXES


@dataclass(frozen=True)
class Recipe:
    config: Mapping[str, Any]
    """Resolved, and made of dicts, lists and scalars."""
    options: Mapping[str, str]
    """The option chosen on each axis."""

    def settings(self, *keys: str) -> dict[str, Any]:
        """What can change a result under these keys, for hashing."""
        settings = {key: self.config[key] for key in keys if key in self.config}
        if self.config["tuning"]["_target_"] is None:
            for axis in settings.keys() & {"selector", "classifier"}:
                settings[axis] = {k: v for k, v in settings[axis].items() if k != "search_space"}
        return settings

    def without_images(self) -> Self:
        """For a table, which skips the image stages."""
        return replace(
            self,
            config={key: value for key, value in self.config.items() if key not in IMAGE_AXES},
            options={**self.options, **dict.fromkeys(IMAGE_AXES, "none")},
        )


def flattened(config: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each leaf with its dotted key."""
    for key, value in config.items():
        if isinstance(value, Mapping):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
