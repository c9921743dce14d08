"""DICOM files to grey levels, and the tags that a reader needs."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench_datasets.cohort import Scan
from bench_datasets.imaging.images import RASTER_SUFFIXES, Box, Header, check_size, grey_scan

DICOM_SUFFIXES = (".dcm", ".dicom", ".ima")
KEYS = ("SOPInstanceUID", "SeriesInstanceUID", "StudyInstanceUID", "AccessionNumber", "PatientID")
"""Tags that a spreadsheet's rows may be listed by, from the finest to the coarsest."""
NAMES = ("PatientName", "ReferringPhysicianName")
DATES = ("PatientBirthDate", "StudyDate", "SeriesDate", "AcquisitionDate", "ContentDate")
IDENTIFIERS = (*KEYS, "OtherPatientIDs", *NAMES, *DATES)
_DESCRIPTIONS = ("Manufacturer", "ManufacturerModelName", "Modality")
_SPACINGS = ("PixelSpacing", "ImagerPixelSpacing")
_GEOMETRY = ("Rows", "Columns", "NumberOfFrames", "SequenceOfUltrasoundRegions", *_SPACINGS)
_TWO_DIMENSIONAL, _CENTIMETRES = 1, 3


def is_dicom(path: Path) -> bool:
    """By its suffix or, as scanners often give none, by its signature."""
    if path.suffix.lower() in (*DICOM_SUFFIXES, *RASTER_SUFFIXES):
        return path.suffix.lower() in DICOM_SUFFIXES
    with path.open("rb") as file:
        return file.read(132)[128:] == b"DICM"


def is_keyword(name: str) -> bool:
    from pydicom.datadict import tag_for_keyword

    return tag_for_keyword(name) is not None


@contextmanager
def _quietly() -> Iterator[None]:
    """pydicom's complaints about a tag quote its value, which may identify the patient."""
    from pydicom import config

    was_disabled, config.logger.disabled = config.logger.disabled, True
    try:
        with warnings.catch_warnings(action="ignore"), config.disable_value_validation():
            yield
    finally:
        config.logger.disabled = was_disabled


def dicom_header(path: Path, more_tags: Iterable[str] = ()) -> Header:
    """A file that holds no image, such as a report or a DICOMDIR, has no frames."""
    from pydicom import dcmread

    texts = (*IDENTIFIERS, *_DESCRIPTIONS, *more_tags)
    with _quietly():
        wanted = [*texts, *_GEOMETRY, "SOPClassUID"]
        data = dcmread(path, stop_before_pixels=True, force=True, specific_tags=wanted)
        tags = {tag: text for tag in texts if (text := str(data.get(tag) or "").strip())}
        if "Rows" not in data:
            kind = data.get("SOPClassUID") or data.file_meta.get("MediaStorageSOPClassUID")
            if not kind or "Image Storage" in kind.name:
                raise ValueError("it is empty, damaged, or not DICOM")
            return Header(frames=0, dicom=tags)
        check_size(data.Rows, data.Columns)
        regions = [
            region
            for region in data.get("SequenceOfUltrasoundRegions", ())
            if region.get("RegionSpatialFormat") == _TWO_DIMENSIONAL
        ]
        frames = int(data.get("NumberOfFrames") or 1)
        return Header(frames, _spacing(data, regions), _window(data, regions), tags)


def _spacing(data: Any, regions: list[Any]) -> tuple[float, float] | None:
    spacings = {
        (abs(region.get("PhysicalDeltaY", 0)) * 10, abs(region.get("PhysicalDeltaX", 0)) * 10)
        for region in regions
        if region.get("PhysicalUnitsXDirection") == _CENTIMETRES
    }
    if not spacings and (stated := next(filter(None, map(data.get, _SPACINGS)), None)):
        down, across = np.broadcast_to(np.array(stated, float), 2).tolist()
        spacings = {(down, across)}
    # Panes at different scales have no one pixel size.
    if spacings and min(min(spacings)) > 0 and np.allclose(list(spacings), min(spacings), 0.01):
        return min(spacings)
    return None


def _window(data: Any, regions: list[Any]) -> Box | None:
    if not regions:
        return None
    top = min(region.RegionLocationMinY0 for region in regions)
    left = min(region.RegionLocationMinX0 for region in regions)
    bottom = min(data.Rows, max(region.RegionLocationMaxY1 for region in regions) + 1)
    right = min(data.Columns, max(region.RegionLocationMaxX1 for region in regions) + 1)
    return (top, left, bottom, right) if top < bottom and left < right else None


def decoded(path: Path, frame: int) -> tuple[Any, NDArray[Any]]:
    """A file's tags, and one frame's values as they are stored."""
    from pydicom import dcmread, uid
    from pydicom.pixels.utils import pixel_array

    with _quietly():
        data = dcmread(path, force=True)
        check_size(data.Rows, data.Columns)
        if "TransferSyntaxUID" not in data.file_meta:
            implicit = data.original_encoding[0]
            syntax = uid.ImplicitVRLittleEndian if implicit else uid.ExplicitVRLittleEndian
            data.file_meta.TransferSyntaxUID = syntax
        return data, pixel_array(data, index=frame)


def read_dicom(path: Path, frame: int) -> Scan:
    """The stored values over their whole range: no rescaling or display window is applied."""
    from pydicom.pixels.processing import apply_color_lut

    data, values = decoded(path, frame)
    with _quietly():
        bits = int(data.BitsStored)
        white = 2**bits - 1
        if data.PhotometricInterpretation == "PALETTE COLOR":
            values = apply_color_lut(values, data)
            white = 255 if values.max() <= 255 else 65535
        elif data.PixelRepresentation:
            values = values.astype(np.int64) + 2 ** (bits - 1)
        if data.PhotometricInterpretation == "MONOCHROME1":
            values = white - values
    return grey_scan(values.clip(0, white), white, bits)
