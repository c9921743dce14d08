"""What the page says for each kind of study."""

import io
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from bench.evaluation.protocols import Holdout, Thesis
from bench.report.chapter import chapters
from bench.report.references import cited_in
from bench.report.sections.checklist import checklist
from bench.report.sections.methods import methods
from bench.report.tracked import run_plots, study_plots
from bench.study import Search
from bench_datasets.cohort import Finding

TYPED = ["<script>alert(1)</script>", "a_b%", "$x$", "=1+1", "_Muñoz&#--{}", r"[\input~^"]


def sheet(page, name):
    return pd.read_csv(page.folder / "tables" / f"{name}.csv", keep_default_na=False)


def prose(blocks):
    return " ".join(block for block in blocks if isinstance(block, str))


@pytest.fixture(scope="module")
def search(evaluated, study_of):
    trials = {"number": range(4), "auc": [0.7, np.nan, 0.987, 0.8], "classifier.C": [1, 2, 0.5, 4]}
    found = Search(
        trials=pd.DataFrame(trials),
        importances={"classifier.C": 1.0},
        best_overrides=["classifier.C=0.5"],
        best_params={"classifier.C": 0.5},
        search_auc=0.987,
        n_set_aside=30,
        looks=2,
    )
    return study_of(evaluated(protocol=Holdout(ratio=0.5)), search=found)


def test_a_grid(grid, study_of, report):
    failed = replace(grid[0], name="broken", result=None, failure="ValueError: singular")
    study = study_of([*grid, failed], baseline="none+bayes")
    page = report(study)
    assert page.text.index(study.comparisons[0].verdict) < page.text.index("Figure 1")
    assert "1 of 7 pipelines failed" in page.text
    assert "ValueError: singular" in page.figures["table-failures"]
    assert "ynthetic" not in page.text and "ptimistic" not in page.text
    assert "Difference from the baseline, none+bayes" in page.text
    cells = [text for text in page.figures["figure-heat_map"] if re.fullmatch(r"0\.\d{3}", text)]
    assert cells == [f"{run.result.auc:.3f}" for run in grid]
    assert list(sheet(page, "replicates")["selector"]) == [run.options["selector"] for run in grid]
    assert len(sheet(page, "stability")) == 2  # Classifiers share their selector's choices.
    assert any("Radiologists' BI-RADS: AUC" in text for text in page.figures["figure-birads"])


def test_the_thesis_protocol_is_marked_everywhere_and_gets_no_verdict(evaluated, study_of, report):
    runs = [
        replace(
            run,
            name=f"{run.name}+{name}",
            options=run.options | {"protocol": name},
            cohort=replace(run.cohort, synthetic=True),
        )
        for name, protocol in {"thesis": Thesis(repeats=12), "bootstrap": None}.items()
        for run in evaluated(["ttest", "none"], protocol=protocol)
    ]
    page = report(study_of(runs))
    assert "The cohort “clinic” is synthetic" in page.text
    exported = [path for path in page.folder.glob("*/*") if re.search(r"_[12]$", path.stem)]
    assert {path.suffix for path in exported} == {".svg", ".csv", ".tex"}
    for path in exported:
        text = path.read_text(encoding="utf-8")
        assert "Synthetic data" in text, path
        assert ("Optimistic" in text) == path.stem.endswith("_2"), path
        assert "+thesis" not in text or path.stem.endswith("_2"), path
    assert "Could be best" in page.figures["table-ranking_1"]
    assert "Could be best" not in page.figures["table-ranking_2"]
    assert "Shown to differ" not in page.figures["table-pairs_2"]
    excess = sheet(page, "optimism")["flattery"][0]
    assert excess == pytest.approx(runs[0].result.auc - runs[2].result.auc)
    kept = runs[0].result.features[runs[0].result.selection.columns]
    assert list(sheet(page, "best_features_2")["feature"]) == list(kept)


def test_a_search_says_which_figure_to_publish(search, report):
    page = report(search)
    assert f"Publish an AUC of {search.runs[0].result.auc:.3f}" in page.text
    assert "0.987 in the search; that is optimistic" in page.text
    assert "have now scored 2 winners" in page.text
    assert "1 of 4 trials failed" in page.text
    assert "classifier.C" in page.figures["figure-search_importances"]
    assert list(sheet(page, "trials")["number"]) == [2, 3, 0, 1]
    assert not {"table-pairs", "figure-differences", "figure-heat_map"} & page.figures.keys()


