"""Compare runs, and publish the study everywhere."""

import shutil
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.config.names import baseline_among
from bench.console import complain, say
from bench.evaluation.result import Result
from bench.parallel import mapped
from bench.publishing.files import write_tables
from bench.publishing.records import Record, run_record, study_record, trial_records
from bench.publishing.terminal import show_study
from bench.publishing.tracking import TrackingFailed, tracking
from bench.report.page import write_report
from bench.statistics.comparison import Comparison, compare
from bench.study import Run, Study


def comparisons(runs: Sequence[Run], baseline: str | None) -> list[Comparison]:
    """One for each set of runs that met the same splits of the same cases."""
    blocks: dict[str, dict[str, Result]] = defaultdict(dict)
    for run in runs:
        if run.result:
            blocks[run.result.splits_fingerprint][run.name] = run.result
    return [
        compare(
            results,
            baseline=None if baseline is None else baseline_among(str(baseline), list(results)),
        )
        for results in blocks.values()
    ]


def publish(study: Study, out: Path) -> int:
    """Returns the exit status. The output folder comes first, so that MLflow can lose nothing."""
    write_tables(study, out)
    report = write_report(study, out)
    try:
        directions, trouble = _track(study, out, report), ""
    except TrackingFailed as error:
        directions = ""
        trouble = f"{error} The results are kept in {out}; repeat the command to log them."
    say(f"\nReport and tables: {out / 'report.html'}\n{directions}".rstrip())
    show_study(study)
    if trouble:
        complain(trouble)
    return 1 if trouble or not all(run.result for run in study.runs) else 0


def _track(study: Study, out: Path, report: list[Path]) -> str:
    with TemporaryDirectory() as scratch:
        figures = {
            row["pipeline"]: row for c in study.comparisons for row in c.table.to_dict("records")
        }
        fresh = [run for run in study.runs if not run.run_id]
        tasks = [
            (study, run, figures, Path(scratch, str(i))) for i, run in enumerate([None, *fresh])
        ]
        parent_record, *records = mapped(_record, tasks)
        with tracking() as tracker:
            parent = tracker.start(parent_record.name)
            for record in trial_records(study.search) if study.search else ():
                tracker.log(record, parent)
            ids = {
                run: tracker.log(record, parent) for run, record in zip(fresh, records, strict=True)
            }
            runs = [replace(run, run_id=ids.get(run, run.run_id)) for run in study.runs]
            for path in (*write_tables(replace(study, runs=runs), out), *report):
                copy = Path(scratch, "0", path.relative_to(out))
                copy.parent.mkdir(exist_ok=True)
                shutil.copyfile(path, copy)
            tracker.finish(parent, parent_record)
            return tracker.directions()


def _record(task: tuple[Study, Run | None, Mapping[str, Mapping[str, object]], Path]) -> Record:
    study, run, figures, folder = task
    return (
        run_record(run, figures.get(run.name, {}), folder) if run else study_record(study, folder)
    )
