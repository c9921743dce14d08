"""Who is in an evaluation, and what was measured on them."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench_methods.arrays import Floats, Integers

Texts: TypeAlias = NDArray[np.str_]


@dataclass(frozen=True, eq=False)
class Cases:
    """One entry a case in each array. Splits depend on nothing else."""

    ids: Texts
    y: Integers
    """1 for the positive class, 0 for the other."""
    patients: Texts
    group_names: Texts
    """A patient, joined with any others who share an image. No split divides a group."""
    subgroups: Mapping[str, Texts] = field(default_factory=dict)
    """Metadata such as `scanner` and `birads`; empty where unknown."""

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def groups(self) -> Integers:
        """Groups as 0, 1, 2... in the order of their names, whatever the order of the cases."""
        return np.unique(self.group_names, return_inverse=True)[1]

    @cached_property
    def fewest_groups(self) -> int:
        """How many groups hold a case of the rarer class."""
        return min(len(np.unique(self.groups[self.y == label])) for label in (0, 1))

    def take(self, rows: Integers) -> "Cases":
        subgroups = {name: values[rows] for name, values in self.subgroups.items()}
        return Cases(
            self.ids[rows], self.y[rows], self.patients[rows], self.group_names[rows], subgroups
        )


@dataclass(frozen=True, eq=False)
class Sample:
    """Cases with their features."""

    cases: Cases
    X: Any
    """An array, or a DataFrame from Python. A row a case, then as many for each perturbed copy."""
    features: tuple[str, ...]
    quality: Mapping[str, float] = field(default_factory=dict)
    """How the image stages did, averaged over the cases: `psnr`, `ssim`, `dice`."""

    def training_rows(self, train: Integers) -> Integers:
        """The rows of these cases and of their copies, in an order that the input's cannot sway."""
        ordered = train[np.argsort(self._rank[train], kind="stable")]
        return (ordered + self._copy_offsets[:, None]).ravel()

    def take(self, rows: Integers) -> Self:
        X: Floats = self.X[(rows + self._copy_offsets[:, None]).ravel()]
        return replace(self, cases=self.cases.take(rows), X=X)

    @property
    def _copy_offsets(self) -> Integers:
        return np.arange(0, len(self.X), len(self.cases))

    @cached_property
    def _rank(self) -> Integers:
        originals = self.X[: len(self.cases)]
        if isinstance(originals, pd.DataFrame):
            content = pd.util.hash_pandas_object(originals, index=False).to_numpy()
        else:
            content = np.array([zlib.crc32(row.tobytes()) for row in originals])
        return np.argsort(np.lexsort((content, self.cases.y, self.cases.groups)))
