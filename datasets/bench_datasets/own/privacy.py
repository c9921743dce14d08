"""Keeps what identifies a DICOM file's patient out of everything that a reader returns."""

import csv
import hmac
import io
import os
import re
import tempfile
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from secrets import token_bytes
from typing import Self

from bench_datasets.cohort import DataError, Finding
from bench_datasets.formulas import escape
from bench_datasets.imaging.dicom import IDENTIFIERS, NAMES
from bench_datasets.spreadsheets.cells import canonical, fold, number
from bench_datasets.spreadsheets.roles import may_name_patients, words

_KEY_BYTES = 32
_PERSONAL = {
    *("id", "uid", "mrn", "accession", "name", "surname", "initials", "date", "dob", "birth"),
    *("address", "phone", "email", "file", "filename", "path", "folder", "note", "notes"),
    *("comment", "comments", "report"),
}
# Anonymisers build names from such words.
_HARMLESS = {f" {word} " for word in ("", "benign", "malignant", "normal", "left", "right")}
_DATE = re.compile(
    r"\b\d{1,4}([-/.])\d\d?\1\d{2,4}(?!\d)|(?<![\d.,])(19|20)\d\d[01]\d[0-3]\d"
    r"|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-., ]+\d{2,4}\b",
    re.IGNORECASE,
)


def config_folder() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config").expanduser() / "bench"


@contextmanager
def _private_draft(folder: Path, content: bytes) -> Iterator[Path]:
    """A whole file that only its owner can read, to be given its name in one step."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as drafts:
            draft = Path(drafts, "draft")
            draft.touch(mode=0o600)
            draft.write_bytes(content)
            yield draft
    except OSError as error:
        raise DataError(
            f"DICOM ids are hashed with a key in {folder}, which cannot be written "
            f"({error.strerror}). Set XDG_CONFIG_HOME to a folder of your own."
        ) from None


def secret_key() -> bytes:
    """Made on first use. Of several processes that make one at once, all get the first."""
    path = config_folder() / "key"
    if not path.exists():
        with (
            _private_draft(path.parent, token_bytes(_KEY_BYTES)) as draft,
            suppress(FileExistsError),
        ):
            path.hardlink_to(draft)
    if len(key := path.read_bytes()) != _KEY_BYTES:
        raise DataError(f"The key {path} is damaged. Restore it, or delete it to get new ids.")
    return key


@dataclass
class Aliases:
    """Names for patients, cases and files: their own without a key, and keyed hashes with one."""

    key: bytes | None = field(repr=False)
    _originals: dict[str, str] = field(default_factory=dict, repr=False)

    def __call__(self, kind: str, name: str, *, of: str = "", original: str = "") -> str:
        """`of` tells apart the equal names of different patients, such as IM0001."""
        if self.key is None:
            return name
        code = hmac.digest(
            self.key, ascii((kind, canonical(of), canonical(name))).encode(), "sha256"
        )
        alias = f"{kind}-{code.hex()[:12]}"
        self._originals[alias] = original or name
        return alias

    def save(self, source: Path) -> list[Finding]:
        """List what the hashes stand for beside the key, where only the user can look them up."""
        if self.key is None:
            return []
        path = config_folder() / f"{self('cohort', str(source))}.csv"
        text = io.StringIO()
        rows = sorted((alias, escape(original)) for alias, original in self._originals.items())
        csv.writer(text, lineterminator="\n").writerows([("alias", "original"), *rows])
        with _private_draft(path.parent, text.getvalue().encode(errors="replace")) as draft:
            draft.replace(path)
        detail = f"DICOM patients and files go by keyed hashes. Look them up in {path}."
        return [Finding("privacy", detail)]


@lru_cache(maxsize=1024)
def _tokens(text: str) -> str:
    """Letters and numbers between spaces, so that `P-007` is found in `p7_left`."""
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", fold(text)))
    parts = re.findall(r"\d+|[^\W\d_]+", unaccented)
    return f" {' '.join(part.lstrip('0') or '0' for part in parts)} "


@dataclass(frozen=True)
class Secrets:
    """The names, ids and dates of one DICOM file."""

    _tokens: frozenset[str] = field(repr=False)

    @classmethod
    def of(cls, tags: Mapping[str, str]) -> Self:
        whole = {_tokens(tags[tag]) for tag in IDENTIFIERS if tag in tags}
        names = _tokens(" ".join(tags.get(tag, "") for tag in NAMES)).split()
        return cls(frozenset(whole.union(f" {name} " for name in names if name[1:]) - _HARMLESS))

    def shown_in(self, text: str) -> bool:
        """True by chance too, as for the age 45 of patient 45."""
        return bool(_DATE.search(text)) or any(secret in _tokens(text) for secret in self._tokens)

    def surely_in(self, text: str) -> bool:
        if number(text) is not None and not text.isdigit():
            return False
        telling = frozenset(s for s in self._tokens if not re.fullmatch(r" \d{1,3} ", s))
        return Secrets(telling).shown_in(text)


def identifies(cells: Sequence[str], secrets: Sequence[Secrets]) -> bool:
    """Whether most of a column's cells show a secret of their own case."""
    shown = [own.shown_in(cell) for cell, own in zip(cells, secrets, strict=True) if cell]
    return 2 * sum(shown) > len(shown)


def screened(
    rows: Sequence[Mapping[str, str]], secrets: Sequence[Secrets]
) -> tuple[list[dict[str, str]], set[str]]:
    """The rows without anything personal, and the columns that went altogether."""

    def is_personal(column: str) -> bool:
        named = _PERSONAL.intersection(words(column)) and not column.startswith(("site", "scanner"))
        cells = [row.get(column, "") for row in rows]
        return bool(named) or may_name_patients(column) or identifies(cells, secrets)

    dropped = set(filter(is_personal, {column for row in rows for column in row}))
    return [
        {key: cell for key, cell in row.items() if key not in dropped and not own.surely_in(cell)}
        for row, own in zip(rows, secrets, strict=True)
    ], dropped
