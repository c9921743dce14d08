"""The report of a real command, in Chromium: from disk, and inside the MLflow UI."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FIGURES = {
    *("ranking", "differences", "heat_map", "distributions", "roc", "precision_recall"),
    *("calibration", "decision_curves", "error_curves", "selection_frequency"),
}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on PATH")


@contextmanager
def watched_page():
    """A page that reaches only this machine, with the requests and the errors of all its frames."""
    requests, errors = [], []

    def only_loopback(route):
        address = urlsplit(route.request.url)
        local = address.scheme == "file" or address.hostname == "127.0.0.1"
        if local and "/assistant/" not in address.path:  # MLflow's would look for a language model.
            route.continue_()
        else:
            route.abort()

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        context = browser.new_context(viewport={"width": 1500, "height": 900})
        context.route("**/*", only_loopback)
        page = context.new_page()
        page.on("request", lambda request: requests.append(request))
        page.on("console", lambda message: message.type == "error" and errors.append(message))
        yield page, requests, errors
        browser.close()


def assert_every_figure_is_drawn(frame):
    frame.wait_for_selector("footer", state="attached")
    drawn = frame.eval_on_selector_all(
        "figure.chart svg",
        """drawings => drawings.map(svg => {
            const edge = svg.getBoundingClientRect();
            const cut = [...svg.querySelectorAll("text")].filter(text => {
                const box = text.getBoundingClientRect();
                return box.left < edge.left - 1 || box.right > edge.right + 1
                    || box.top < edge.top - 1 || box.bottom > edge.bottom + 1;
            });
            return [svg.closest("figure").id, edge.width, edge.height, cut.map(t => t.textContent)];
        })""",
    )
    assert {name.removeprefix("figure-") for name, *_ in drawn} == FIGURES
    for name, width, height, cut_off in drawn:
        assert width > 250 and height > 80 and not cut_off, name


def table_on(page, name):
    keys = page.eval_on_selector_all(f"#table-{name} th", "all => all.map(th => th.dataset.key)")
    rows = page.eval_on_selector_all(
        f"#table-{name} tbody tr", "all => all.map(tr => [...tr.cells].map(td => td.innerText))"
    )
    return pd.DataFrame(rows, columns=keys)


def assert_numbers_agree(page, out):
    def written(column):
        return results[column].map("{:.3f}".format).tolist()

    results, ranking = pd.read_csv(out / "results.csv"), table_on(page, "ranking")
    assert list(ranking["pipeline"]) == list(results["pipeline"])
    assert list(ranking["auc"]) == written("auc")
    assert list(ranking["error_632plus"]) == written("error_632plus")
    intervals = zip(written("auc_low"), written("auc_high"), strict=True)
    assert list(ranking["auc_low"]) == [" to ".join(ends) for ends in intervals]
    assert list(ranking["n_selected"].astype(float)) == list(results["n_selected"])
    assert list(ranking["could_be_best"] == "yes") == list(results["could_be_best"])
    spread = results[["selector", "classifier"]].merge(table_on(page, "replicates"))
    for column in ("auc_median", "auc_qn"):
        assert list(spread[column]) == written(column)
    assert list(spread["letters"]) == list(results["letters"])
    legend = page.text_content("#figure-roc svg")
    for name, auc in zip(results["pipeline"], written("auc"), strict=True):
        assert f"{name}: AUC {auc}" in legend
    exported = pd.read_csv(out / "tables" / "ranking.csv")
    pd.testing.assert_frame_equal(exported, results[exported.columns])


def test_the_report_opens_from_disk_and_in_mlflow(command, mlflow_server, tmp_path):
    grid = "dataset=wdbc selector=ttest,none classifier=flda,knn protocol.repeats=12 out=out"
    command("-m", *grid.split())
    report = tmp_path / "out" / "report.html"
    assert {path.stem for path in report.parent.glob("figures/*.svg")} == FIGURES

    with watched_page() as (page, requests, errors):
        page.goto(report.as_uri())
        assert_every_figure_is_drawn(page)
        assert_numbers_agree(page, report.parent)
        assert [request.url for request in requests] == [report.as_uri()]
        assert [error.text for error in errors] == []
        assert page.locator("script, img, image").count() == 0

        address = mlflow_server(tmp_path)
        child = pd.read_csv(report.with_name("results.csv"))["run_id"][0]
        run = page.request.get(f"{address}/api/2.0/mlflow/runs/get?run_id={child}").json()["run"]
        parent = {tag["key"]: tag["value"] for tag in run["data"]["tags"]}["mlflow.parentRunId"]
        experiment = run["info"]["experiment_id"]
        page.set_default_timeout(120_000)
        page.goto(f"{address}/#/experiments/{experiment}/runs/{parent}/artifacts/report.html")
        frame = page.wait_for_selector("iframe[src^='blob:']").content_frame()
        assert_every_figure_is_drawn(frame)
        assert [r.url for r in requests if r.frame == frame and r.url[:5] != "blob:"] == []
        assert [e.text for e in errors if e.location["url"].startswith("blob:")] == []
