"""Small studies, evaluated for real, and a reader of the page."""

from dataclasses import replace
from html.parser import HTMLParser
from itertools import product

import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.naive_bayes import GaussianNB

from bench.evaluation.cases import Cases, Sample
from bench.evaluation.engine import evaluate_families
from bench.evaluation.family import Family
from bench.evaluation.protocols import Bootstrap
from bench.report.page import write_report
from bench.statistics.comparison import compare
from bench.study import CohortSummary, Run, Study
from bench_methods.classifiers import FLDA
from bench_methods.selectors import TTest

SELECTORS = {"ttest": TTest(max_k=4), "own": SelectKBest(k=2), "none": None}
CLASSIFIERS = {"flda": FLDA(), "bayes": GaussianNB()}
COHORT = CohortSummary("clinic", ("benign", "malignant"), False, ["90 cases."], [], "f")


@pytest.fixture(scope="session")
def sample():
    """90 cases of 60 patients. Three of the six columns and BI-RADS follow the label."""
    rng = np.random.default_rng(0)
    patient = np.r_[0:60, 0:30]
    y = (patient % 5 < 2).astype(np.intp)
    X = rng.normal(size=(90, 6)) + y[:, None] * [1.3, 0.9, 0.6, 0, 0, 0]
    categories = np.array(["2", "3", "4a", "4b", "4c", "5"])
    subgroups = {
        "birads": categories[rng.integers(4, size=90) + 2 * y],
        "scanner": np.array(["A", "B"])[patient % 2],
    }
    ids, patients = np.char.mod("c%02d", np.arange(90)), np.char.mod("p%02d", patient)
    return Sample(Cases(ids, y, patients, patients, subgroups), X, tuple("uvwxyz"))


@pytest.fixture(scope="session")
def evaluated(sample):
    def evaluate(selectors=("ttest",), classifiers=("flda",), protocol=None, sample=sample):
        protocol = protocol or Bootstrap(repeats=12)
        models = [CLASSIFIERS[name] for name in classifiers]
        families = [Family(sample, protocol, models, None, SELECTORS[name]) for name in selectors]
        outcomes = dict(evaluate_families(families, calibrate=True))
        results = [result for _, family in sorted(outcomes.items()) for result in family]
        return [
            Run(
                name=f"{selector}+{classifier}",
                options={"selector": selector, "classifier": classifier},
                config={"classifier": {"_target_": f"lab.{classifier}", "depth": 3}},
                cohort=COHORT,
                versions={"python": "3.11.0"},
                result=result,
            )
            for (selector, classifier), result in zip(
                product(selectors, classifiers), results, strict=True
            )
        ]

    return evaluate


@pytest.fixture(scope="session")
def grid(evaluated):
    return evaluated(SELECTORS, CLASSIFIERS)


@pytest.fixture(scope="session")
def study_of():
    def study(runs, baseline=None, **fields):
        paired = {}
        for run in runs:
            if run.result:
                paired.setdefault(run.result.splits_fingerprint, {})[run.name] = run.result
        comparisons = [compare(results, baseline=baseline) for results in paired.values()]
        return replace(Study("python -m bench", runs, comparisons), **fields)

    return study


class Page(HTMLParser):
    """`text` is all that a reader sees, and `figures` the same for each figure, by its id."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.text, self.figures, self.tags = folder, "", {}, set()
        self._figure, self._styling = None, False
        self.feed((folder / "report.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self._styling = tag == "style"
        if tag == "figure":
            self._figure = dict(attributes)["id"]
            self.figures[self._figure] = []

    def handle_endtag(self, tag):
        if tag == "figure":
            self._figure = None

    def handle_data(self, data):
        if (words := " ".join(data.split())) and not self._styling:
            self.text += f"{words} "
            if self._figure:
                self.figures[self._figure].append(words)


@pytest.fixture
def report(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CORES", "1")

    def write(study):
        write_report(study, tmp_path)
        return Page(tmp_path)

    return write