def test_a_study_that_failed_replaces_an_earlier_report(search, study_of, report):
    folder = report(search).folder
    (folder / "figures" / "mine.svg").write_text("<svg/>")
    page = report(study_of([replace(search.runs[0], result=None, failure="no memory")]))
    assert "No pipeline gave a result" in page.text and "no memory" in page.text
    assert [path.name for path in folder.glob("figures/*")] == ["mine.svg"]
    assert not list(folder.glob("tables/ranking.*"))


def test_200_pipelines_keep_the_figures_short_and_the_baseline_in_them(grid, study_of, report):
    rng, base = np.random.default_rng(0), grid[0].result
    runs = []
    for number in range(200):
        scores = base.predictions.score + rng.normal(0, number / 20, len(base.predictions.score))
        options = {"selector": f"s{number % 5}", "classifier": f"c{number // 5 % 8}"}
        result = replace(base, predictions=replace(base.predictions, score=scores))
        options["selector.k"] = str(number // 40)
        runs.append(replace(grid[0], name=f"run{number}", options=options, result=result))
    page = report(study_of(runs, baseline="run199"))
    drawn = [text for text in page.figures["figure-ranking"] if text.startswith("run")]
    assert len(drawn) == 30 and drawn[-1] == "run199"
    assert {run.name for run in runs} <= set(page.figures["table-ranking"])
    best = max(run.result.auc for run in runs[3::40])
    assert [text for text in page.figures["figure-heat_map"] if text[:2] == "0."][
        24
    ] == f"{best:.3f}"
    assert (page.folder / "report.html").stat().st_size < 1e6


@pytest.fixture
def typed_page(sample, evaluated, study_of, report):
    ids = np.array([f"{TYPED[row % 6]}{row}" for row in range(90)])
    cases = replace(sample.cases, ids=ids, subgroups={"site": np.resize(TYPED, 90)})
    runs = evaluated(
        ["ttest", "own", "none"],
        ["flda", "bayes"],
        Holdout(ratio=0.5),
        replace(sample, cases=cases, features=tuple(TYPED)),
    )
    findings = [Finding("odd", " ".join(TYPED), case=text) for text in TYPED]
    cohort = replace(runs[0].cohort, name=TYPED[0], classes=TYPED[1:3], findings=findings)
    named = zip(runs, TYPED, strict=True)
    return report(study_of([replace(run, name=name, cohort=cohort) for run, name in named]))


def test_users_text_appears_as_typed(typed_page):
    page = typed_page
    assert "script" not in page.tags
    for figure in ("figure-ranking", "figure-distributions", "table-ranking", "table-findings"):
        assert set(TYPED) <= set(page.figures[figure]), figure
    legend = {text.partition(": AUC")[0] for text in page.figures["figure-roc"]}
    assert len(legend & set(TYPED)) == 5
    assert set(sheet(page, "ranking")["pipeline"]) == set(TYPED) - {"=1+1"} | {"'=1+1"}
    latex = (page.folder / "tables" / "ranking.tex").read_text(encoding="utf-8")
    for escaped in (r"\textless{}script\textgreater{}", r"a\_b\% &", r"\$x\$ &", "Muñoz"):
        assert escaped in latex


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")),
    reason="pdflatex or pdftotext is not on PATH",
)
def test_latex_typesets_users_text(typed_page):
    if subprocess.run(["kpsewhich", "booktabs.sty", "lmodern.sty"], check=False).returncode:
        pytest.skip("LaTeX lacks booktabs or lmodern")
    folder = typed_page.folder / "tables"
    inputs = "\n".join(rf"\input{{{path.name}}}" for path in sorted(folder.glob("*.tex")))
    packages = r"\usepackage[T1]{fontenc}\usepackage{lmodern,booktabs,longtable}"
    document = rf"\documentclass{{article}}{packages}\begin{{document}}{inputs}\end{{document}}"
    (folder / "paper.tex").write_text(document)
    for command in ("pdflatex -halt-on-error paper", "pdftotext paper.pdf"):
        subprocess.run(command.split(), cwd=folder, check=True, stdin=subprocess.DEVNULL)
    typeset = (folder / "paper.txt").read_text(encoding="utf-8")
    assert [text for text in TYPED if text not in typeset] == []


