"""One simulated cohort, put through every protocol and judged against the truth."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from bench.evaluation import protocols
from bench.evaluation.result import Result
from bench.statistics.auc import auc
from bench.statistics.comparison import compare
from bench.statistics.uncertainty import ALPHA
from bench_methods.arrays import Floats, Integers
from benchmarks.simulation.models import Batch
from benchmarks.simulation.scenarios import JUDGED, Draw, Scenario

PROTOCOLS = {
    "bootstrap": protocols.Bootstrap(),
    "kfold": protocols.KFold(),
    "loo": protocols.LeaveOneOut(),
    "holdout": protocols.Holdout(),
    "site": protocols.LeaveOneSiteOut(),
    "external": protocols.External(),
}
OTHER_SETTINGS = {
    "bootstrap, 30 repeats": protocols.Bootstrap(30),
    "kfold, 2 folds": protocols.KFold(2),
    "kfold, 10 folds once": protocols.KFold(10, 1),
    "holdout, 1:2": protocols.Holdout(1 / 3),
    "external, retrained": protocols.External(),
}


def trial(
    scenario: Scenario, names: Sequence[str], rng: np.random.Generator
) -> Iterator[dict[str, float | str]]:
    """A row of outcomes for each named protocol."""
    cohort = scenario.cohort(rng)
    whole = _true_aucs(scenario, cohort, np.arange(len(cohort.cases)))
    for name in names:
        protocol = replace((PROTOCOLS | OTHER_SETTINGS)[name], seed=int(rng.integers(2**31)))
        draw, truth = cohort, whole
        if isinstance(protocol, protocols.External):
            [split] = protocol.splits(cohort.cases)
            if name == "external" and not scenario.leader:
                draw = _trained_alike(cohort, split.train)
            truth = _true_aucs(scenario, draw, split.train)
        batch = Batch.of(draw.cases, protocol)
        results = list(map(batch.evaluate, scenario.models, draw.tables))
        yield {"protocol": name} | verdicts(results, scenario) | _intervals(results, truth)


def verdicts(results: Sequence[Result], scenario: Scenario) -> dict[str, float]:
    """A pair's own test is the one that `compare` makes when given those two alone."""
    comparison = compare({str(index): result for index, result in enumerate(results)})
    differences, first = comparison.differences, list(comparison.results).index("0")
    alone, kept = differences.shown(1), differences.could_be_best()
    if scenario.leader:
        won = alone[first] & (differences.estimate[first] > 0)
        return {"power": won.sum() / differences.rivals, "kept": kept[first], "set": kept.sum()}
    pairs = np.triu_indices(len(results), 1)
    outcomes = {
        "one pair": alone[pairs].mean(),
        "any pair": differences.shown(len(pairs[0])).any(),
        "baseline": differences.shown(differences.rivals)[first].any(),
        "kept": kept.mean(),
    }
    if results[0].protocol.out_of_bag:
        two = compare({"a": results[0], "b": results[1]})
        outcomes["rank test"] = two.pairs["p_bonferroni"].item() < ALPHA
    return outcomes


def _intervals(results: Sequence[Result], truth: Floats) -> dict[str, float]:
    low, estimate, high = np.array([(r.auc_low, r.auc, r.auc_high) for r in results[:JUDGED]]).T
    return {
        "covered": np.mean((low <= truth) & (truth <= high)),
        "width": np.mean(high - low),
        "squared error": np.mean((estimate - truth) ** 2),
        "bias": np.mean(estimate - truth),
        "true auc": truth[1:].mean(),
        "lead": truth[0] - truth[1:].mean(),
    }


def _true_aucs(scenario: Scenario, draw: Draw, train: Integers) -> Floats:
    if (new := scenario.population) is None:
        return np.full(min(JUDGED, scenario.pipelines), 0.5)
    return np.array(
        [
            auc(model.on_new_patients(X, draw.cases.y, train, unseen), new.cases.y)
            for model, X, unseen in zip(scenario.models, draw.tables, new.tables, strict=False)
        ]
    )


def _trained_alike(draw: Draw, train: Integers) -> Draw:
    """External validation judges fitted models, which are equally good only if trained alike."""
    tables = draw.tables.copy()
    tables[:, train] = tables[0, train]
    return replace(draw, tables=tables)
