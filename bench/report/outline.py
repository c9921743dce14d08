"""The report's sections, in the order in which they are read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from bench.report.blocks import Block, Chart, Table
from bench.report.chapter import Chapter
from bench.report.references import cited_in
from bench.report.sections import cases, clinical, features, overview, ranking
from bench.report.sections.checklist import checklist
from bench.report.sections.methods import methods
from bench.study import Study

_MOST_CHAPTERS = 4
"""Told in full. A sweep over seeds makes many, and the later ones get only their ranking."""

_TOPICS: dict[str, Callable[[Chapter], Iterable[Block]]] = {
    "Ranking": ranking.ranking,
    "Replicates": ranking.replicates,
    "In use": clinical.curves,
    "Radiologists": clinical.radiologists,
    "Image stages": features.quality,
    "Features": features.selection,
    "Subgroups": cases.subgroups,
    "Hard cases": cases.hard_cases,
}


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    chapter: str = ""
    """The comparison that it is about, in a study of several."""


def outline(study: Study, chapters: Sequence[Chapter]) -> list[Section]:
    """Every section that has something to say."""
    closing = [
        Section("Methods", list(methods(study, chapters))),
        Section("Checklists", list(checklist(study, chapters))),
    ]
    prose = (block for section in closing for block in section.blocks if isinstance(block, str))
    sections = [
        Section("Failed pipelines", list(overview.failures(study))),
        Section("Cohort", list(overview.audit(study))),
        Section("Search", list(overview.search(study))),
        Section("What the thesis's protocol adds", list(overview.optimism(study))),
        *chain.from_iterable(map(_told, chapters[:_MOST_CHAPTERS])),
        *(_section("Ranking", [ranking.standings(c)], c) for c in chapters[_MOST_CHAPTERS:]),
        *closing,
        Section("References", cited_in(" ".join(prose))),
    ]
    return [section for section in sections if section.blocks]


def _told(chapter: Chapter) -> Iterator[Section]:
    for title, tell in _TOPICS.items():
        yield _section(title, tell(chapter), chapter)
        if not chapter.leader.n_replicates:
            return  # Without an AUC there is no leader to say more of.


def _section(title: str, blocks: Iterable[Block], chapter: Chapter) -> Section:
    marked = [chapter.marked(b) if isinstance(b, Chart | Table) else b for b in blocks]
    return Section(title, marked, chapter.heading)
