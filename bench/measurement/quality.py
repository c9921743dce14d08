"""How far a filter moved an image, and how well a segmenter met the cohort's outline."""

import numpy as np

from bench.measurement.stages import Stages
from bench_datasets.cohort import Scan

QUALITIES = ("psnr", "ssim", "dice")
_SSIM_WINDOW = 11


def quality(stages: Stages, before: Scan, after: Scan) -> list[float]:
    """A value for each of `QUALITIES`; NaN where it has no meaning."""
    psnr = ssim = dice = np.nan
    if stages.filter is not None and min(before.image.shape) >= _SSIM_WINDOW:
        from skimage.metrics import peak_signal_noise_ratio, structural_similarity

        images = before.image, after.image
        if not np.array_equal(*images):
            psnr = peak_signal_noise_ratio(*images, data_range=1)
        # The settings of Wang et al. (2004).
        ssim = structural_similarity(
            *images, data_range=1, gaussian_weights=True, use_sample_covariance=False
        )
    reference, found = np.asarray(before.mask), np.asarray(after.mask)
    # A segmenter that keeps the whole image does not try to outline anything.
    if stages.segmenter and np.any(reference) and not found.all():
        dice = 2 * np.sum(reference & found) / (reference.sum() + found.sum())
    return [psnr, ssim, dice]
