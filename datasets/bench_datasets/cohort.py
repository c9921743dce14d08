"""What every reader returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray


class DataError(ValueError):
    """The user's files cannot be used. The message names the file, case or key, and the fix."""


@dataclass(frozen=True)
class Scan:
    """One image in memory, with what is known about its lesion."""

    image: NDArray[np.float32]
    """Grey levels, from 0 (black) to 1 (white)."""
    mask: NDArray[np.bool_] | None = None
    box: tuple[int, int, int, int] | None = None
    """Top, left, bottom, right; the last two are exclusive. Given wherever a lesion is marked."""
    pixel_size: float | None = None
    """In millimetres. Either every scan of a cohort has one, or none has."""
    bits: int = 8
    """How deep the stored grey levels were."""
    colour: bool = False
    """Whether the stored image showed any colour."""


class View(Protocol):
    """An image that has not been loaded yet. It can be pickled."""

    @property
    def name(self) -> str:
        """What messages call it."""

    def fingerprint(self) -> str:
        """A hash of everything that `load` depends on but code, and not of where it is stored."""

    def load(self) -> Scan:
        """Raises `DataError` if the files cannot be read or do not fit each other."""


@dataclass(frozen=True)
class Case:
    """One thing to classify: a lesion, a patch, a pair of breasts or a row of a table."""

    id: str
    patient: str
    label: int | None
    """1 for the positive class and 0 for the other; absent only for prediction."""
    metadata: Mapping[str, str] = field(default_factory=dict)
    views: tuple[View, ...] = ()
    """None for a row of a table, two for a bilateral pair, otherwise one."""
    group: str | None = None
    """Cases that share this stay on one side of a split, as those of one patient do."""


@dataclass(frozen=True)
class Finding:
    """Something that the user should know about a cohort."""

    kind: str
    detail: str
    case: str = ""
    other_case: str = ""
    fatal: bool = False
    """Whether the cohort cannot be used until this is mended."""


@dataclass(frozen=True, eq=False)
class Cohort:
    """Cases with unique ids, in any order."""

    cases: tuple[Case, ...]
    classes: tuple[str, str] = ("benign", "malignant")
    """What labels 0 and 1 stand for."""
    columns: pd.DataFrame | None = None
    """Ready features, indexed by case id: a whole table, or clinical columns beside images."""
    findings: tuple[Finding, ...] = ()
    """What the reader left out or could not use."""
    synthetic: bool = False
