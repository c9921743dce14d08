"""A page of the cohort's images, for the user's own eyes."""

from collections.abc import Callable
from html import escape
from pathlib import Path

from bench.audit.auditing import Audit
from bench.audit.summary import describe
from bench_datasets.cohort import Cohort, View
from bench_methods.arrays import Mask


def write_contact_sheet(
    cohort: Cohort, audit: Audit, folder: Path, outline: Callable[[View], Mask] | None = None
) -> Path:
    """Write the sheet into `folder`, and return its first page."""
    page = folder / "contact_sheet" / "index.html"
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text("".join(f"<p>{escape(line)}</p>" for line in describe(cohort, audit)), "utf-8")
    return page
