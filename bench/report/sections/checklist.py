"""Which items of the METRICS and CLEAR checklists a report answers."""

import tomllib
from collections.abc import Iterator, Sequence
from importlib.resources import files

import numpy as np
import pandas as pd

from bench.evaluation.protocols import External
from bench.report import birads
from bench.report.blocks import Block, Table
from bench.report.chapter import Chapter
from bench.study import Study


def checklist(study: Study, chapters: Sequence[Chapter]) -> Iterator[Block]:
    source = files("bench.report").joinpath("checklist.toml").read_text("utf-8")
    topics = pd.DataFrame(tomllib.loads(source)["topics"]).fillna("")
    answered = topics["when"].isin({fact for c in chapters for fact in _facts(study, c)})
    yield (
        "Reviewers of radiomics papers use METRICS (Kocak et al., 2024) and CLEAR (Kocak et al., "
        "2023). The numbers are their items; the wording is ours. This is a guide, not a score."
    )
    items = ["topic", "metrics", "clear"]
    if answered.any():
        ours = topics.loc[answered, [*items, "where"]]
        yield Table("checklist_answered", "What this run answers", "", ours, limit=None)
    theirs = topics.loc[~answered, items]
    caption = "Or mark as not applicable."
    yield Table("checklist_open", "What the author must answer", caption, theirs, limit=None)


def _facts(study: Study, chapter: Chapter) -> list[str]:
    leader, results = chapter.leader, chapter.comparison.results.values()
    sound = not chapter.comparison.optimistic
    facts = {
        "scored": True,
        "images": any(run.config.get("extractor") for run in chapter.runs.values()),
        "dice": any(np.isfinite(result.quality.get("dice", np.nan)) for result in results),
        "selected": any(result.selection.frequency.size for result in results) and sound,
        "sound": sound,
        "compared": sound and len(results) > 1,
        "calibrated": sound and np.isfinite(leader.predictions.probability).any(),
        "birads": sound and birads.rated(leader) is not None,
        "set_aside": study.search is not None,
        "external": isinstance(leader.protocol, External) and study.search is None,
    }
    return [fact for fact, holds in facts.items() if holds]
