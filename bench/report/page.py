"""report.html, with its figures and tables."""

import re
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from bench.cache import replacing
from bench.parallel import mapped
from bench.report import tables
from bench.report.blocks import Chart, Table
from bench.report.chapter import Chapter, chapters
from bench.report.outline import Section, outline
from bench.report.plots.canvas import HALF, svg
from bench.report.sections import overview
from bench.spreadsheets import write_csv
from bench.study import Study


def write_report(study: Study, out: Path) -> list[Path]:
    """Write report.html, figures/*.svg, and tables/*.csv and *.tex. Returns the paths."""
    told = chapters(study)
    sections = outline(study, told)
    blocks = [block for section in sections for block in section.blocks]
    charts = [block for block in blocks if isinstance(block, Chart)]
    drawings = dict(zip((chart.name for chart in charts), mapped(_drawn, charts), strict=True))
    page = out / "report.html"
    texts = {page: _page(study, told, sections, drawings)}
    texts |= {out / "figures" / f"{name}.svg": drawing for name, drawing in drawings.items()}
    _clear(page)
    sheets = []
    for table in (block for block in blocks if isinstance(block, Table)):
        sheets.append(sheet := out / "tables" / f"{table.name}.csv")
        write_csv(table.frame.assign(caveat=table.caveat) if table.caveat else table.frame, sheet)
        texts[sheet.with_suffix(".tex")] = tables.latex(table)
    for path, text in texts.items():
        with replacing(path) as draft:
            draft.write_text(text, encoding="utf-8")
    return [*texts, *sheets]


def _drawn(chart: Chart) -> str:
    return svg(chart.draw, chart.caveat, salt=chart.name)


def _page(
    study: Study, told: Sequence[Chapter], sections: Sequence[Section], drawings: dict[str, str]
) -> str:
    verdicts = [(chapter.heading, chapter.comparison.verdict) for chapter in told]
    if study.search:
        verdicts = [("", overview.search_verdict(study.search, next(iter(study.runs), None)))]
    templates = Environment(
        loader=PackageLoader("bench.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("report.html").render(
        study=study,
        cohorts=", ".join(dict.fromkeys(cohort.name for cohort in overview.cohorts(study))),
        verdicts=verdicts or [("", "No pipeline gave a result, so there is no verdict.")],
        warnings=list(overview.warnings(study)),
        sections=sections,
        drawings={name: _inline(drawing) for name, drawing in drawings.items()},
        halves={name for name, text in drawings.items() if f'width="{72 * HALF:g}pt"' in text},
        columns=tables.columns,
    )


def _inline(drawing: str) -> str:
    """Without the XML prologue, and without the groups' ids, which every figure repeats."""
    return re.sub(r'<g id="[^"]*"', "<g", drawing[drawing.index("<svg") :])


def _clear(page: Path) -> None:
    """An earlier report's figures and tables must not pass for this one's. Other files stay."""
    earlier = page.read_text(encoding="utf-8", errors="ignore") if page.is_file() else ""
    for stem in re.findall(r'<figure [^>]*data-file="((?:figures|tables)/\w+)"', earlier):
        for suffix in (".svg",) if stem.startswith("figures") else (".csv", ".tex"):
            (page.parent / stem).with_suffix(suffix).unlink(missing_ok=True)
