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
    """A fitted copy, which is told the groups if any part of it asks for them."""
    with config_context(enable_metadata_routing=True), warnings.catch_warnings():
        # Hundreds of fits would each repeat it, and the test part shows what the model is worth.
        warnings.simplefilter("ignore", ConvergenceWarning)
        model = clone(estimator)
        model.fit(X, y, **({"groups": groups} if _wants_groups(model) else {}))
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
    return clone(estimator).set_params(**dict.fromkeys(open_states, seed))


def _wants_groups(model: Estimator) -> bool:
    try:
        return bool(get_routing_for_object(model).consumes("fit", ["groups"]))
    except NotImplementedError:  # AdaBoost, for one, routes nothing.
        return False
