"""The docs do what they say."""

import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

from bench.commands.arguments import parse
from bench.config.catalogue import AXES, options
from bench.config.composer import Composer

REPOSITORY = Path(__file__).parents[2]
DOCS = REPOSITORY / "docs"
PAGES = [REPOSITORY / "README.md", *sorted(DOCS.rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf'```{language}(?: title="(.+?)")?\n(.*?)```', page.read_text(), re.DOTALL)


def commands(page):
    lines = "".join(text for _, text in blocks(page, "sh")).replace("\\\n", "").splitlines()
    words = [shlex.split(line, comments=True) for line in lines]
    return [line[3:] for line in words if line[:3] == ["python", "-m", "bench"]]


def test_the_tutorial(run, shared):
    Path("data").symlink_to(shared / "data")
    Path("new").mkdir()
    for ending in (".png", "_mask.png"):
        scan = shared / f"data/busi/Dataset_BUSI_with_GT/benign/benign (1){ending}"
        shutil.copyfile(scan, f"new/scan1{ending}")
    for arguments in commands(DOCS / "tutorial.md"):
        run(*arguments)
    compared = pd.read_csv("compared/results.csv")
    assert (len(compared), *compared.loc[0, ["n_cases", "n_features"]]) == (4, 252, 524)
    assert compared["auc"].max() >= 0.83
    assert Path("searched/search.json").is_file()
    assert pd.read_csv("scored/predictions.csv")["probability"].between(0, 1).item()


def test_own_methods(run):
    page = DOCS / "extending.md"
    for name, text in blocks(page, "(?:python|yaml)"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    for arguments in commands(page):
        run(*arguments)
    own = pd.read_csv("compared/results.csv", index_col="pipeline").loc["correlated+flda"]
    assert own["n_selected"] < own["n_features"] == 24
    assert own["auc"] > 0.8
    assert pd.read_csv("scored/predictions.csv")["probability"].notna().all()
    assert "my_methods.darkness" in run("predict", "model=trained/model", "dataset=wdbc", status=2)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_compose_and_links_lead_somewhere(page):
    for words in commands(page):
        if not {"--config-dir", "hydra/sweeper=optuna"}.intersection(words):
            assert Composer().grid(parse(words).overrides)
    for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
        assert (page.parent / link).exists(), link


@pytest.mark.parametrize("page", ["options.md", "search.md"])
def test_python_examples_run(page, capsys):
    for _, code in blocks(DOCS / page, "python"):
        exec(code, {})
    assert float(capsys.readouterr().out.split()[0]) > 0.98


def test_every_option_is_listed():
    listed = (DOCS / "options.md").read_text()
    for axis in (*AXES, "experiment"):
        [row] = re.findall(rf"^\| \[?`\+?{axis}`.*", listed, re.MULTILINE)
        assert [name for name in options(axis) if f"`{name}`" not in row] == []
