"""What bench asks of a scikit-learn estimator."""

import warnings
from typing import Any, TypeAlias

import numpy as np
from sklearn import clone, config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import get_routing_for_object

from bench_methods.arrays import Floats, Integers

Estimator: TypeAlias = Any


def fitted(estimator: Estimator, X: Any, y: Integers, groups: Integers) -> Estimator:
    """A fitted copy, in which each part that asks for the groups has been told them."""
    with warnings.catch_warnings():
        # Hundreds of fits would each repeat it, and the test part shows what the model is worth.
        warnings.simplefilter("ignore", ConvergenceWarning)
        _fit(model := clone(estimator), X, y, groups)
    return model


def scores_of(model: Estimator, X: Any) -> Floats:
    """A finite score a row, higher for the positive class."""
    if hasattr(model, "decision_function"):
        scores = model.decision_function(X)
    elif hasattr(model, "predict_proba"):
        scores = model.predict_proba(X)[:, 1]
    else:
        raise TypeError(f"{type(model).__name__} has neither decision_function nor predict_proba")
    scores = np.asarray(scores, dtype=np.float64).reshape(len(X))
    if not np.isfinite(scores).all():
        raise ValueError(f"{type(model).__name__} gave a score that is not finite")
    return scores


def last_step(model: Estimator) -> Estimator:
    """The classifier inside a fitted pipeline or tuner."""
    if isinstance(model, Pipeline):
        return last_step(model[-1])
    return last_step(model.best_estimator_) if hasattr(model, "best_estimator_") else model


def seeded(estimator: Estimator, seed: int) -> Estimator:
    """A copy in which every `random_state` that was left open is `seed`."""
    open_states = [
        name
        for name, value in estimator.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    copy = clone(estimator).set_params(**dict.fromkeys(open_states, seed))
    for name, splitter in copy.get_params().items():
        if name.rpartition("__")[2] == "cv" and getattr(splitter, "random_state", seed) is None:
            splitter.random_state = seed
    return copy


def _fit(model: Estimator, X: Any, y: Integers, groups: Integers) -> None:
    if type(model) is Pipeline:
        # Step by step, as one step that cannot route metadata would keep it from all the others.
        *front, last = (step for _, step in model.steps if step not in (None, "passthrough"))
        for step in front:
            if (
                type(step) is Pipeline
                or _asks_for_groups(step)
                or not hasattr(step, "fit_transform")
            ):
                _fit(step, X, y, groups)
                X = step.transform(X)
            else:
                X = step.fit_transform(X, y)
        _fit(last, X, y, groups)
    elif _asks_for_groups(model):
        with config_context(enable_metadata_routing=True):
            model.fit(X, y, groups=groups)
    elif hasattr(model, "cv") and _asks_for_groups(model.cv, "split"):
        model.fit(X, y, groups=groups)
    else:
        model.fit(X, y)


def _asks_for_groups(part: object, method: str = "fit") -> bool:
    try:
        with config_context(enable_metadata_routing=True):
            return bool(get_routing_for_object(part).consumes(method, ["groups"]))
    except NotImplementedError:  # AdaBoost, for one, routes nothing.
        return False
