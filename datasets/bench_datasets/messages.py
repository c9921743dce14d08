"""How readers tell of what they left out or could not read."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from bench_datasets.cohort import DataError, Finding


def listed(names: Collection[str], most: int = 8) -> str:
    """The first few in alphabetical order, and how many more there are."""
    first = ", ".join(sorted(names)[:most])
    return first if len(names) <= most else f"{first} and {len(names) - most} more"


def note(kind: str, cause: str, names: Collection[str], most: int = 8) -> list[Finding]:
    """One finding for all that share a cause, or none if nothing does."""
    return [Finding(kind, f"{cause} ({len(names)}): {listed(names, most)}.")] if names else []


@contextmanager
def reading(path: Path, name: str) -> Iterator[None]:
    """Turn a decoder's error into a `DataError` that calls the file `name`, never by its path."""
    try:
        yield
    except DataError:
        raise
    except Exception as error:  # On a damaged file, decoders raise errors of every type.
        why = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        why = getattr(error, "strerror", None) or why or type(error).__name__
        for spelling in (repr(str(path)), str(path), repr(path.name)):
            why = why.replace(spelling, name)
        raise DataError(f"{name} cannot be read: {' '.join(why.split()).rstrip('.')}.") from None
