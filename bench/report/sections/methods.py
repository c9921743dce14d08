"""A methods section for a paper, from what was run."""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bench.commands.arguments import parse
from bench.config import catalogue
from bench.config.recipe import flattened
from bench.evaluation import protocols
from bench.evaluation.calibration import HIGH_SENSITIVITY
from bench.evaluation.result import Result
from bench.report.blocks import Block, Table, Typed
from bench.report.chapter import Chapter
from bench.report.references import credit
from bench.report.sections.features import selects_often
from bench.study import Run, Study

_STAGES = {
    "filter": "The filter was {}.",
    "segmenter": "The region measured came from {}.",
    "extractor": "The features were {}.",
    "augment": "Augmentation: {}.",
    "scaler": "Features were prepared by {}.",
    "selector": "Selection was by {}.",
    "classifier": "The classifier was {}.",
    "tuning": "Tuning: {}.",
}
_PROPER = r"(?!Butterworth|Gaussian|Haralick|Optuna)"


def methods(study: Study, chapters: Sequence[Chapter]) -> Iterator[Block]:
    runs = [run for run in study.runs if run.result] or study.runs
    stages = (_stage(axis, runs, _config_dirs(study.command)) for axis in _STAGES)
    yield _paragraph([*map(_cohort, chapters), *stages])
    if search := study.search:
        yield (
            f"Before a search of {len(search.trials):,} trials with Optuna (Akiba et al., 2019), "
            f"{search.n_set_aside:,} patients were set aside. The best trial's pipeline was "
            "trained on the others, and tested on those set aside, whom no trial had seen."
        )
    if chapters:
        yield _paragraph(s for chapter in chapters for s in _evaluation(chapter, bool(search)))
        yield _paragraph(s for chapter in chapters for s in _description(chapter))
    yield _paragraph(
        f"Software: {', '.join(f'{name} {number}' for name, number in run.versions.items())}."
        for run in runs
    )
    yield "To repeat the run:"
    yield Typed(study.command)
    if len(settings := _settings(runs)):
        caption = "Where pipelines differ in a setting, all its values are given."
        yield Table("settings", "Settings", caption, settings, limit=None)


def _config_dirs(command: str) -> Sequence[Path]:
    """Where users' own options describe themselves. Those not found go by their `_target_`."""
    try:
        return parse(shlex.split(command)[3:]).config_dirs
    except ValueError:
        return ()


def _paragraph(sentences: Iterable[str]) -> str:
    return " ".join(dict.fromkeys(filter(None, sentences)))


def _listed(items: Iterable[str]) -> str:
    *others, last = dict.fromkeys(items)
    return f"{', '.join(others)} or {last}" if others else last


def _cohort(chapter: Chapter) -> str:
    cases, cohort = chapter.leader.cases, chapter.cohort
    options = chapter.runs[chapter.comparison.leader].options
    sources = (credit("dataset", options.get(key, "")) for key in ("dataset", "test"))
    source = "; ".join(dict.fromkeys(filter(None, sources)))
    return (
        f"The {'synthetic ' * cohort.synthetic}cohort “{cohort.name}”"
        f"{f' ({source})' * bool(source)} held {len(cases):,} cases of "
        f"{len(np.unique(cases.patients)):,} patients: {cases.y.sum():,} labelled "
        f"“{cohort.classes[1]}” and {np.sum(cases.y == 0):,} “{cohort.classes[0]}”."
    )


def _methods_on(axis: str, run: Run) -> dict[str, Mapping[str, Any]]:
    """Each method's settings under its name. Only extractors come several at once."""
    settings = run.config.get(axis)
    if not settings:
        return {}
    return settings if axis == "extractor" else {run.options.get(axis, axis): settings}


def _stage(axis: str, runs: Sequence[Run], folders: Sequence[Path]) -> str:
    comments = catalogue.options(axis, folders)
    used = {name: each for run in runs for name, each in _methods_on(axis, run).items()}
    if used.keys() <= {"none"}:
        return "No features were discarded." if axis == "selector" and used else ""
    phrases = []
    for name, settings in used.items():
        described = _phrase(comments.get(name, "")) or settings.get("_target_")
        source = "; ".join(filter(None, [name, credit(axis, name)]))
        phrases.append(f"{described} ({source})" if described and name != "none" else name)
    fusions = [" + ".join(names) for run in runs if len(names := _methods_on(axis, run)) > 1]
    sentence = _STAGES[axis].format((", and " if fusions else ", or ").join(phrases))
    return sentence + (f" Extractors were fused as {_listed(fusions)}." if fusions else "")


