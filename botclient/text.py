"""Making text fit to show, other people's above all."""

import re
from collections.abc import Mapping
from typing import TypeVar

Value = TypeVar("Value")

_COLOUR_CODE = re.compile(r"\^[0-9A-Za-z]")
_NOT_IN_FILE_NAMES = re.compile(r"^\.|[^\w.+-]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Drop the characters that a terminal would act on."""
    return _CONTROL.sub("", text.replace("\n", " ").replace("\t", " "))


def plain(text: str) -> str:
    """Drop Quake colour codes and control characters."""
    return printable(_COLOUR_CODE.sub("", text)).strip()


def speaks_of_a_ban(text: str) -> bool:
    return re.search(r"\bban(ned)?\b", text, re.IGNORECASE) is not None


def file_name_part(text: str) -> str:
    """Make text, such as a map's name, fit to stand in the name of one file that is not hidden."""
    return _NOT_IN_FILE_NAMES.sub("_", text)


def without_passwords(settings: Mapping[str, Value]) -> dict[str, Value]:
    return {name: value for name, value in settings.items() if "password" not in name.lower()}


def clock(time_ms: float) -> str:
    """Return a length of time as minutes and seconds, such as 2:05."""
    minutes, seconds = divmod(max(0, int(time_ms)) // 1000, 60)
    return f"{minutes}:{seconds:02}"


def csv_cell(text: str) -> str:
    """Keep a spreadsheet from reading text as a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
