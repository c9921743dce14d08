"""Short names that tell the pipelines of a study apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from bench.config.catalogue import AXES
from bench.config.recipe import Recipe, flattened
from bench.errors import UsageError, suggestion

_ALWAYS_NAMED = ("selector", "classifier")
_NONE_IS_CALLED = {
    "filter": "unfiltered",
    "augment": "",
    "tuning": "",
    "segmenter": "",
    "extractor": "",
}


def swept_settings(recipes: Sequence[Recipe]) -> list[dict[str, str]]:
    """Each recipe's values for the keys that differ among recipes with the same option."""
    settings = [dict(_settings(recipe)) for recipe in recipes]
    if all(
        own[place] == own["", "seed"] for own in settings for place in own if _is_seed(place[1])
    ):
        settings = [{p: v for p, v in own.items() if not _is_seed(p[1])} for own in settings]
    values = defaultdict(set)
    for own in settings:
        for place, value in own.items():
            values[place].add(value)
    return [
        {key: value for (option, key), value in own.items() if len(values[option, key]) > 1}
        for own in settings
    ]


def pipeline_names(recipes: Sequence[Recipe]) -> list[str]:
    """Such as `mrmr+flda`, or `texture+pca+svm(C=10)` where more than that varies."""
    axes = (*AXES, "test")
    named = [a for a in axes if a in _ALWAYS_NAMED or len({r.options.get(a) for r in recipes}) > 1]
    names, seen = [], Counter[str]()
    for recipe, swept in zip(recipes, swept_settings(recipes), strict=True):
        parts = [_part(axis, recipe, swept, axis in named) for axis in axes]
        parts += [f"{key}={value}" for key, value in swept.items() if "." not in key]
        seen[name := "+".join(filter(None, parts))] += 1
        names.append(name if seen[name] == 1 else f"{name}#{seen[name]}")
    return names


def baseline_among(typed: str, names: Sequence[str]) -> str | None:
    """The pipeline that has this name, or the only one whose name holds all its parts."""
    if typed in names:
        return typed
    matches = [name for name in names if _parts(typed) <= _parts(name)]
    if len(matches) > 1:
        raise UsageError(f"compare.baseline={typed} could be any of {', '.join(matches)}.")
    return matches[0] if matches else None


def check_baseline(typed: str | None, blocks: Sequence[Sequence[str]]) -> None:
    if typed is not None and not any([baseline_among(str(typed), names) for names in blocks]):  # noqa: C419
        hint = suggestion(str(typed), [name for names in blocks for name in names])
        raise UsageError(f"compare.baseline: there is no pipeline '{typed}'. {hint}")


def _settings(recipe: Recipe) -> Iterator[tuple[tuple[str, str], str]]:
    """Each value under its option and key. An extractor's keys name their option themselves."""
    options = {**recipe.options, "extractor": ""}
    for key, value in flattened(recipe.settings(*AXES, "test", "seed", "bilateral")):
        yield (options.get(key.partition(".")[0], ""), key), str(value)


def _is_seed(key: str) -> bool:
    """These follow the top-level seed, unless they are set apart from it."""
    return key.endswith((".random_state", "protocol.seed"))


def _part(axis: str, recipe: Recipe, swept: Mapping[str, str], named: bool) -> str:
    option = recipe.options.get(axis, "")
    own = [
        f"{key.rpartition('.')[2]}={value}"
        for key, value in swept.items()
        if key.startswith(f"{axis}.")
    ]
    if own:
        return f"{option}({','.join(own)})"
    if option == "none":
        option = _NONE_IS_CALLED.get(axis, option)
    return option if named else ""


def _parts(name: str) -> set[str]:
    return set(re.split(r"[+(),]", name)) - {""}
