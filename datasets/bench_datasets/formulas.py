"""The apostrophe that keeps a spreadsheet from running text as a formula.

Text that already looks escaped gets one more, so `unescape(escape(text))` is always `text`.
"""

import re

_RISKY = re.compile(r"'*[=+\-@\t\r]")


def escape(text: str) -> str:
    return f"'{text}" if _RISKY.match(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _RISKY.match(text) else text
