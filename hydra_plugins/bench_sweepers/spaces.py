"""Sweeps in the syntax of Hydra's official Optuna plugin, as Optuna distributions.

Hydra imports every plugin module at start, so Optuna is imported only where it is used.
"""

from typing import TYPE_CHECKING, Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override

if TYPE_CHECKING:
    from optuna.distributions import BaseDistribution


def parse(override: str) -> Override:
    return OverridesParser.create().parse_overrides([override])[0]


def distribution(sweep: Override) -> "BaseDistribution":
    """`a,b`, `choice(a, b)`, `range(1, 9, 2)`, `interval(0, 1)`; `int(...)` and `tag(log, ...)`.

    As in the official plugin, a range includes its end.
    """
    from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution

    value: Any = sweep.value()
    if sweep.is_interval_sweep():
        if isinstance(value.start, int) and isinstance(value.end, int):
            return IntDistribution(value.start, value.end, log="log" in value.tags)
        return FloatDistribution(value.start, value.end, log="log" in value.tags)
    if sweep.is_range_sweep() and not value.shuffle:
        start, stop, step = value.start, value.stop, value.step
        if isinstance(start, int) and isinstance(stop, int) and isinstance(step, int):
            return IntDistribution(start, stop - (stop - start) % step, step=step)
        return FloatDistribution(float(start), float(stop), step=float(step))
    if not sweep.is_sweep_override():
        raise ValueError(f"{sweep.input_line} is no choice, range or interval")
    # Lists and quoted text stay as they were typed, since Optuna holds only scalars.
    both = zip(sweep.sweep_iterator(), sweep.sweep_string_iterator(), strict=True)
    return CategoricalDistribution(
        [c if c is None or isinstance(c, int | float) else text for c, text in both]
    )


def as_override(key: str, value: object) -> str:
    return f"{key}={'null' if value is None else value}"
