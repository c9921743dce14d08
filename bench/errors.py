"""The error that users are meant to read."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches


class UsageError(ValueError):
    """What was asked for cannot be done. Commands print the message without a traceback."""


def suggestion(typed: str, options: Iterable[str]) -> str:
    """The sentence that follows "there is no such thing"."""
    options = sorted(options)
    if close := get_close_matches(typed, options, n=1):
        return f"Did you mean '{close[0]}'?"
    return f"Choose from: {', '.join(options)}." if options else ""


def listing(names: Sequence[str], most: int = 5) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def reason(error: BaseException) -> str:
    """One line that says what went wrong."""
    return " ".join(f"{type(error).__name__}: {error}".split())


def without_passwords(text: str) -> str:
    """`text` with the credentials taken out of any address in it."""
    text = re.sub(r"(?<=://)\S*@", "", text)
    return re.sub(r"(?i)([?&][\w-]*(?:pass|pwd|token|secret|key)[\w-]*=)[^&\s'\"]+", r"\1***", text)
