"""The box, frame and pixel size that a spreadsheet's row gives its image."""

import math
import re
from collections.abc import Mapping

from bench_datasets.cohort import DataError
from bench_datasets.imaging.images import Box, Header
from bench_datasets.imaging.outlines import enclosing
from bench_datasets.spreadsheets.cells import number

_CORNERS = (("xmin", "ymin", "xmax", "ymax"), ("x_min", "y_min", "x_max", "y_max"))
_EXTENTS = (("x", "y", "width", "height"), ("x", "y", "w", "h"))


def box_cells(cells: Mapping[str, str]) -> tuple[list[str], bool]:
    """The texts that state a box, and whether they end with a corner instead of a size."""
    if text := cells.get("box") or cells.get("bbox"):
        return re.split(r"[,;\s]+", text.strip("[]() ")), False
    for columns in (*_CORNERS, *_EXTENTS):
        if all(column in cells for column in columns):
            return [cells[column] for column in columns], columns in _CORNERS
    return [], False


def box_of(cells: Mapping[str, str]) -> Box | None:
    texts, corners = box_cells(cells)
    if not texts:
        return None
    values = [value for value in map(number, texts) if value is not None and math.isfinite(value)]
    if len(values) == len(texts) == 4 and max(values) > 1:
        left, top, right, bottom = values
        if not corners:
            right, bottom = left + right, top + bottom
        if left < right and top < bottom:
            return enclosing(left, top, right, bottom)
    form = "xmin, ymin, xmax and ymax" if corners else "x, y, width and height"
    raise DataError(f"its box, {', '.join(texts)}, is not {form} in pixels")


def frame_of(cells: Mapping[str, str], header: Header, *, marked: bool) -> int:
    """Counted from 0, where users count from 1."""
    if "frame" not in cells:
        if header.frames > 1 and marked:
            raise DataError(
                f"it has {header.frames} frames: say which is outlined in a column called frame"
            )
        return 0
    frame = number(cells["frame"])
    if frame is None or frame not in range(1, header.frames + 1):
        raise DataError(f"its frames count from 1 to {header.frames}, so none is {cells['frame']}")
    return int(frame) - 1


def pixel_size_of(cells: Mapping[str, str], header: Header, setting: object) -> float | None:
    """The setting wins over the spreadsheet, and that over the file."""
    if setting != "auto":
        return float(setting) if isinstance(setting, int | float) else None
    if text := cells.get("pixel_size") or cells.get("pixel_size_mm"):
        size = number(text)
        if size is None or not 0 < size < math.inf:
            raise DataError(f"its pixel size, {text}, is not a number of millimetres above 0")
        return size
    return math.sqrt(math.prod(header.spacing)) if header.spacing else None
