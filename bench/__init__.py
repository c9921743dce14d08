"""Find out which breast-cancer CAD pipeline is best on your data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bench.errors import UsageError
    from bench.evaluation.api import evaluate
    from bench.evaluation.plan import PipelineFailed
    from bench.evaluation.protocols import (
        Bootstrap,
        Holdout,
        KFold,
        LeaveOneOut,
        LeaveOneSiteOut,
        Thesis,
    )
    from bench.evaluation.result import Result
    from bench.statistics.comparison import Comparison, compare
    from bench.tuning import Tuned

__all__ = [
    "Bootstrap",
    "Comparison",
    "Holdout",
    "KFold",
    "LeaveOneOut",
    "LeaveOneSiteOut",
    "PipelineFailed",
    "Result",
    "Thesis",
    "Tuned",
    "UsageError",
    "compare",
    "evaluate",
]

# Imported on first use, so that `python -m bench --help` need not wait for scikit-learn.
_HOMES = {
    "Comparison": "statistics.comparison",
    "PipelineFailed": "evaluation.plan",
    "Result": "evaluation.result",
    "Tuned": "tuning",
    "UsageError": "errors",
    "compare": "statistics.comparison",
    "evaluate": "evaluation.api",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'bench' has no attribute '{name}'")
    return getattr(import_module(f"bench.{_HOMES.get(name, 'evaluation.protocols')}"), name)
