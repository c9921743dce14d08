"""The kinds of array that methods exchange."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Image: TypeAlias = NDArray[np.float32]
"""Grey levels, from 0 (black) to 1 (white). Row 0 is the top."""

Mask: TypeAlias = NDArray[np.bool_]

Box: TypeAlias = tuple[int, int, int, int]
"""Top, left, bottom, right; the last two are exclusive."""

Features: TypeAlias = dict[str, float]

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.intp]
