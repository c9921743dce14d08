"""From labels as people write them to two classes."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from bench_datasets.cohort import DataError
from bench_datasets.messages import listed
from bench_datasets.spreadsheets.cells import canonical

_LETTERS = {"b": "benign", "m": "malignant"}
_FALSE = {"0", "-1", "false", "no", "n", "negative", "neg", "-"}
_TRUE = {"1", "true", "yes", "y", "positive", "pos", "+"}
_CANCER = {"malignant", "malign", "maligno", "cancer"}
_HEALTHY = {"normal", "healthy"}
MOST_CLASSES = 12


@dataclass(frozen=True)
class Classes:
    """The labels that make up each class, in canonical spelling."""

    negative: frozenset[str]
    positive: frozenset[str]

    def of(self, label: str) -> int | None:
        return 1 if label in self.positive else 0 if label in self.negative else None

    @property
    def names(self) -> tuple[str, str]:
        if self.negative <= _FALSE and self.positive <= _TRUE:
            return "negative", "positive"
        negative, positive = (" or ".join(sorted(side)) for side in (self.negative, self.positive))
        return negative or f"not {positive}", positive or f"not {negative}"


def spellings(labels: Iterable[str]) -> dict[str, str]:
    """Each label's canonical spelling. B and M are spelt out unless they may mean anything else."""
    spelt = {label: canonical(label) for label in labels}
    initials = {label for label in spelt.values() if len(label) == 1}
    if initials <= {*_LETTERS, "n"}:
        return {label: _LETTERS.get(text, text) for label, text in spelt.items()}
    return spelt


def two_classes(found: Collection[str], negative: set[str], positive: set[str]) -> Classes:
    """Complete the user's choice, or say why the labels `found` do not make two classes."""
    if both := negative & positive:
        raise DataError(f"dataset.positive and dataset.negative both hold {listed(both)}.")
    if unknown := (negative | positive).difference(found):
        raise DataError(f"No case has the label {listed(unknown)}. {_described(found)}.")
    if len(found) < 2:
        raise DataError(f"{_described(found)}, but two classes are needed.")
    if len(found) == 2 and not (negative or positive or (positive := _positive_of(*found))):
        raise DataError(
            f"{_described(found)}: say which is positive, as in dataset.positive={max(found)}."
        )
    if not (negative and positive):
        rest = set(found) - negative - positive
        if len(rest) != 1:
            raise DataError(
                f"{_described(found)}, but two classes are needed. Merge labels with "
                "dataset.positive=[a,b] dataset.negative=[c,d], or leave some out with "
                "dataset.exclude=[e]."
            )
        negative, positive = negative or rest, positive or rest
    return Classes(frozenset(negative), frozenset(positive))


def any_classes(found: Collection[str], negative: set[str], positive: set[str]) -> Classes:
    """For prediction, where labels are optional: those that are not understood are passed over."""
    try:
        return two_classes(found, negative, positive)
    except DataError:
        return Classes(frozenset(negative or {"benign"}), frozenset(positive or {"malignant"}))


def contradict(a: str, b: str) -> bool:
    """Whether one label plainly says malignant and the other benign."""
    sides = {"b": False, "benign": False, "m": True} | dict.fromkeys(_CANCER, True)
    return {sides.get(canonical(a)), sides.get(canonical(b))} == {False, True}


def _positive_of(a: str, b: str) -> set[str]:
    def outranks(one: str, other: str) -> bool:
        return one in _CANCER or other in _HEALTHY or (one in _TRUE and other in _FALSE)

    return set() if outranks(a, b) == outranks(b, a) else {a if outranks(a, b) else b}


def _described(found: Collection[str]) -> str:
    if not found:
        return "No case has a label"
    if len(found) > MOST_CLASSES:  # So many are likely to be names or measurements.
        return f"The labels have {len(found)} different values (is dataset.label right?)"
    return f"The labels are {listed(found, MOST_CLASSES)}"
