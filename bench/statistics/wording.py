"""A comparison in sentences."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from bench.evaluation.protocols import External
from bench.statistics.uncertainty import rule_for

if TYPE_CHECKING:
    from bench.statistics.comparison import Comparison

_MOST_NAMES = 4


def verdict(comparison: "Comparison") -> str:
    leader = comparison.results[comparison.leader]
    if not leader.n_replicates:
        return "No AUC could be taken: every test part lacked a class. Use more repeats."
    verb = "leads with" if len(comparison.results) > 1 else "has"
    opening = f"{comparison.leader} {verb} an AUC of {leader.auc:.3f}"
    if comparison.optimistic:
        return (
            f"{opening}, but this protocol is optimistic: features were chosen on all cases, the "
            "tested ones too. It gets no verdict; use protocol=bootstrap for one."
        )
    opening += f" (95 % interval {leader.auc_low:.3f} to {leader.auc_high:.3f})."
    return " ".join([opening, *_contenders(comparison), *_against_baseline(comparison)])


def method(comparison: "Comparison") -> str:
    protocol = comparison.results[comparison.leader].protocol
    rule = rule_for(protocol)
    if comparison.optimistic:
        return (
            "Features were chosen on all cases, so the AUCs and their intervals are optimistic, "
            "and no paired test was made."
        )
    source = "DeLong's variance, clustered by patient"
    if rule.resampled:
        source = f"the replicates' variance times (1/replicates + {rule.factor:.3g})"
    elif rule.factor != 1:
        source += f" and multiplied by {rule.factor:.3g} to allow for training"
    if np.isfinite(rule.freedom):
        source += f", with at most {rule.freedom:.0f} degrees of freedom"
    if protocol.out_of_bag:
        source += "; the upper limit allows for the bootstrap's pessimism by the .632+ rule"
    interval = f"The 95 % interval of an AUC is a Wilson score interval from {source}."
    if len(comparison.results) == 1:
        return interval
    family = "all pairs" if comparison.baseline is None else "the comparisons with the baseline"
    return (
        f"{interval} Differences in AUC were tested likewise by {rule.test}, two-sided at 5 % with "
        f"Bonferroni's correction over {family}. A pipeline could be the best unless another beat "
        "it after correction over its own comparisons (after Hsu, 1984)."
    )


def _contenders(comparison: "Comparison") -> Iterator[str]:
    names = np.array(list(comparison.results))[1:]
    contenders = names[comparison.differences.could_be_best()[1:]].tolist()
    if not names.size:
        return
    if not contenders:
        yield (
            f"It is shown to be better than {_all_of(names.tolist())}."
            if _beats_all(comparison)
            else "Each of the others is shown to be worse than some rival."
        )
    else:
        verb = "is" if len(contenders) == 1 else "are"
        yield f"{_listed(contenders)} {verb} not shown to differ from it, and could be the best."
    if 0 < (behind := len(names) - len(contenders)) < len(names):
        yield f"The other {'one is' if behind == 1 else f'{behind} are'} ruled out."
    if not behind:
        yield _too_small(comparison)
    if isinstance(comparison.results[comparison.leader].protocol, External):
        yield "This holds for these fitted models; other training cases would give others."


def _beats_all(comparison: "Comparison") -> bool:
    return bool(comparison.differences.shown(len(comparison.results) - 1)[0, 1:].all())


def _all_of(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"each of the other {len(names)}"


def _too_small(comparison: "Comparison") -> str:
    smallest = comparison.detectable_difference
    if np.isnan(smallest):
        return "Their AUCs were the same wherever they were tested."
    if smallest >= 1:
        return "The cohort is too small, or the splits too few, to show any difference."
    return (
        "The cohort is too small to tell them apart: the smallest difference in AUC that it could "
        f"have shown is about {smallest:.{3 if smallest >= 0.001 else 5}f}."
    )


def _against_baseline(comparison: "Comparison") -> Iterator[str]:
    if comparison.baseline is None or len(comparison.results) == 1:
        return
    names = np.array(list(comparison.results))
    column = names.tolist().index(comparison.baseline)
    shown = comparison.differences.shown(len(names) - 1)[:, column]
    gap = comparison.differences.estimate[:, column]
    better, worse = names[shown & (gap > 0)].tolist(), names[shown & (gap < 0)].tolist()
    if not shown.any():
        yield f"None is shown to differ from the baseline, {comparison.baseline}."
        return
    wins = f"is beaten by {_listed(better)}" if better else "is beaten by none"
    losses = f"beats {_listed(worse)}" if worse else "beats none"
    yield f"The baseline, {comparison.baseline}, {wins}, and {losses}."


def _listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMES:
        names = [*names[: _MOST_NAMES - 1], f"{len(names) - _MOST_NAMES + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
