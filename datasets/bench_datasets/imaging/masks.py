"""Outlines that are stored as pixels: mask images, DICOM, NRRD and NIfTI."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench_datasets.imaging.dicom import decoded, dicom_header
from bench_datasets.imaging.images import Box, check_size, opened, stored_values

_MOST_LABELS = 31


def box_around(mask: NDArray[np.bool_]) -> Box | None:
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    if not rows.size:
        return None
    return int(rows[0]), int(columns[0]), int(rows[-1]) + 1, int(columns[-1]) + 1


def image_mask(path: Path) -> NDArray[np.bool_]:
    with opened(path) as picture:
        if picture.format == "TIFF" and getattr(picture, "n_frames", 1) > 1:
            raise ValueError("it has several pages. Save the outlined one alone")
        return _figure(stored_values(picture))


def _figure(values: NDArray[Any]) -> NDArray[np.bool_]:
    mask = _painted(_brightness(values) if values.ndim == 3 else values)
    # No lesion surrounds its image, so white all around is the ground, as in ImageJ's masks.
    border = np.concatenate([mask[0], mask[-1], mask[:, 0], mask[:, -1]])
    if mask.all() or border.mean() < 0.75 or not mask[[0, 0, -1, -1], [0, -1, 0, -1]].all():
        return mask
    if not border.all():
        raise ValueError("most of its edge is white. Save the lesion as white on black")
    return ~mask


def dicom_mask(path: Path) -> NDArray[np.bool_]:
    if dicom_header(path).frames != 1:
        raise ValueError("it is not a single image. Export the outline as PNG, NRRD or NIfTI")
    return _figure(decoded(path, 0)[1])


def nrrd_mask(path: Path) -> NDArray[np.bool_]:
    import nrrd

    _check_plane(nrrd.read_header(str(path))["sizes"])
    return _plane(nrrd.read(str(path), index_order="F")[0])


def nifti_mask(path: Path) -> NDArray[np.bool_]:
    import nibabel

    volume: Any = nibabel.load(path)
    _check_plane(volume.shape)
    mask = _plane(np.asarray(volume.dataobj))
    # ITK and its viewers keep the image's rows in order. dcm2niix stores them from the bottom up,
    # which shows in the affine.
    return mask[::-1] if nibabel.aff2axcodes(volume.affine)[:2] == ("L", "A") else mask


def _check_plane(sizes: Any) -> None:
    long = [int(size) for size in sizes if size > 1]
    if len(long) != 2:
        raise ValueError(f"it measures {' x '.join(map(str, sizes))}, and is not a single slice")
    check_size(*long)


def _plane(values: NDArray[Any]) -> NDArray[np.bool_]:
    """These formats put x before y."""
    return _painted(values.squeeze().T)


def _brightness(values: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Paint of any colour counts, and what is transparent does not."""
    red, green, blue = np.moveaxis(values[..., :3], 2, 0)
    brightness = np.maximum(np.maximum(red, green), blue)
    if values.shape[2] == 3 or values[..., 3].all():
        # Red is as bright as a white ground, and stands out from it only in its darkest channel.
        darkness = np.minimum(np.minimum(red, green), blue)
        return max((brightness, darkness, red), key=lambda plane: int(np.ptp(plane)))
    alpha = values[..., 3]
    visible = (brightness.astype(np.uint16) * alpha // 255).astype(np.uint8)
    return visible if visible.any() else alpha


def _painted(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Every label of a label map; otherwise the brighter half, which ignores grey fringes."""
    low, high = float(values.min()), float(values.max())
    if np.isnan(high):
        return _painted(np.nan_to_num(values))
    if low == high or (high <= _MOST_LABELS and not np.any(values % 1)):
        return values > 0
    quarter = (high - low) / 4
    grey = values[(values > low + quarter) & (values < high - quarter)]
    if grey.size > values.size / 5 and np.unique(grey).size > _MOST_LABELS:
        raise ValueError("it looks like a scan, with many shades of grey, and not like a mask")
    return values > (low + high) / 2
