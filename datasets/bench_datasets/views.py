"""Images on disk, loaded on demand."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from bench_datasets.cohort import DataError, Scan


@dataclass(frozen=True)
class FileView:
    """An image file, with the masks of its lesion."""

    name: str
    image: Path
    masks: tuple[Path, ...] = ()
    pixel_size: float | None = None

    def fingerprint(self) -> str:
        total = hashlib.sha256(repr(self.pixel_size).encode())
        for path in (self.image, *self.masks):
            total.update(hashlib.sha256(path.read_bytes()).digest())
        return total.hexdigest()[:32]

    def load(self) -> Scan:
        try:
            picture = Image.open(self.image)
            image = np.asarray(picture.convert("L"), np.float32) / np.float32(255)
            masks = [np.asarray(Image.open(path).convert("L")) > 127 for path in self.masks]
        except OSError as error:
            raise DataError(f"{self.name} cannot be read: {error}") from None
        if not masks:
            return Scan(image, pixel_size=self.pixel_size)
        mask = np.logical_or.reduce(masks)
        rows, columns = np.nonzero(mask)
        box = None
        if rows.size:
            box = int(rows.min()), int(columns.min()), int(rows.max()) + 1, int(columns.max()) + 1
        return Scan(image, mask, box, self.pixel_size)
