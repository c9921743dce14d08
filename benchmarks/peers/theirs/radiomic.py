"""Features by PyRadiomics."""

import logging
from collections.abc import Callable
from functools import partial

import numpy as np
import radiomics
from radiomics.featureextractor import RadiomicsFeatureExtractor
from radiomics.glrlm import RadiomicsGLRLM
from SimpleITK import GetImageFromArray, Image

from benchmarks.peers.clock import best
from benchmarks.peers.theirs import Array, Outputs

radiomics.logger.setLevel(logging.ERROR)

RUN_STATISTICS = (
    *("ShortRunEmphasis", "LongRunEmphasis", "LowGrayLevelRunEmphasis", "HighGrayLevelRunEmphasis"),
    *("ShortRunLowGrayLevelEmphasis", "ShortRunHighGrayLevelEmphasis"),
    *("LongRunLowGrayLevelEmphasis", "LongRunHighGrayLevelEmphasis"),
    *("GrayLevelNonUniformity", "GrayLevelNonUniformityNormalized"),
    *("RunLengthNonUniformity", "RunLengthNonUniformityNormalized"),
    *("RunPercentage", "GrayLevelVariance", "RunVariance", "RunEntropy"),
)
"""In bench's order."""


def extractor() -> Callable[[Image, Image], dict[str, float]]:
    """The 102 default features of a 2-D image, without the diagnostics, which cost time."""
    features = RadiomicsFeatureExtractor(binCount=64, force2D=True, additionalInfo=False)
    features.enableFeatureClassByName("shape", False)
    features.enableFeatureClassByName("shape2D")
    return features.execute


def lesions(**arrays: Array) -> Outputs:
    images = {name: GetImageFromArray(array.astype(np.uint8)) for name, array in arrays.items()}
    pairs = [(images[f"image{n}"], images[f"mask{n}"]) for n in range(len(images) // 2)]
    extract = extractor()
    seconds, features = best(lambda: [extract(*pair) for pair in pairs])
    areas = [lesion["original_shape2D_PixelSurface"] for lesion in features]
    return {"seconds": seconds, "count": len(features[0]), "areas": areas}


def run_lengths(image: Array) -> Outputs:
    """The feature class alone, without the extractor's checks of the mask."""
    mask = GetImageFromArray(np.ones(image.shape, np.uint8))
    matrices = partial(RadiomicsGLRLM, GetImageFromArray(image), mask, binWidth=1)
    seconds, features = best(lambda: matrices().execute())
    return {"seconds": seconds, "values": [features[name] for name in RUN_STATISTICS]}