def _phrase(comment: str) -> str:
    """An option's comment for the middle of a sentence, less a count that settings can change."""
    comment = re.sub(r"(: [\d,]+ features|; .*)?\.?$", "", comment, count=1)
    return re.sub(rf"^{_PROPER}[A-Z](?=[a-z-]*[ ,])", lambda match: match[0].lower(), comment)


def _evaluation(chapter: Chapter, searched: bool) -> Iterator[str]:
    protocol = chapter.leader.protocol
    if not searched:
        yield f"{_splits(chapter.leader)} The seed was {protocol.seed}."
    if not protocol.optimistic:
        yield (
            "All cases of a patient, and of patients who shared an image, stayed on one side of "
            "every split. Imputation, scaling, selection and any tuning were learnt in the "
            "training part alone."
        )
    if len(chapter.leader.aucs) > 1:
        yield "The area under the ROC curve (AUC) was averaged over the test parts."
    yield chapter.comparison.method


def _splits(result: Result) -> str:
    match result.protocol:
        case protocols.Thesis(repeats=repeats):
            return (
                "Under the protocol of the thesis (Muñoz Meza, 2014), features were scaled, ranked "
                f"and sized on all cases, and only the classifier was refitted in {repeats:,} "
                "bootstrap samples of the patients."
            )
        case protocols.Bootstrap(repeats=repeats):
            return (
                f"Pipelines were trained on {repeats:,} bootstrap samples of the patients, and "
                "tested on the patients left out of each."
            )
        case protocols.KFold(folds=folds, repeats=repeats):
            times = f", repeated {repeats} times" * (repeats > 1)
            return f"Pipelines were tested by stratified {folds}-fold cross-validation{times}."
        case protocols.LeaveOneOut():
            return "Each patient was left out in turn, and one AUC taken over the pooled scores."
        case protocols.Holdout(ratio=ratio):
            return f"The patients were split once, and {100 * ratio:.0f} % of them trained on."
        case protocols.External():
            tested = len(result.predictions.case)
            return f"Of these cases, the {tested:,} of a second cohort served only for testing."
        case protocols.LeaveOneSiteOut(column=column):
            return f"The cases of each {column} were left out in turn, and used for testing."
    return f"The cases were split by {result.protocol}."


def _description(chapter: Chapter) -> Iterator[str]:
    leader, results = chapter.leader, chapter.comparison.results.values()
    yield (
        "Replicates were described by their median and Qn (Rousseeuw and Croux, 1993), and tested "
        "for normality (Shapiro and Wilk, 1965)."
    )
    if len(results) > 1:
        yield (
            "The Kruskal-Wallis test (Kruskal and Wallis, 1952) and Bonferroni-corrected pairs "
            "(Dunn, 1964) are given as a description only, as replicates are not independent."
        )
    if leader.protocol.out_of_bag:
        yield "The error rate is the .632+ estimate (Efron and Tibshirani, 1997)."
    if (calibrated := np.isfinite(leader.predictions.probability)).any():
        count = len(np.unique(leader.predictions.split[calibrated]))
        parts = f"{count:,} of {len(leader.failures):,} training parts"
        yield (
            f"In {parts if count < len(leader.failures) else 'each training part'}, inner folds by "
            "patient gave probabilities (Platt, 1999), a threshold by Youden's index and one for "
            f"{100 * HIGH_SENSITIVITY:g} % sensitivity. Sensitivity, specificity, calibration "
            "and net benefit (Vickers and Elkin, 2006) come from the matching test parts."
        )
    if selects_often(leader) and any(r.selection.frequency.size for r in results):
        yield "The selection's stability was measured across splits (Nogueira et al., 2018)."


def _settings(runs: Sequence[Run]) -> pd.DataFrame:
    found: dict[tuple[str, str], dict[str, list[str]]] = {}
    for axis in (*_STAGES, "protocol"):
        for run in runs:
            tuned = (run.config.get("tuning") or {}).get("_target_")
            for name, settings in _methods_on(axis, run).items():
                for key, value in flattened(settings) if settings.get("_target_") else ():
                    if tuned or not key.startswith("search_space"):
                        found.setdefault((axis, name), {}).setdefault(key, []).append(str(value))
    rows = [
        (*method, "; ".join(f"{key}={_listed(values)}" for key, values in settings.items()))
        for method, settings in found.items()
    ]
    return pd.DataFrame(rows, columns=["stage", "option", "settings"])
