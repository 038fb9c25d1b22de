"""The files of brains, characters and settings, as a tournament or a roster names them: from its own folder."""

import os
import re
from pathlib import Path

_FILE = re.compile(r"(.+\.(?:py|toml|c))(:[^:/\\]*)?", re.IGNORECASE)


def split_file(text: str) -> tuple[str, str]:
    """Part a brain's file from its `:Class`, or a character's from its `:SKILL`. What is no such file gives ""."""
    found = _FILE.fullmatch(text)
    return (found[1], found[2] or "") if found else ("", text)


def locate_setting(value: object, folder: Path) -> object:
    """A value is taken for a path only if it names a file."""
    if not isinstance(value, str) or not Path(value).suffix:
        return value
    file = beside(folder, value)
    return file if os.path.isfile(file) else value  # noqa: PTH113 - unlike Path, it raises on no text


def locate(name_or_path: str, folder: Path) -> str:
    file, suffix = split_file(name_or_path)
    return beside(folder, file) + suffix if file else name_or_path.lower()


def beside(folder: Path, file: str) -> str:
    return str(folder / os.path.expanduser(file.replace("\\", "/")))  # noqa: PTH111 - works with no home
