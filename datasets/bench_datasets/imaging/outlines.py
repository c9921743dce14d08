"""Outlines in any format, drawn on an image's grid."""

import base64
import io
import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from bench_datasets.imaging.dicom import is_dicom
from bench_datasets.imaging.images import Box, check_size
from bench_datasets.imaging.masks import dicom_mask, image_mask, nifti_mask, nrrd_mask
from bench_datasets.messages import listed
from bench_datasets.spreadsheets.cells import fold

Mark: TypeAlias = NDArray[np.bool_] | Box
"""A region, or just a box around one."""

OUTLINE_SUFFIXES = (".seg.nrrd", ".nrrd", ".nii.gz", ".nii", ".roi", ".zip", ".json")


@dataclass(frozen=True)
class Outline:
    """A file that marks the lesion of one image."""

    name: str
    path: Path = field(repr=False)
    coco: str | None = None
    """This image's part of a COCO file, as JSON."""
    regions: tuple[str, ...] = ()
    """Which of LabelMe's labels or COCO's categories are the lesion, if not all."""

    def content(self) -> bytes:
        return self.path.read_bytes() if self.coco is None else self.coco.encode()

    def marks(self, shape: tuple[int, ...]) -> list[Mark]:
        """Masks have the size that the file states, and `shape` if it states none."""
        name = self.path.name.lower()
        if self.coco is not None:
            return list(_coco(json.loads(self.coco), shape, self.regions))
        if name.endswith(".json"):
            return list(_labelme(json.loads(self.content()), shape, self.regions))
        if name.endswith((".roi", ".zip")):
            return list(_imagej(self.path, shape))
        if name.endswith((".nii", ".nii.gz")):
            return [nifti_mask(self.path)]
        if is_dicom(self.path):
            return [dicom_mask(self.path)]
        return [nrrd_mask(self.path) if name.endswith(".nrrd") else image_mask(self.path)]


def enclosing(left: float, top: float, right: float, bottom: float) -> Box:
    return math.floor(top), math.floor(left), math.ceil(bottom), math.ceil(right)


def coco_parts(path: Path) -> dict[str, str] | None:
    """The annotations of each image that has any, by file name, or None if the file is not COCO."""
    whole = json.loads(path.read_bytes())
    if not isinstance(whole, dict) or not {"images", "annotations"} <= whole.keys():
        return None
    categories = {category["id"]: category.get("name") for category in whole.get("categories", ())}
    shapes = defaultdict(list)
    for annotation in whole["annotations"]:
        shape = {key: annotation.get(key) for key in ("segmentation", "bbox")}
        label = categories.get(annotation.get("category_id"), "")
        shapes[annotation["image_id"]].append(shape | {"label": label})
    return {
        image["file_name"]: json.dumps(
            {"size": [image.get("height"), image.get("width")], "shapes": shapes[image["id"]]}
        )
        for image in whole["images"]
        if image["id"] in shapes
    }


def _grid(stated: Sequence[int | None], shape: tuple[int, ...]) -> tuple[int, int]:
    height, width = int(stated[0] or shape[0]), int(stated[1] or shape[1])
    check_size(height, width)
    return height, width


def _of_the_lesion(shapes: list[dict[str, Any]], regions: Sequence[str]) -> list[dict[str, Any]]:
    labelled = [(fold(str(shape.get("label") or "")), shape) for shape in shapes]
    if regions:
        return [shape for label, shape in labelled if label in map(fold, regions)]
    labels = {label for label, _ in labelled}
    if len({label.rstrip("0123456789_- ") for label in labels}) > 1:
        raise ValueError(f"it outlines {listed(labels)}. Name the lesion with dataset.regions")
    return shapes


