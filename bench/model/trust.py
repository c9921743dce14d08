"""What a model folder may make bench import."""

from collections.abc import Collection, Iterable
from importlib import import_module
from inspect import isclass

from bench.errors import UsageError

_IMAGE_STAGES = tuple(f"bench_methods.{kind}." for kind in ("filters", "segmenters", "extractors"))
_LEARNERS = ("bench_methods.", "sklearn.")
_SCORE_FUNCTIONS = "sklearn.feature_selection."


def check_names(stages: Iterable[object], learnt: Iterable[str], trusted: Collection[str]) -> None:
    """Image stages must be ours, and what was learnt ours or scikit-learn's, unless trusted."""
    foreign = [
        str(name)
        for name in stages
        if name not in trusted and not _defined(str(name), _IMAGE_STAGES)
    ]
    foreign += [name for name in learnt if name not in trusted and not _is_learner(name)]
    if foreign:
        raise UsageError(
            f"The model names code from outside bench and scikit-learn: {', '.join(foreign)}. "
            f"If you trust it, add 'trust=[{','.join([*trusted, *foreign])}]'."
        )


def _is_learner(name: str) -> bool:
    found = _defined(name, _LEARNERS)
    return isclass(found) or (found is not None and name.startswith(_SCORE_FUNCTIONS))


def _defined(name: str, packages: tuple[str, ...]) -> object | None:
    """The object, if it is defined in one of these packages and not merely imported there."""
    module, _, attribute = name.rpartition(".")
    if not name.startswith(packages):
        return None
    try:
        found = getattr(import_module(module), attribute)
    except (ImportError, AttributeError):
        return None
    return found if f"{getattr(found, '__module__', '')}.".startswith(packages) else None
