"""Words and progress for the terminal. Users' text is never read as markup."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn
from rich.table import Table

Step = TypeVar("Step")

_out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
_err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def say(text: object = "", style: str | None = None) -> None:
    _out.print(text, style=style)


def say_table(table: Table) -> None:
    """At its full width: a narrow terminal may wrap a row, but no name or figure is cut."""
    Console(markup=False, highlight=False, emoji=False, width=1000).print(table)


def complain(text: str) -> None:
    _err.print(text, style="red")


def progress(steps: Iterable[Step], total: int, title: str) -> Iterator[Step]:
    """Pass `steps` through, under a bar on a terminal and with a line a quarter in a log."""
    if not _err.is_terminal:
        for done, step in enumerate(steps, 1):
            if 4 * done // total > 4 * (done - 1) // total:
                _err.print(f"{title}: {100 * done // total} %")
            yield step
        return
    columns = *Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn()
    # No refresh thread: workers are forked while the bar is shown.
    with Progress(*columns, console=_err, transient=True, auto_refresh=False) as bar:
        task = bar.add_task(title, total=total)
        for step in steps:
            bar.update(task, advance=1, refresh=True)
            yield step
