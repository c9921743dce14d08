"""Which code and which libraries a result came from."""

import ast
import sys
from collections.abc import Iterator
from functools import cache
from importlib.machinery import PathFinder
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path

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
