"""An image on disk with its outlines, loaded on demand."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench_datasets.cohort import Cohort, DataError, Scan
from bench_datasets.imaging.dicom import read_dicom
from bench_datasets.imaging.images import Box, read_raster
from bench_datasets.imaging.masks import box_around
from bench_datasets.imaging.outlines import Outline
from bench_datasets.messages import note, reading


@dataclass(frozen=True)
class FileView:
    """Outlines and boxes refer to the whole frame, and are cropped to the window with it."""

    name: str
    path: Path = field(repr=False)
    outlines: tuple[Outline, ...] = ()
    box: Box | None = None
    pixel_size: float | None = None
    window: Box | None = None
    frame: int = 0
    dicom: bool = False

    def fingerprint(self) -> str:
        return self._fingerprint

    @cached_property
    def _fingerprint(self) -> str:
        with reading(self.path, self.name):
            parts = [hashlib.sha256(self.path.read_bytes()).hexdigest()]
        for outline in self.outlines:
            with reading(outline.path, outline.name):
                parts.append(f"{hashlib.sha256(outline.content()).hexdigest()}{outline.regions}")
        settings = self.box, self.pixel_size, self.window, self.frame, self.dicom
        everything = repr((parts[0], sorted(parts[1:]), settings))
        return hashlib.sha256(everything.encode()).hexdigest()[:32]

    def load(self) -> Scan:
        with reading(self.path, self.name):
            scan = (read_dicom if self.dicom else read_raster)(self.path, self.frame)
        top, left, bottom, right = self.window or (0, 0, *scan.image.shape)
        window = np.s_[top:bottom, left:right]
        mask, boxed = self._marked(scan.image.shape)
        mask = None if mask is None else np.ascontiguousarray(mask[window])
        if boxed is None:
            box = None if mask is None else box_around(mask)
        elif (box := box_around(boxed[window])) is None:
            raise DataError(f"The box of {self.name} lies outside the scan.")
        image = np.ascontiguousarray(scan.image[window])
        return replace(scan, image=image, mask=mask, box=box, pixel_size=self.pixel_size)

    def _marked(
        self, shape: tuple[int, ...]
    ) -> tuple[NDArray[np.bool_] | None, NDArray[np.bool_] | None]:
        """The union of the regions, and that of the boxes, where there are any."""
        masks, boxes = [], []
        for outline in self.outlines:
            with reading(outline.path, outline.name):
                marks = outline.marks(shape)
            for mark in marks:
                if isinstance(mark, tuple):
                    boxes.append(mark)
                elif mark.shape == shape:
                    masks.append(mark)
                else:
                    raise DataError(
                        f"{outline.name} is {mark.shape[1]} x {mark.shape[0]} pixels, but "
                        f"{self.name} is {shape[1]} x {shape[0]}. Save the outline at that size."
                    )
        if self.box:
            if np.any(np.array(self.box[2:]) > 1.05 * np.array(shape)):
                raise DataError(
                    f"The box of {self.name} reaches beyond its {shape[1]} x {shape[0]} pixels. "
                    "A box is x, y, width and height."
                )
            boxes = [self.box]
        boxed = np.zeros(shape, bool) if boxes else None
        if boxed is not None:
            for top, left, bottom, right in np.maximum(boxes, 0):
                boxed[top:bottom, left:right] = True
        return np.logical_or.reduce(masks) if masks else None, boxed


def in_one_unit(cohort: Cohort) -> Cohort:
    """A cohort is measured in millimetres only if every view has a pixel size."""
    views = [view for case in cohort.cases for view in case.views if isinstance(view, FileView)]
    lacking = [view.name for view in views if view.pixel_size is None]
    if len(lacking) in (0, len(views)):
        return cohort
    cases = (
        replace(
            case,
            views=tuple(replace(v, pixel_size=None) for v in case.views if isinstance(v, FileView)),
        )
        for case in cohort.cases
    )
    found = note(
        "pixel_size", "All sizes are in pixels, as some images have no pixel size", lacking
    )
    return replace(cohort, cases=tuple(cases), findings=(*cohort.findings, *found))
