"""The one lesion that a mask marks."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import ndimage

from bench_methods.arrays import Mask
from bench_methods.extractors.regions import bounding_box, framed
from bench_methods.resampling import resized_mask


@dataclass(frozen=True)
class Lesion:
    """The largest piece of a mask, with its holes filled."""

    mask: Mask
    """Cut to the box."""
    box: tuple[slice, slice]

    @classmethod
    def of(cls, mask: Mask) -> Self:
        around = bounding_box(mask)
        pieces, count = ndimage.label(mask[around], np.ones((3, 3)))
        largest = pieces == (1 if count == 1 else np.bincount(pieces[pieces > 0]).argmax())
        own = bounding_box(largest)
        gaps, _ = ndimage.label(~framed(largest[own], 1))
        rows, columns = (
            slice(outer.start + inner.start, outer.start + inner.stop)
            for outer, inner in zip(around, own, strict=True)
        )
        return cls(gaps[1:-1, 1:-1] != gaps[0, 0], (rows, columns))

    @cached_property
    def radius(self) -> float:
        """Of the disc with the same area, in pixels."""
        return float(np.sqrt(np.count_nonzero(self.mask) / np.pi))

    def redrawn(self, cells: int) -> Mask:
        """The mask on a grid with so many cells to a radius."""
        shape = np.multiply(self.mask.shape, cells / self.radius)
        return resized_mask(self.mask, shape.clip(min=2))
