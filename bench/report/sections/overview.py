"""What concerns the study as a whole: its cohorts, its failures and its search."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

import pandas as pd

from bench.report.blocks import Block, Chart, Table, Typed
from bench.report.chapter import caveat
from bench.report.plots import lines, ranks
from bench.study import CohortSummary, Run, Search, Study

_FINDINGS = re.compile(r"^.*:\n(?:  .*\n?)+", re.MULTILINE)
"""A list in a cohort's description, which the table of findings gives in full."""


def cohorts(study: Study) -> list[CohortSummary]:
    return list({run.cohort.fingerprint: run.cohort for run in study.runs}.values())


def warnings(study: Study) -> Iterator[str]:
    """What a reader must know before any number."""
    for cohort in cohorts(study):
        if cohort.synthetic:
            yield (
                f"The cohort “{cohort.name}” is synthetic. Its results show that the software "
                "works, and say nothing about patients."
            )
    if failed := sum(run.result is None for run in study.runs):
        yield f"{failed} of {len(study.runs)} pipelines failed, and are in no comparison."


def failures(study: Study) -> Iterator[Block]:
    if rows := [(run.name, run.failure) for run in study.runs if run.result is None]:
        table = pd.DataFrame(rows, columns=["pipeline", "reason"])
        yield Table("failures", "Why they failed", "", table)


def audit(study: Study) -> Iterator[Block]:
    rows = []
    for cohort in (all_cohorts := cohorts(study)):
        census = _FINDINGS.sub("", "\n".join(cohort.description))
        yield f"{cohort.name}: {census.rstrip()}"
        name = cohort.name if len(all_cohorts) > 1 else ""
        rows += [(name, f.kind, f.case, f.other_case, f.detail) for f in cohort.findings]
    if not rows:
        yield "The audit found nothing amiss."
        return
    table = pd.DataFrame(rows, columns=["cohort", "kind", "case", "other_case", "detail"])
    counts = "; ".join(f"{kind}, {count:,}" for kind, count in Counter(table["kind"]).items())
    # Every kind is on the page before any has a second row.
    order = table.groupby(["cohort", "kind"]).cumcount().argsort(kind="stable")
    caption = f"Findings of each kind: {counts}."
    yield Table("findings", "What the audit found", caption, table.iloc[order], limit=12)


def optimism(study: Study) -> Iterator[Block]:
    """The pipelines that ran both under the thesis's protocol and under a sound one."""
    scored = [(run, run.result) for run in study.runs if run.result]
    flattered = {_stages(run): r.auc for run, r in scored if r.protocol.optimistic}
    twins = [
        (run.name, result.auc, flattered[_stages(run)])
        for run, result in scored
        if not result.protocol.optimistic and _stages(run) in flattered
    ]
    if twins:
        table = pd.DataFrame(twins, columns=["pipeline", "auc", "optimistic_auc"])
        yield Table(
            "optimism",
            "The same pipelines under both protocols",
            "The optimistic AUC comes from choosing features on all cases before resampling.",
            table.assign(flattery=table["optimistic_auc"] - table["auc"]),
            caveat(study.runs),
        )


def search_verdict(search: Search, winner: Run | None) -> str:
    if search.trials["auc"].isna().all():
        return "Every trial failed, so there is no AUC to publish."
    best = f"The best of {len(search.trials):,} trials scored {search.search_auc:.3f} in the search"
    if winner is None or (result := winner.result) is None:
        return f"{best}, which is optimistic. No winner was scored, so there is no AUC to publish."
    verdict = (
        f"Publish an AUC of {result.auc:.3f} (95 % interval {result.auc_low:.3f} to "
        f"{result.auc_high:.3f}): the winner's on {search.n_set_aside:,} patients whom no trial "
        f"saw. {best}; that is optimistic, as it was picked for being the highest."
    )
    if search.looks > 1:
        verdict += (
            f" These patients have now scored {search.looks} winners. Say so: picking among those "
            "makes this AUC optimistic too."
        )
    return verdict


def search(study: Study) -> Iterator[Block]:
    if (found := study.search) is None:
        return
    trials = found.trials
    warning = f"{caveat(study.runs)} Search AUCs are optimistic.".strip()
    if found.best_overrides:
        yield "The winner's settings:"
        yield Typed(" ".join(found.best_overrides))
    yield Chart(
        "search_history",
        "The search",
        f"{trials['auc'].isna().sum()} of {len(trials)} trials failed.",
        partial(lines.history, trials["number"].to_numpy(float), trials["auc"].to_numpy(float)),
        warning,
    )
    if found.importances:
        yield Chart(
            "search_importances",
            "Which settings mattered",
            "Optuna's estimate of each setting's importance to the trials' AUC.",
            partial(ranks.shares, found.importances, "Importance"),
        )
    best_first = trials.sort_values("auc", ascending=False, kind="stable")
    yield Table("trials", "The best trials", "", best_first, warning, limit=10)


def _stages(run: Run) -> frozenset[tuple[str, str]]:
    return frozenset(item for item in run.options.items() if not item[0].startswith("protocol"))
