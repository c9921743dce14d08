"""The peers' own virtual environments: installed on first use, and spoken to through files."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.peers.rows import Failed, Unavailable

REPOSITORY = Path(__file__).parents[2]

_POOLS = ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON")
_ONE_THREAD = {f"{pool}_NUM_THREADS": "1" for pool in _POOLS} | {
    "POLARS_MAX_THREADS": "1",
    "ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS": "1",
    "BENCH_CORES": "1",
}


def run(command: Sequence[str | Path], folder: Path = REPOSITORY, **variables: str) -> float:
    """Run a program on one thread, and return its CPU seconds."""
    environment = os.environ | _ONE_THREAD | {"PYTHONDONTWRITEBYTECODE": ""} | variables
    before = os.times()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    after = os.times()
    if done.returncode:
        print(done.stderr, file=sys.stderr)
        raise Failed(f"{Path(command[0]).name} ended with status {done.returncode}")
    return (after.children_user + after.children_system) - (
        before.children_user + before.children_system
    )


@dataclass(frozen=True)
class Environment:
    name: str
    pythons: tuple[str, ...]
    """The versions that its packages install on."""
    build_tools: tuple[str, ...] = ()
    """What a package needs in order to build, and fails to declare."""

    def call(self, function: str, **inputs: Any) -> dict[str, Any]:
        """Call `module.function` of `theirs` with arrays. Adds the CPU seconds of its `process`."""
        python = self._installed()
        with TemporaryDirectory() as folder:
            asked, answered = Path(folder, "inputs.npz"), Path(folder, "outputs.npz")
            np.savez(asked, **inputs)
            seconds = run([python, "-m", "benchmarks.peers.theirs", function, asked, answered])
            with np.load(answered) as outputs:
                return {name: array[()] for name, array in outputs.items()} | {"process": seconds}

    def _installed(self) -> Path:
        folder = REPOSITORY / f".venv-peers-{self.name}"
        python, receipt = folder / "bin/python", folder / "requirements.txt"
        pins = Path(__file__).with_name("requirements") / f"{self.name}.txt"
        if receipt.exists() and receipt.read_text() == pins.read_text():
            return python
        base = self._interpreter()
        print(f"Installing {folder.name}", file=sys.stderr)
        install: list[str | Path] = [python, "-m", "pip", "install", "--constraint", pins]
        try:
            run([base, "-m", "venv", "--clear", folder])
            if self.build_tools:
                run([*install, *self.build_tools])
                install.append("--no-build-isolation")
            run([*install, "--requirement", pins])
        except Failed as failure:
            raise Unavailable(f"{folder.name} could not be installed with {base}") from failure
        shutil.copy(pins, receipt)
        return python

    def _interpreter(self) -> str:
        if "{}.{}".format(*sys.version_info) in self.pythons:
            return sys.executable
        for version in self.pythons:
            if found := shutil.which(f"python{version}"):
                return found
        raise Unavailable(f"the peer needs python{self.pythons[0]} on PATH")


CURRENT = Environment("current", ("3.11", "3.12", "3.13"))
LEGACY = Environment("legacy", ("3.11",), build_tools=("numpy", "setuptools", "wheel"))
PICTOLOGICS = Environment("pictologics", ("3.12", "3.13"))