def test_methods_describe_our_options_and_users_own(grid, study_of, tmp_path):
    (tmp_path / "classifier").mkdir()
    (tmp_path / "classifier" / "mine.yaml").write_text(
        "# A stump of my own.\n_target_: lab.Stump\n"
    )
    config = {
        "extractor": {"ltp": {"_target_": "a.ltp", "radius": 2}, "rim": {"_target_": "lab.rim"}},
        "selector": {"_target_": "a.MRMR", "k": 13, "search_space": {"k": "range(2, 9)"}},
        "classifier": {"_target_": "lab.Stump"},
    }
    options = {"dataset": "breast_usg", "selector": "mrmr", "classifier": "mine"}
    run = replace(grid[0], config=config, options=options)
    study = study_of([run], command=f"python -m bench --config-dir '{tmp_path}'")
    *blocks, settings = methods(study, chapters(study))
    text = prose(blocks)
    for phrase in (
        "90 cases of 60 patients: 36 labelled “malignant” and 54 “benign”",
        "a stump of my own (mine)",
        "lab.rim (rim)",
        "fused as ltp + rim",
        "12 bootstrap samples",
        "In 10 of 12 training parts",
        "python 3.11.0",
        study.comparisons[0].method,
    ):
        assert phrase in text
    assert "_target_=a.MRMR; k=13" in set(settings.frame["settings"])
    authors = {entry.split()[0] for entry in cited_in(text)}
    assert {"Peng", "Pawłowska", "Efron"} <= authors and "Kruskal" not in authors


def test_every_paper_that_the_methods_cite_is_listed(grid, search, study_of):
    held_out = search.runs[0]
    for study in (study_of(grid), search, study_of([held_out, replace(held_out, name="twin")])):
        citations = re.findall(r"[^(;]+, \d{4}(?=\))", prose(methods(study, chapters(study))))
        assert len(citations) > 3
        assert [citation for citation in citations if not cited_in(citation)] == []


def test_the_checklists_are_covered_once_and_claim_only_what_was_done(grid, search, study_of):
    def items(table, name):
        spans = re.findall(r"(\d+)(?:–(\d+))?", " ".join(table.frame[name]))
        return [n for first, last in spans for n in range(int(first), int(last or first) + 1)]

    for study, set_aside in ((study_of(grid), False), (search, True)):
        _, answered, open_ = checklist(study, chapters(study))
        for name, count in (("metrics", 30), ("clear", 58)):
            assert sorted(items(answered, name) + items(open_, name)) == [*range(1, count + 1)]
        assert (26 in items(answered, "metrics")) == set_aside
        assert (41 in items(answered, "clear")) != set_aside
        assert {9, 27} <= set(items(open_, "metrics"))


def test_searches_and_image_stages_get_their_figures(grid, study_of, report):
    result = grid[0].result
    selection = replace(result.selection, history=np.r_[0.1, 0.3], fitness=np.r_[0.2, 0.25, 0.6])
    result = replace(result, selection=selection, quality={"psnr": 31.24, "ssim": 0.9})
    run = replace(grid[0], result=result, options={"filter": "clahe"})
    page = report(study_of([run]))
    assert "0.25" in page.figures["figure-affinities"]
    assert "Generation" in page.figures["figure-convergence"]
    assert page.figures["table-image_quality"][-3:] == ["clahe", "31.2", "0.900"]
    assert run_plots(run).keys() == {"roc.png", "error_curve.png", "convergence.png"}


def test_mlflow_gets_pngs(grid, search):
    plots = run_plots(grid[-1]) | study_plots(search)
    assert list(plots) == [
        *("roc.png", "distributions.png", "search_history.png", "search_importances.png")
    ]
    for png in plots.values():
        pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)
        assert np.sum(pixels[..., 2] - pixels[..., 0] > 50) > 50  # The first series is blue.
    assert run_plots(replace(grid[0], result=None)) == {}
