"""report.html, with its figures and tables."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from bench.study import Study


def write_report(study: Study, out: Path) -> list[Path]:
    """Returns the files written."""
    templates = Environment(
        loader=PackageLoader("bench.report"), autoescape=True, undefined=StrictUndefined
    )
    out.mkdir(parents=True, exist_ok=True)
    page = out / "report.html"
    page.write_text(templates.get_template("report.html").render(study=study), encoding="utf-8")
    return [page]
