"""Arrays on disk under a hash of everything they depend on."""

import hashlib
import io
import json
import os
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

Arrays: TypeAlias = Mapping[str, NDArray[Any]]

_DIGEST_LENGTH = 32


def digest(*parts: object) -> str:
    """A hash of arrays, bytes and anything that JSON can hold."""
    total = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            total.update(f"{part.dtype}{part.shape}".encode())
            part = part.tobytes()
        elif not isinstance(part, bytes):
            part = json.dumps(part, sort_keys=True).encode()
        total.update(hashlib.sha256(part).digest())
    return total.hexdigest()[:_DIGEST_LENGTH]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft that becomes `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_arrays(path: Path, arrays: Arrays) -> None:
    """A NumPy archive followed by its hash, which `numpy.load` passes over."""
    np.savez(archive := io.BytesIO(), allow_pickle=False, **arrays)
    with replacing(path) as draft:
        draft.write_bytes(archive.getvalue() + digest(archive.getvalue()).encode())


def read_arrays(path: Path) -> Arrays | None:
    """None if the file is missing or damaged."""
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        return None
    archive, seal = content[:-_DIGEST_LENGTH], content[-_DIGEST_LENGTH:]
    return dict(np.load(io.BytesIO(archive))) if digest(archive).encode() == seal else None


def cache_folder() -> Path:
    return Path(os.environ.get("BENCH_CACHE") or "~/.cache/bench").expanduser().absolute()


@dataclass(frozen=True)
class Cache:
    """One kind of entry, such as `Cache("features")`, in the folder that `BENCH_CACHE` names."""

    kind: str

    def path(self, key: str) -> Path:
        return cache_folder() / self.kind / key[:2] / f"{key}.npz"

    def get(self, key: str) -> Arrays | None:
        return read_arrays(self.path(key))

    def put(self, key: str, arrays: Arrays) -> None:
        write_arrays(self.path(key), arrays)

    def once(
        self, key: str, compute: Callable[[], Arrays], keep: Callable[[Arrays], bool]
    ) -> Arrays:
        """The entry, computed by only one of the processes that may want it at the same time."""
        if (arrays := self.get(key)) is not None:
            return arrays
        self.path(key).parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path(key).with_suffix(".lock")):
            if (arrays := self.get(key)) is not None:
                return arrays
            if keep(arrays := compute()):
                self.put(key, arrays)
        return arrays
