"""What a selector chose in one training part, in a form that can be cached and shared."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np

from bench.cache import Arrays
from bench.evaluation.estimators import Estimator
from bench_methods.arrays import Floats, Integers
from bench_methods.selectors.ranking import ColumnRanking


@dataclass(frozen=True, eq=False)
class Choice:
    """Either `columns` or `projected` says what the classifier gets; neither, if it gets all."""

    columns: Integers = field(default_factory=lambda: np.empty(0, np.intp))
    """The best first, if they are ranked."""
    projected: Floats = field(default_factory=lambda: np.empty(0))
    """Every row after a selector that makes new features, such as PCA."""
    curve: Floats = field(default_factory=lambda: np.empty(0))
    history: Floats = field(default_factory=lambda: np.empty(0))
    failure: str = ""

    @classmethod
    def of(cls, selector: Estimator, X: Floats) -> Self:
        curve, history = (
            np.asarray(getattr(selector, a, ()), float) for a in ("curve_", "history_")
        )
        if not hasattr(selector, "get_support"):
            return cls(
                projected=np.asarray(selector.transform(X), float), curve=curve, history=history
            )
        columns = np.flatnonzero(selector.get_support())
        if not columns.size:
            raise ValueError(f"{type(selector).__name__} selected no feature")
        if isinstance(selector, ColumnRanking):
            columns = selector.order_[: len(columns)]
        return cls(columns=columns, curve=curve, history=history)

    def apply(self, X: Any) -> Any:
        if self.projected.size:
            return self.projected
        return np.asarray(X)[:, np.sort(self.columns)] if self.columns.size else X


def pack(choices: Sequence[Choice]) -> Arrays:
    return {
        f"{index}.{name}": np.asarray(value)
        for index, choice in enumerate(choices)
        for name, value in asdict(choice).items()
        if len(value)
    }


def succeeded(packed: Arrays) -> bool:
    """A failure may have a passing cause, such as a missing file, so it is not cached."""
    return not any(key.endswith(".failure") for key in packed)


def unpack(arrays: Arrays, count: int) -> list[Choice]:
    parts: list[dict[str, Any]] = [{} for _ in range(count)]
    for key, array in arrays.items():
        index, name = key.split(".")
        parts[int(index)][name] = array.item() if name == "failure" else array
    return [Choice(**part) for part in parts]
