"""The engine's two text formats: `\\key\\value` info strings, and command lines."""

import re
from collections.abc import Mapping
from functools import lru_cache

from protocol.quake3.errors import IllegalRequest

_WORD = re.compile(r'"([^"]*)"?|([^\x00-\x20"]+)')
_FORBIDDEN_IN_INFO = re.compile(r'[\\";\x00-\x1f]')
_LEADING_NUMBER = re.compile(r"\s*[-+]?[0-9]{1,10}", re.ASCII)  # `int` refuses some of Unicode's spaces
_KEYED_AS_DOTS = b"%" + bytes(range(128, 256))
_DOTTED = bytes.maketrans(_KEYED_AS_DOTS, b"." * len(_KEYED_AS_DOTS))


def parse_info(text: str) -> dict[str, str]:
    """Read an info string. Keys come back in lower case, as the engine ignores theirs."""
    parts = text.removeprefix("\\").split("\\")
    return {key.lower(): value for key, value in zip(parts[::2], parts[1::2], strict=False)}


def build_info(values: Mapping[str, str]) -> str:
    """Write an info string. Raises IllegalRequest for characters that it cannot carry."""
    for key, value in values.items():
        if _FORBIDDEN_IN_INFO.search(key + value):
            raise IllegalRequest(f'the {key} may not contain \\ " ; or control characters')
    return "".join(f"\\{key}\\{value}" for key, value in values.items())


def split_command(text: str) -> list[str]:
    """Split a command into words. Quotes group, and there is no escaping."""
    return [quoted or bare for quoted, bare in _WORD.findall(text)]


def quote(text: str) -> str:
    """Make any text one word of a command."""
    return '"' + re.sub(r"[\x00-\x1f]", " ", text).replace('"', "'") + '"'


@lru_cache(maxsize=256)
def _leading_number(text: str) -> int | None:
    match = _LEADING_NUMBER.match(text)
    return int(match[0]) if match else None


def to_int(text: str | None, default: int = 0) -> int:
    """Read a number as leniently as the engine does."""
    number = _leading_number(text or "")
    return default if number is None else number


@lru_cache(maxsize=256)
def keying_bytes(command: str) -> bytes:
    """Return a command as the scrambler and the hash see it: `%` and bytes above 127 count as dots."""
    return command.encode("latin-1", "replace").translate(_DOTTED)
