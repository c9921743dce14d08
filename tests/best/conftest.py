import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

ROWS, COLUMNS = np.mgrid[-130:130, -160:160]


def _draw(width=50, depth=32, lobes=0, *, seed=0, layered=True, blur=0.5, halo=0, shadow=0):
    """A dark oval in speckle, as an 8-bit scan, and its mask."""
    place = COLUMNS / width + 1j * ROWS / depth
    reach = np.abs(place) / (1 + 0.2 * np.sin(lobes * np.angle(place)))
    mask = reach < 1
    behind = (ROWS > 0) & (np.abs(COLUMNS) < width) & ~mask
    echo = 0.5 - 0.3 * mask + halo * (~mask & (reach < 1.35)) - shadow * behind
    noise = np.random.default_rng(seed).normal(size=mask.shape)
    speckle = gaussian_filter(noise, (1.2, 5) if layered else 2.5)
    image = gaussian_filter(echo, blur) * (1 + 0.15 * speckle / speckle.std())
    return (np.round(image.clip(0, 1) * 255) / 255).astype(np.float32), mask


@pytest.fixture(scope="session")
def draw():
    return _draw
