"""Image files to grey levels."""

import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from bench_datasets.cohort import Scan

Box: TypeAlias = tuple[int, int, int, int]

MAX_PIXELS = 80_000_000
TIFF_SUFFIXES = (".tif", ".tiff")
RASTER_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".pgm", ".ppm", ".pbm", *TIFF_SUFFIXES)
_FORMATS = ("PNG", "JPEG", "BMP", "PPM", "TIFF")
_MILLIMETRES = {"mm": 1.0, "cm": 10.0, "micron": 0.001, "um": 0.001, "\\u00B5m": 0.001}
_TOO_LARGE = f"it is over the limit of {MAX_PIXELS:,} pixels"


@dataclass(frozen=True)
class Header:
    """What a file says about its image, without decoding it."""

    frames: int = 1
    spacing: tuple[float, float] | None = None
    """Millimetres between rows, and between columns."""
    window: Box | None = None
    """The part of the frame that holds the scan."""
    dicom: Mapping[str, str] | None = field(default=None, repr=False)
    """Tags by keyword. They identify the patient, and go no further than the reader."""


def check_size(height: int, width: int) -> None:
    if height * width > MAX_PIXELS:
        raise ValueError(_TOO_LARGE)


@contextmanager
def opened(path: Path) -> Iterator[Image.Image]:
    with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
        try:
            picture = Image.open(file, formats=_FORMATS)
        except UnidentifiedImageError:
            raise ValueError("it is empty, damaged, or not PNG, JPEG, TIFF, BMP or PGM") from None
        except Image.DecompressionBombError:
            raise ValueError(_TOO_LARGE) from None
        check_size(*picture.size)
        yield picture


def tiff_header(path: Path) -> Header:
    """Only ImageJ's calibration counts as a pixel size: other resolutions are meant for print."""
    with opened(path) as picture:
        tags = picture.getexif()
        unit = re.search(r"^unit=(.+)$", str(tags.get(ExifTags.Base.ImageDescription)), re.M)
        down, across = tags.get(ExifTags.Base.YResolution), tags.get(ExifTags.Base.XResolution)
        spacing = None
        if unit and unit[1] in _MILLIMETRES and down and across:
            spacing = _MILLIMETRES[unit[1]] / float(down), _MILLIMETRES[unit[1]] / float(across)
        return Header(getattr(picture, "n_frames", 1), spacing)


def stored_values(picture: Image.Image) -> NDArray[Any]:
    """Upright, with palettes applied: one value a pixel, or RGB, or RGBA."""
    white_is_zero = picture.getexif().get(ExifTags.Base.PhotometricInterpretation) == 0
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode.startswith("I;16") and white_is_zero:  # Pillow inverts only 8 bits or fewer.
        return 65535 - np.asarray(picture)
    if picture.mode in ("L", "RGB", "RGBA", "F") or picture.mode.startswith("I"):
        return np.asarray(picture)
    return np.asarray(picture.convert("L" if picture.mode == "1" else "RGBA"))


def read_raster(path: Path, frame: int) -> Scan:
    with opened(path) as picture:
        picture.seek(frame)
        values = stored_values(picture)
    if values.dtype == np.uint8:
        return grey_scan(values, 255, 8)
    white = 1 if values.dtype.kind == "f" else 65535
    if not 0 <= values.min() <= values.max() <= white:
        raise ValueError(f"its values do not lie between 0 and {white}. Save it in 8 or 16 bits")
    return grey_scan(values, white, 32 if white == 1 else 16)


def grey_scan(values: NDArray[Any], white: int, bits: int) -> Scan:
    """Colour becomes luma (ITU-R BT.601), which leaves grey pixels exactly as they are."""
    colour = False
    if values.ndim == 3:
        red, green, blue = np.moveaxis(values[..., :3], 2, 0).copy()
        spread = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
        colour = bool(spread.max() > white / 32)  # Less is noise from compression.
        values = (299.0 * red + 587.0 * green + 114.0 * blue) / 1000 if spread.any() else red
    return Scan(values.astype(np.float32) / np.float32(white), bits=bits, colour=colour)
