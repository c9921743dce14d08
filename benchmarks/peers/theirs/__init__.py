"""The peers' side of each row. It runs in their environments, where bench is not installed."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

Outputs: TypeAlias = dict[str, Any]
"""Whatever `np.savez` can store."""
