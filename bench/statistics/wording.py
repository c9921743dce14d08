"""A comparison in sentences."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from bench.evaluation.result import Result
from bench.statistics.uncertainty import degrees_of_freedom, rule_for

if TYPE_CHECKING:
    from bench.statistics.comparison import Comparison

_MOST_NAMES = 4


def verdict(comparison: "Comparison") -> str:
    leader = comparison.results[comparison.leader]
    if not leader.n_replicates:
        return "No AUC could be taken: every test part lacked a class, or its fit failed."
    verb = "leads with" if len(comparison.results) > 1 else "has"
    opening = f"{comparison.leader} {verb} an AUC of {leader.auc:.3f}"
    if comparison.optimistic:
        return (
            f"{opening}, but this protocol is optimistic: features were chosen on all cases, the "
            "tested ones too. It gets no verdict; use protocol=bootstrap for one."
        )
    opening += f" (95 % interval {leader.auc_low:.3f} to {leader.auc_high:.3f})."
    ranking = _ranking(comparison) if len(comparison.results) > 1 else ()
    return " ".join([opening, *ranking, *_caveats(comparison)])


def method(comparison: "Comparison") -> str:
    if comparison.optimistic:
        return (
            "Features were chosen on all cases, so the AUCs and their intervals are optimistic, "
            "and no paired test was made."
        )
    leader = comparison.results[comparison.leader]
    interval = (
        f"The variance of an AUC was estimated by {_estimator(leader)}. Its 95 % interval is a "
        f"Wilson score interval with {degrees_of_freedom(leader):g} degrees of freedom"
    )
    if leader.protocol.out_of_bag:
        interval += ", whose upper limit allows for the bootstrap's pessimism by the .632+ rule"
    elif rule_for(leader).unused:
        interval += ", whose upper limit allows for the patients left out of training"
    if len(comparison.results) == 1:
        return f"{interval}."
    test, correction = "a paired t-test with that estimator", ""
    if len(comparison.results) > 2:
        family = "all pairs" if comparison.baseline is None else "the comparisons with the baseline"
        correction = (
            f", with Bonferroni's correction over {family}. A pipeline could be the best unless "
            "another beat it after correction over its own comparisons (after Hsu, 1984)"
        )
    elif comparison.differences.plain_delong:
        test = "DeLong's test"
    return f"{interval}. AUCs were compared by {test}, two-sided at 5 %{correction}."


def _estimator(result: Result) -> str:
    rule = rule_for(result)
    resampled = "the corrected resampled variance (Nadeau and Bengio, 2003)"
    if result.protocol.out_of_bag:
        return (
            "the larger of the patients' jackknife-after-bootstrap (Efron, 1992) and "
            f"{resampled} with a ratio of {rule.spread:g}"
        )
    delong = "DeLong's method (DeLong et al., 1988), clustered by patient (Obuchowski, 1997)"
    source = resampled if rule.spread else delong
    if rule.luck:
        return f"{source}, times up to {1 + rule.luck:.1f} to allow for training"
    if rule.influence != 1:
        return f"{source}, times {rule.influence:.2f} to allow for training"
    return source


def _ranking(comparison: "Comparison") -> Iterator[str]:
    differences, names = comparison.differences, np.array(list(comparison.results))
    shown = differences.shown(differences.rivals)
    contenders = names[differences.could_be_best()][1:].tolist()
    behind = names[~differences.could_be_best() & np.isfinite(differences.estimate[0])].tolist()
    if contenders:
        yield f"{_are(contenders)} not shown to differ from it, and could still be the best."
    if shown[0, 1:].all():
        yield f"It is shown to be better than {_listed(behind)}."
    elif behind:
        yield f"{_are(behind)} ruled out."
    undecided = bool(contenders)
    if (baseline := comparison.baseline) is not None:
        row = names.tolist().index(baseline)
        better, worse = (names[shown[row] & (s * differences.estimate[row] > 0)] for s in (-1, 1))
        undecided |= not shown[row].any()
        yield _against_baseline(baseline, better.tolist(), worse.tolist())
    if undecided:
        yield _too_small(comparison.detectable_difference)


def _against_baseline(baseline: str, better: Sequence[str], worse: Sequence[str]) -> str:
    if not better and not worse:
        return f"None is shown to differ from the baseline, {baseline}."
    return f"The baseline, {baseline}, is beaten by {_listed(better)}, and beats {_listed(worse)}."


def _too_small(smallest: float) -> str:
    if np.isnan(smallest):
        return "Their AUCs were the same wherever they were tested."
    if smallest >= 1:
        return "The cohort is too small, or the splits too few, to show any difference."
    return (
        "The cohort is too small to tell them apart: the smallest difference in AUC that it could "
        f"have shown is about {smallest:.{3 if smallest >= 0.001 else 5}f}."
    )


def _caveats(comparison: "Comparison") -> Iterator[str]:
    results = comparison.results
    if failed := [name for name, result in results.items() if result.n_failed]:
        yield f"Some splits failed, and are left out, for {_listed(failed)}."
    if one_class := results[comparison.leader].n_one_class:
        yield f"Test parts that lacked a class, and are left out: {one_class}."
    if rule_for(results[comparison.leader]).fixed_models:
        yield "This holds for the models as fitted here; other training cases would give others."


def _are(names: Sequence[str]) -> str:
    return f"{_listed(names)} {'is' if len(names) == 1 else 'are'}"


def _listed(names: Sequence[str]) -> str:
    if not names:
        return "none"
    if len(names) > _MOST_NAMES:
        names = [*names[: _MOST_NAMES - 1], f"{len(names) - _MOST_NAMES + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
