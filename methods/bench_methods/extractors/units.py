"""The unit in which sizes are reported."""

import math


def length_unit(pixel_size: float | None) -> tuple[float, str]:
    """A pixel's side and the unit's name: millimetres where the scan gives them, else pixels."""
    if pixel_size is None:
        return 1.0, "px"
    if not 0 < pixel_size < math.inf:
        raise ValueError(f"pixel_size must be a positive number of millimetres, not {pixel_size}")
    return float(pixel_size), "mm"
