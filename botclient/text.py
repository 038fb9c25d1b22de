"""Keeping other people's text as text, and helping with typos in the user's own."""

import difflib
import re
from collections.abc import Iterable

_COLOUR_CODE = re.compile(r"\^[0-9A-Za-z]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Drop the characters that a terminal would act on."""
    return _CONTROL.sub("", text.replace("\n", " ").replace("\t", " "))


def plain(text: str) -> str:
    """Drop Quake colour codes and control characters."""
    return printable(_COLOUR_CODE.sub("", text)).strip()


def csv_cell(text: str) -> str:
    """Keep a spreadsheet from reading text as a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def suggestion(wrong: str, valid: Iterable[str]) -> str:
    """Return a sentence that names the nearest valid name, or lists them."""
    names = {name.lower(): name for name in valid}
    if nearest := difflib.get_close_matches(wrong.lower(), names, n=1):
        return f"Did you mean '{names[nearest[0]]}'?"
    if not names:
        return "There are none."
    return f"Choose from: {', '.join(sorted(names.values())[:20])}{', ...' if len(names) > 20 else ''}."
