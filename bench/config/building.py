"""Turn a recipe's settings into the objects that they name."""

from collections.abc import Mapping
from inspect import signature
from typing import Any

from hydra.errors import HydraException, InstantiationException
from hydra.utils import get_object, instantiate
from sklearn.pipeline import Pipeline

from bench.config.recipe import Recipe
from bench.errors import UsageError, reason, suggestion
from bench.evaluation.estimators import Estimator, seeded
from bench.evaluation.protocols import Protocol
from bench.measurement.stages import Stages, Step

_NOT_SETTINGS = ("_target_", "search_space", "copies")


def step(config: Mapping[str, Any], key: str) -> Step:
    """The function that `config` names, with its settings."""
    if "_target_" not in config:
        raise UsageError(f"{key} needs a _target_: the dotted name of a class or function.")
    try:
        function = get_object(config["_target_"])
    except Exception as error:
        cause = reason(error.__cause__ or error)
        raise UsageError(f"{key}: cannot import {config['_target_']} ({cause}).") from None
    settings = {name: value for name, value in config.items() if name not in _NOT_SETTINGS}
    parameters = signature(function).parameters
    for name, value in settings.items():
        if value == "???":
            raise UsageError(f"Give {key}.{name}, as in {key}.{name}=...")
        if name not in parameters and all(p.kind != p.VAR_KEYWORD for p in parameters.values()):
            raise UsageError(f"{key} has no setting '{name}'. {suggestion(name, parameters)}")
    return Step(key, function, settings, config["_target_"])


def stages(config: Mapping[str, Any]) -> Stages | None:
    """None for a table."""
    if "extractor" not in config:
        return None
    if config["bilateral"] not in ("absolute", "signed"):
        raise UsageError(f"bilateral is absolute or signed, not '{config['bilateral']}'.")
    if "_target_" in config["extractor"]:
        raise UsageError("An extractor's YAML file nests its _target_ under the extractor's name.")
    optional = {
        axis: step(config[axis], axis)
        for axis in ("filter", "segmenter", "augment")
        if config[axis].get("_target_", "?")
    }
    extractors = [step(own, f"extractor.{name}") for name, own in config["extractor"].items()]
    return Stages(
        extractors=tuple(extractors),
        copies=config["augment"].get("copies", 0),
        signed=config["bilateral"] == "signed",
        **optional,
    )


def protocol(recipe: Recipe) -> Protocol:
    return _instance(recipe.config["protocol"], "protocol")


def estimators(recipe: Recipe) -> tuple[Estimator | None, Estimator | None, Estimator]:
    """Scaler, selector and classifier. A tuned pipeline is one classifier that holds all three."""
    config, seed = recipe.config, recipe.config["seed"]
    parts = {
        "scaler": _instance(config["scaler"], "scaler"),
        "selector": _selector(config["selector"]),
        "classifier": _instance(config["classifier"], "classifier"),
    }
    for axis, part in parts.items():
        needed = ("get_params", "fit", "predict" if axis == "classifier" else "transform")
        if part is not None and not all(hasattr(part, method) for method in needed):
            raise UsageError(f"{axis} must be a scikit-learn estimator, with {', '.join(needed)}.")
    scaler, selector, classifier = (None if p is None else seeded(p, seed) for p in parts.values())
    if config["tuning"]["_target_"] is None:
        return scaler, selector, classifier
    whole = pipeline(scaler, selector, classifier)
    return (
        None,
        None,
        _instance(config["tuning"], "tuning", estimator=whole, space=_space(config, whole)),
    )


def pipeline(
    scaler: Estimator | None, selector: Estimator | None, classifier: Estimator
) -> Pipeline:
    steps = {"scaler": scaler, "selector": selector, "classifier": classifier}
    return Pipeline([(name, part) for name, part in steps.items() if part is not None])


def _selector(config: Mapping[str, Any]) -> Estimator | None:
    """Any transformer accepts `k`: one that has no use for it is cut down by its own ranking."""
    target = config.get("_target_")
    if "k" not in config or not target or target.startswith("bench_methods."):
        return _instance(config, "selector")
    from bench_methods.selectors import Ranked

    bare = {name: value for name, value in config.items() if name != "k"}
    takes_k = "k" in signature(step(bare, "selector").function).parameters
    if takes_k and (config["k"] != "auto" or _sizes_itself(bare)):
        return _instance(config, "selector")
    return Ranked(_instance(bare, "selector"), k=config["k"])


def _sizes_itself(config: Mapping[str, Any]) -> bool:
    return _instance(config, "selector").get_params()["k"] == "auto"


def _instance(config: Mapping[str, Any], key: str, **given: Any) -> Any:
    if config.get("_target_", "?") is None:
        return None
    named = step(config, key)
    try:
        return named.function(**instantiate(named.settings, _convert_="all"), **given)
    except (InstantiationException, TypeError) as error:
        raise UsageError(f"{key}: {reason(error.__cause__ or error)}") from None


def _space(config: Mapping[str, Any], whole: Pipeline) -> dict[str, Any]:
    from hydra_plugins.bench_sweepers.spaces import distribution, parse

    known, space = whole.get_params(), {}
    for axis in ("selector", "classifier"):
        for name, sweep in (config[axis].get("search_space") or {}).items():
            direct = f"{axis}__{name}"
            wrapped = f"{axis}__estimator__{name}"
            if not (place := next((p for p in (direct, wrapped) if p in known), None)):
                raise UsageError(f"{axis}.search_space: the {axis} has no setting '{name}'.")
            try:
                space[place] = distribution(parse(f"{name}={sweep}"))
            except (HydraException, ValueError) as error:
                raise UsageError(f"{axis}.search_space.{name}: {reason(error)}") from None
    return space
