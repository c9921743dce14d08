"""Which code and which libraries a result came from."""

import ast
import os
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.machinery import PathFinder
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from bench.cache import digest

_OURS = ("bench", "bench_datasets", "bench_methods")
_NUMERICAL = {
    "numba": "numba",
    "numpy": "numpy",
    "optuna": "optuna",
    "PIL": "pillow",
    "pydicom": "pydicom",
    "pywt": "pywavelets",
    "scipy": "scipy",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "torch": "torch",
    "transformers": "transformers",
}


@cache
def versions() -> dict[str, str]:
    """Of Python, bench, and each installed library that can change a number."""
    found = {"python": sys.version.split()[0]}
    for name in ("bench", *_NUMERICAL.values(), "pingouin", "statsmodels"):
        try:
            found[name] = version(name)
        except PackageNotFoundError:
            continue
    return found


def code_digest(*targets: str) -> str:
    """A hash of our source, the libraries' versions, and the source behind any dotted targets."""
    packages = {target.partition(".")[0] for target in targets} - set(_NUMERICAL)
    return digest(versions(), [_package_digest(name) for name in sorted(packages.union(_OURS))])


def settings_digest(settings: Mapping[str, Any]) -> str:
    """A hash of settings, of the code that they name, and of any files that they name."""
    leaves = list(_leaves("", settings))
    # Hydra's get_method and get_class name their code in `path`.
    targets = [value for key, value in leaves if key in ("_target_", "path")]
    paths = [Path(value) for _, value in leaves if isinstance(value, str) and _is_path(value)]
    files = [file for path in paths for file in (path, *sorted(path.rglob("*"))) if file.is_file()]
    stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return digest(settings, code_digest(*(t for t in targets if _is_dotted(t))), stamps)


def _leaves(key: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, Mapping | list):
        for name, part in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _leaves(str(name), part)
    else:
        yield key, value


def _is_path(text: str) -> bool:
    """Weights, say. A bare word such as `rbf` is not taken for a folder that has its name."""
    path = Path(text[:255])
    return path.is_file() or (path / "config.json").is_file() or (os.sep in text and path.is_dir())


def _is_dotted(name: object) -> bool:
    return isinstance(name, str) and all(part.isidentifier() for part in name.split("."))


@cache
def _package_digest(name: str) -> str:
    """Users' methods often lean on modules of their own, so those count too."""
    sources = _sources(name)
    seen = {name}
    unread = [] if name in _OURS or _is_installed(sources) else list(sources)
    while unread:
        for imported in sorted(set(_imports(unread.pop())) - seen - set(_OURS)):
            seen.add(imported)
            if not _is_installed(more := _sources(imported)):
                sources += more
                unread += more
    return digest(*(source.read_bytes() for source in sources))


def _sources(name: str) -> list[Path]:
    if name in sys.stdlib_module_names or name in _NUMERICAL:
        return []
    spec = PathFinder.find_spec(name) or find_spec(name)
    if spec is None:
        return []
    if spec.submodule_search_locations:
        return sorted(p for f in spec.submodule_search_locations for p in Path(f).rglob("*.py"))
    return [Path(spec.origin)] if spec.origin else []


def _is_installed(sources: list[Path]) -> bool:
    return any({"site-packages", "dist-packages"}.intersection(s.parts) for s in sources[:1])


def _imports(source: Path) -> Iterator[str]:
    try:
        nodes = ast.walk(ast.parse(source.read_bytes()))
    except (SyntaxError, ValueError):
        return  # Python cannot import it either.
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]