def _coco(part: dict[str, Any], shape: tuple[int, ...], regions: Sequence[str]) -> Iterator[Mark]:
    from pycocotools import mask as run_lengths

    size = _grid(part["size"], shape)
    for annotation in _of_the_lesion(part["shapes"], regions):
        code = annotation["segmentation"]
        if isinstance(code, dict):
            size = _grid(code["size"], shape)
            if isinstance(code["counts"], list):
                code = run_lengths.frPyObjects(code, *size)
        elif polygons := [list(map(float, ring)) for ring in code or () if len(ring) >= 6]:
            _check_near(np.concatenate(polygons), size)
            code = run_lengths.merge(run_lengths.frPyObjects(polygons, *size))
        else:
            x, y, width, height = annotation["bbox"]
            yield _boxed(enclosing(x, y, x + width, y + height), size, shape)
            continue
        yield run_lengths.decode(code).astype(bool)


def _labelme(
    file: dict[str, Any], shape: tuple[int, ...], regions: Sequence[str]
) -> Iterator[Mark]:
    """Drawn with Pillow, as LabelMe does. Points and lines are measurements, not regions."""
    if "shapes" not in file:
        raise ValueError("it is no LabelMe file, yet is named after an image. Move it elsewhere")
    size = _grid([file.get("imageHeight"), file.get("imageWidth")], shape)
    shapes = [s for s in file["shapes"] if s.get("shape_type") not in ("point", "points", "line")]
    for drawn in _of_the_lesion(shapes, regions):
        points = np.array(drawn["points"], float)
        _check_near(points, size)
        kind = drawn.get("shape_type")
        if kind == "rectangle":
            yield _boxed(enclosing(*points.min(axis=0), *points.max(axis=0)), size, shape)
            continue
        canvas = Image.new("1", size[::-1])
        if kind == "circle":
            radius = math.dist(*points)
            ImageDraw.Draw(canvas).ellipse([*(points[0] - radius), *(points[0] + radius)], 1, 1)
        elif kind == "mask":
            patch = Image.open(io.BytesIO(base64.b64decode(drawn["mask"])), formats=["PNG"])
            check_size(*patch.size)
            corner = int(points[0, 0]), int(points[0, 1])
            canvas.paste(Image.fromarray(np.asarray(patch.convert("L")) > 0), corner)
        else:
            ImageDraw.Draw(canvas).polygon(points.ravel().tolist(), 1, 1)
        yield np.asarray(canvas)


def _imagej(path: Path, shape: tuple[int, ...]) -> Iterator[Mark]:
    """As in ImageJ, a pixel belongs to a region if its centre does."""
    from roifile import ROI_TYPE, roiread
    from skimage.draw import ellipse, polygon2mask

    areas = (ROI_TYPE.POLYGON, ROI_TYPE.RECT, ROI_TYPE.OVAL, ROI_TYPE.FREEHAND, ROI_TYPE.TRACED)
    found = roiread(path)
    rois = [roi for roi in (found if isinstance(found, list) else [found]) if roi.roitype in areas]
    if not rois:
        raise ValueError("it holds no closed region")
    for roi in rois:
        # The file states no size, so only this shows that it was drawn on a larger image.
        if roi.bottom > 1.05 * shape[0] or roi.right > 1.05 * shape[1]:
            raise ValueError(f"it reaches beyond its image's {shape[1]} x {shape[0]} pixels")
        mask = np.zeros(shape, bool)
        if roi.roitype == ROI_TYPE.OVAL:
            centre = (roi.top + roi.bottom - 1) / 2, (roi.left + roi.right - 1) / 2
            radii = (roi.bottom - roi.top) / 2, (roi.right - roi.left) / 2
            mask[ellipse(*centre, *radii, shape=shape)] = True
        else:
            for ring in roi.coordinates(multi=True):  # A ring inside another is a hole.
                mask ^= polygon2mask(shape, ring[:, ::-1] - 0.5)
        yield mask


def _boxed(box: Box, size: tuple[int, int], shape: tuple[int, ...]) -> Mark:
    """A box drawn on an image of another size turns into a mask of that size, which is refused."""
    return box if size == shape else np.zeros(size, bool)


def _check_near(points: NDArray[np.float64], size: tuple[int, int]) -> None:
    if not np.all(np.abs(points) <= 2 * max(size)):
        raise ValueError("it has points far outside the image")
