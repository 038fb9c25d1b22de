"""An outside program's command line: its placeholders, and the checks that run nothing."""

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from botclient.errors import UsageError
from characteristics.toml_files import nearest_name

PLACEHOLDERS = ("address", "host", "port", "name", "team", "seed")
MAX_ARGUMENTS = 256
MAX_COMMAND_CHARS = 32_000  # with the environment that is added

_PLACEHOLDER = re.compile(r"\{(?P<escaped>\{[A-Za-z]+\})\}|\{(?P<key>[A-Za-z]+)\}")


def check_command(command: Sequence[str], environment: Mapping[str, str]) -> None:
    """Raise UsageError unless this could be the command of a program that joins our server."""
    if isinstance(command, str) or not command or not all(isinstance(argument, str) for argument in command):
        raise UsageError('A program is a list of texts, one for each argument, such as ["./bot", "{address}"].')
    for name, value in environment.items():
        if not name or "=" in name or not isinstance(value, str):
            raise UsageError(f"The environment variable {name!r:.40} needs a name without =, and a text as its value.")
    texts = [*command, *environment, *environment.values()]
    if len(command) > MAX_ARGUMENTS or sum(map(len, texts)) > MAX_COMMAND_CHARS:
        raise UsageError(f"A program takes {MAX_ARGUMENTS} arguments, of {MAX_COMMAND_CHARS} characters in all.")
    if any("\0" in text for text in texts):
        raise UsageError("A program's arguments and environment cannot hold a NUL character.")
    found = [each for text in [*command[1:], *environment.values()] for each in _PLACEHOLDER.finditer(text)]
    used = {each["key"].lower() for each in found if each["key"]}
    if unknown := sorted(used - set(PLACEHOLDERS)):
        raise UsageError(f"There is no placeholder {{{unknown[0]:.40}}}. {nearest_name(unknown[0], PLACEHOLDERS)}")
    if not used & {"address", "port"}:
        raise UsageError("Each match has a port of its own, so give the program {address} or {port} as an argument.")


def fill_in(text: str, values: Mapping[str, object]) -> str:
    """Replace each placeholder of a checked command by its value, and `{{word}}` by `{word}`."""
    return _PLACEHOLDER.sub(lambda found: found["escaped"] or str(values[found["key"].lower()]), text)


def find_executable(first_word: str, folder: Path | None, environment: Mapping[str, str]) -> Path:
    """Return the file that a command would run: a path from `folder`, or a bare name on PATH. Raises UsageError."""
    if folder and not os.path.isdir(folder):  # noqa: PTH112 - unlike Path, it raises on no text
        raise UsageError(f"The program's folder {folder} does not exist.")
    word = os.path.expanduser(first_word.replace("\\", "/"))  # noqa: PTH111 - works with no home
    if "/" not in word:
        if found := shutil.which(word, path=environment.get("PATH")):
            return Path(found).absolute()
        raise UsageError(f"There is no program {word!r:.80} on PATH; write ./NAME for one in its folder.")
    path = Path(folder or "", word).absolute()  # not resolved: a virtual environment's python is a link
    if not os.path.isfile(path):  # noqa: PTH113
        raise UsageError(f"There is no program {str(path)!r:.200}; check its path.")
    if not os.access(path, os.X_OK):
        raise UsageError(f"{path} is not executable; make it so, or put its interpreter first.")
    return path
