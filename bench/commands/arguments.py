"""The command line: a command, a few flags, and Hydra's overrides."""

import shlex
from argparse import ArgumentParser
from dataclasses import dataclass
from pathlib import Path

from bench.errors import UsageError, suggestion, without_passwords

COMMANDS = {
    "check": ("dataset=...", "audit a cohort: findings.csv and a contact sheet"),
    "features": ("dataset=...", "export the feature table: features.csv"),
    "compare": ("RUN_ID...", "compare runs that MLflow holds"),
    "fit": ("KEY=VALUE...", "train on the whole cohort: model/"),
    "predict": ("model=DIR dataset=...", "score new cases: predictions.csv"),
}


@dataclass(frozen=True)
class Arguments:
    command: str
    """The module of `bench.commands` to run."""
    overrides: tuple[str, ...]
    run_ids: tuple[str, ...]
    config_dirs: tuple[Path, ...]
    typed: str
    """The whole command, fit to be shown and repeated."""


def parse(argv: list[str]) -> Arguments:
    parser = ArgumentParser(add_help=False, usage="python -m bench --help", allow_abbrev=False)
    parser.add_argument("words", nargs="*")
    parser.add_argument("-h", "--help", action="store_true")
    parser.add_argument("-m", "--multirun", action="store_true")  # A sweep needs no announcing.
    parser.add_argument("-c", "--cfg", choices=["job"])
    parser.add_argument("-cd", "--config-dir", type=Path, action="append", default=[])
    flags, unknown = parser.parse_known_intermixed_args(argv)
    if unknown:
        raise UsageError(f"There is no flag {unknown[0]}. See python -m bench --help.")
    overrides = [word for word in flags.words if "=" in word or word.startswith("~")]
    command, *others = [word for word in flags.words if word not in overrides] or ["run"]
    if command not in (*COMMANDS, "run"):
        raise UsageError(
            f"'{command}' is neither a command nor KEY=VALUE. {suggestion(command, COMMANDS)}"
        )
    if others and command != "compare":
        raise UsageError(f"'{others[0]}' is not KEY=VALUE. Put quotes around a value with spaces.")
    for folder in flags.config_dir:
        if not folder.is_dir():
            raise UsageError(f"--config-dir: there is no folder {folder}.")
    return Arguments(
        command="help" if flags.help else "show" if flags.cfg else command,
        overrides=tuple(overrides),
        run_ids=tuple(others),
        config_dirs=tuple(folder.absolute() for folder in flags.config_dir),
        typed=shlex.join(["python", "-m", "bench", *map(without_passwords, argv)]),
    )
