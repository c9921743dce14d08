"""How a cohort is split for training and testing."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import ceil
from typing import ClassVar

import numpy as np

from bench.errors import UsageError
from bench.evaluation.cases import Cases
from bench.evaluation.splits import Split, deal, leave_out_each, resample, set_aside, testing

# Patients in each class.
_FEWEST = 3
_FEWEST_TO_RESAMPLE = 5


@dataclass(frozen=True, kw_only=True)
class Protocol(ABC):
    """Splits depend on the cases and these settings alone, so that pipelines can be paired."""

    seed: int = 0

    pooled: ClassVar[bool] = False
    """Whether one AUC is taken over all test parts, rather than one in each."""
    out_of_bag: ClassVar[bool] = False
    """Whether the .632+ error is defined."""
    optimistic: ClassVar[bool] = False
    """Whether scaling and selection see all cases, the tested ones too."""

    def __post_init__(self) -> None:
        _require_count("seed", self.seed, 0)

    @abstractmethod
    def splits(self, cases: Cases) -> list[Split]:
        """Raises `UsageError` if there are too few cases."""

    def calibrated(self, n_splits: int) -> int:
        """How many leading splits also learn probabilities and thresholds, at 3 more fits each."""
        return n_splits

    def _require_groups(self, cases: Cases, needed: int) -> None:
        if (fewest := cases.fewest_groups) < needed:
            raise UsageError(
                f"{self} needs {needed} patients in each class, but the rarer has {fewest}. "
                f"{_remedy(cases)}"
            )


@dataclass(frozen=True)
class Bootstrap(Protocol):
    """Train on patients drawn with replacement, and test on the rest."""

    repeats: int = 200
    out_of_bag = True

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_count("protocol.repeats", self.repeats, 2)

    def splits(self, cases: Cases) -> list[Split]:
        self._require_groups(cases, _FEWEST_TO_RESAMPLE)
        return resample(cases, self.repeats, np.random.default_rng(self.seed))

    def calibrated(self, n_splits: int) -> int:
        return min(n_splits, 10)  # Enough to test 99 % of the patients.


@dataclass(frozen=True)
class Thesis(Bootstrap):
    """Scale, rank and size on all cases, then bootstrap the classifier alone. This flatters."""

    repeats: int = 500
    optimistic = True

    def sizing_splits(self, cases: Cases) -> list[Split]:
        """The samples that choose the size, drawn apart from those that give the AUCs."""
        return resample(cases, self.repeats, np.random.default_rng([self.seed, 1]))


@dataclass(frozen=True)
class KFold(Protocol):
    """Repeated, stratified cross-validation by patient."""

    folds: int = 5
    repeats: int = 5

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_count("protocol.folds", self.folds, 2)
        _require_count("protocol.repeats", self.repeats, 1)

    def splits(self, cases: Cases) -> list[Split]:
        self._require_groups(cases, max(_FEWEST, self.folds))
        rng = np.random.default_rng(self.seed)
        return [split for _ in range(self.repeats) for split in deal(cases, self.folds, rng)]

    def calibrated(self, n_splits: int) -> int:
        return self.folds


@dataclass(frozen=True)
class LeaveOneOut(Protocol):
    """Test on each patient in turn, keeping the classes of the training part in proportion."""

    pooled = True

    def splits(self, cases: Cases) -> list[Split]:
        self._require_groups(cases, _FEWEST)
        return leave_out_each(cases, np.random.default_rng(self.seed))


@dataclass(frozen=True)
class Holdout(Protocol):
    """Split the patients once."""

    ratio: float = 0.75
    """The share that trains."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.ratio, float) or not 0 < self.ratio < 1:
            raise UsageError(
                f"protocol.ratio is the share of patients who train, such as 0.75 for 3:1, "
                f"not {self.ratio!r}."
            )

    def splits(self, cases: Cases) -> list[Split]:
        smaller = min(self.ratio, 1 - self.ratio)
        self._require_groups(cases, ceil(round(_FEWEST / smaller, 6)))
        return [set_aside(cases, 1 - self.ratio, np.random.default_rng(self.seed))]


@dataclass(frozen=True)
class External(Protocol):
    """Train on one cohort, and test on the cases whose subgroup `cohort` is `test`."""

    def splits(self, cases: Cases) -> list[Split]:
        if "cohort" not in cases.subgroups:
            raise UsageError(
                "protocol=external needs a second cohort, as in dataset@test=busi test.root=DIR."
            )
        split = testing(cases.subgroups["cohort"] == "test")
        for part, rows in (("training", split.train), ("test", split.test)):
            if (fewest := cases.take(rows).fewest_groups) < _FEWEST:
                raise UsageError(
                    f"The {part} cohort needs {_FEWEST} patients in each class, but the rarer has "
                    f"{fewest}."
                )
        both = np.intersect1d(cases.group_names[split.train], cases.group_names[split.test])
        if both.size:
            raise UsageError(f"Patient '{both[0]}' is in both cohorts. Remove her from one.")
        return [split]


@dataclass(frozen=True)
class SetAside(External):
    """Train on the patients that a search used, and test on those that it never saw."""


@dataclass(frozen=True)
class LeaveOneSiteOut(Protocol):
    """Test on each value of a metadata column in turn."""

    column: str = "site"

    def splits(self, cases: Cases) -> list[Split]:
        self._require_groups(cases, _FEWEST)
        sites = cases.subgroups.get(self.column, np.full(len(cases), ""))
        if (unknown := sites == "").any():
            raise UsageError(
                f"protocol.column={self.column}: {unknown.sum()} of {len(cases)} cases have no "
                f"such metadata, among them '{cases.ids[unknown][0]}'."
            )
        if len(names := np.unique(sites)) < 2:
            raise UsageError(f"protocol.column={self.column}: all cases are of '{names[0]}'.")
        # A patient who was seen at two sites must not train the model that tests her.
        tests = [np.flatnonzero(sites == name) for name in names]
        splits = [Split(np.flatnonzero(~np.isin(cases.groups, cases.groups[t])), t) for t in tests]
        if not any(len(set(cases.y[s.train])) == len(set(cases.y[s.test])) == 2 for s in splits):
            raise UsageError(
                f"protocol.column={self.column}: no site has both classes while the others do too, "
                f"so no AUC can be taken. {_remedy(cases)}"
            )
        return splits


def _remedy(cases: Cases) -> str:
    if cases.fewest_groups >= _FEWEST_TO_RESAMPLE:
        return "Try protocol=bootstrap."
    if cases.fewest_groups >= _FEWEST:
        return f"Try protocol=kfold protocol.folds={cases.fewest_groups}, or protocol=loo."
    return f"No protocol works with fewer than {_FEWEST}."


def _require_count(key: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise UsageError(f"{key} must be a whole number of at least {least}, not {value!r}.")
