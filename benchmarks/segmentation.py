"""The watershed's Dice on BrEaST, beside that of the box's inscribed ellipse.

    python benchmarks/segmentation.py BREAST_USG_FOLDER

The watershed's defaults were chosen on every second lesion, in the order of their ids.
"""

import argparse
import time

import numpy as np
import pandas as pd

from bench_datasets.breast_usg import breast_usg
from bench_methods.arrays import Box, Image, Mask
from bench_methods.segmenters.watershed import watershed

ERROR = 0.1


def ellipse(image: Image, box: Box) -> Mask:
    top, left, bottom, right = box
    rows, columns = np.ogrid[: image.shape[0], : image.shape[1]]
    down = (2 * rows + 1 - top - bottom) / (bottom - top)
    across = (2 * columns + 1 - left - right) / (right - left)
    return down**2 + across**2 <= 1


def boxes(box: Box, shape: tuple[int, ...], random: np.random.Generator) -> dict[str, Box]:
    """The box, and four ways of moving each of its sides by a tenth of its size."""
    top, left, bottom, right = box
    step = ERROR * np.tile([bottom - top, right - left], 2)
    signs = {
        "exact": np.zeros(4),
        "each side in or out": random.choice([-1, 1], 4),
        "shifted diagonally": np.tile(random.choice([-1, 1], 2), 2),
        "all sides out": np.array([-1, -1, 1, 1]),
        "all sides in": np.array([1, 1, -1, -1]),
    }
    return {
        name: tuple(np.rint(box + sign * step).clip(0, np.tile(shape, 2)).astype(int).tolist())
        for name, sign in signs.items()
    }


def measure(root: str) -> pd.DataFrame:
    """One row for each lesion, box and method."""
    random = np.random.default_rng(0)
    rows = []
    for index, case in enumerate(sorted(breast_usg(root).cases, key=lambda case: case.id)):
        scan = case.views[0].load()
        if scan.mask is None or scan.box is None:
            raise SystemExit(f"{case.id} has no mask")
        half = "held out" if index % 2 else "tuning"
        for name, box in boxes(scan.box, scan.image.shape, random).items():
            for method in (watershed, ellipse):
                start = time.process_time()
                mask = method(scan.image, box)
                milliseconds = 1000 * (time.process_time() - start)
                dice = 2 * (mask & scan.mask).sum() / (mask.sum() + scan.mask.sum())
                rows.append((half, name, method.__name__, dice, milliseconds))
    return pd.DataFrame(rows, columns=["half", "box", "method", "dice", "milliseconds"])


def main() -> None:
    parser = argparse.ArgumentParser(description="Mean Dice of the watershed on BrEaST.")
    parser.add_argument("root", help="the folder of the BrEaST images and workbook")
    rows = measure(parser.parse_args().root)
    halves_and_all = pd.concat([rows, rows.assign(half="all")])
    table = halves_and_all.pivot_table("dice", "box", ["method", "half"], sort=False)
    print(table.sort_index(axis=1, ascending=False).round(3).to_string())
    print(f"{rows[rows.method == 'watershed'].milliseconds.mean():.0f} ms of CPU time a lesion")


if __name__ == "__main__":
    main()
