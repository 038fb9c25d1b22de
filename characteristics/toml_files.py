"""Reading TOML that people wrote, into a pydantic model, with mistakes explained in one line."""

import codecs
import difflib
import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import webencodings
from pydantic import BaseModel, ValidationError

Model = TypeVar("Model", bound=BaseModel)

MAX_FILE_MIB = 1
MAX_FILE_BYTES = MAX_FILE_MIB << 20
MAX_KEY_PARTS = 32  # the parser's time and memory grow with the square of this
_LONG_KEY = re.compile(
    rf"""(?:^|[\[{{,])(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){{{MAX_KEY_PARTS}}}""",
    re.MULTILINE,
)
_LINE_END = re.compile(r"\r\n?")
_AS_WINDOWS_1252 = "characteristics.windows-1252"
_MAX_QUOTED_CHARS = 80
_MAX_LISTED_NAMES = 20


class InvalidFile(ValueError):
    """A file or a set of values is wrong. The message names the source, the key and what is allowed."""


def read_text(path: Path) -> str:
    """Read a text file of limited size. Raises InvalidFile."""
    return decode_text(read_bytes(path))


def read_bytes(path: Path) -> bytes:
    """Read a file of limited size. Raises InvalidFile."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InvalidFile(f"{path}: cannot be read ({error.strerror})") from None
    if len(raw) > MAX_FILE_BYTES:
        raise InvalidFile(f"{path}: is larger than the limit of {MAX_FILE_MIB} MiB")
    return raw


def decode_text(raw: bytes) -> str:
    """Decode UTF-8, or UTF-16 with a mark. A byte that is not UTF-8 is taken as Windows-1252."""
    text: str = webencodings.decode(raw, "utf-8", _AS_WINDOWS_1252)[0]
    return _LINE_END.sub("\n", text)


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_AS_WINDOWS_1252, _as_windows_1252)


def read_toml(path: Path) -> dict[str, Any]:
    """Parse a file, putting its keys in lower case."""
    text = read_text(path)
    if _LONG_KEY.search(text.replace("\N{NO-BREAK SPACE}", " ")):
        raise InvalidFile(f"{path}: has a key of more than {MAX_KEY_PARTS} parts")
    try:
        return dict(_lower_keys(_parse(text), path))
    except InvalidFile:
        raise
    except ValueError as error:  # TOML's own error, or a number with too many digits
        raise InvalidFile(f"{path}: is not valid TOML: {error}{_quote_line(text, error)}") from None
    except RecursionError:
        raise InvalidFile(f"{path}: is nested too deeply") from None


def validate(model: type[Model], values: dict[str, Any], source: str) -> Model:
    """Build a model from values. Raises InvalidFile, which names `source` and the first mistake."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        problems = error.errors()
        # A misspelt key also shows as a missing one, and the misspelling is the better clue.
        problem = next((each for each in problems if each["type"] == "extra_forbidden"), problems[0])
        raise InvalidFile(f"{source}: {_explain(dict(problem), model.model_json_schema())}") from None


def nearest_name(wrong: str, valid: Sequence[str]) -> str:
    """Return a sentence that names the nearest valid name, or lists them."""
    names = {name.lower(): name for name in valid}
    if nearest := difflib.get_close_matches(wrong.lower(), names, n=1):
        return f"Did you mean '{names[nearest[0]]}'?"
    if not names:
        return "There are none."
    listed = sorted(names.values())[:_MAX_LISTED_NAMES]
    if len(names) > _MAX_LISTED_NAMES:
        listed.append("...")
    return f"Choose from: {', '.join(listed)}."


def _quote_line(text: str, error: ValueError) -> str:
    """Return the line that an error blames, to follow its message."""
    blamed = re.search(r"at line (\d+)", str(error))
    if not blamed:
        return ""
    line = text.split("\n")[int(blamed[1]) - 1]
    return f": {line[:_MAX_QUOTED_CHARS]!a}"


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))  # as in text copied from a web page


def _lower_keys(value: Any, path: Path) -> Any:
    if isinstance(value, list):
        return [_lower_keys(each, path) for each in value]
    if not isinstance(value, dict):
        return value
    lowered = {}
    for key, each in value.items():
        if key.lower() in lowered:
            raise InvalidFile(f"{path}: the key {key!r} stands twice, in different letter case")
        lowered[key.lower()] = _lower_keys(each, path)
    return lowered


def _explain(problem: dict[str, Any], schema: dict[str, Any]) -> str:
    location = [part for part in problem["loc"] if part != "[key]"]
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")
    if problem["type"] == "extra_forbidden" or "[key]" in problem["loc"]:
        names = _allowed_keys(location[:-1], schema)
        return f"unknown key {key!r}. {nearest_name(str(location[-1]), names)}"
    if problem["type"] == "missing":
        return f"the key {key!r} is missing"
    if problem["type"] == "value_error":
        reason = str(problem["ctx"]["error"])
        return f"{key}: {reason}" if key else reason
    found = f"{key} = {problem['input']!r:.60}"
    if key == "version" and problem["type"] == "less_than_equal":
        return f"{found} is newer than this botclient reads; upgrade botclient"
    for each in _schemas_at(location, schema, schema):
        if "enum" in each:
            return f"{found} is not known. {nearest_name(str(problem['input']), [str(n) for n in each['enum']])}"
        if "minimum" in each and "maximum" in each:
            kind = "a whole number" if each.get("type") == "integer" else "a number"
            return f"{found} is not allowed: it must be {kind} from {each['minimum']:g} to {each['maximum']:g}"
    return f"{found} is not allowed: {problem['msg'][0].lower()}{problem['msg'][1:]}"


def _allowed_keys(location: Sequence[str | int], schema: dict[str, Any]) -> list[str]:
    names: list[str] = []
    for table in _schemas_at(location, schema, schema):
        names += table.get("properties", ())
        names += table.get("propertyNames", {}).get("enum", ())
    return names


def _schemas_at(location: Sequence[str | int], schema: Any, root: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield the JSON schemas that apply at a location, looking through references and unions."""
    if not isinstance(schema, dict):
        return
    if "$ref" in schema:
        yield from _schemas_at(location, root["$defs"][schema["$ref"].rsplit("/", 1)[-1]], root)
    elif "anyOf" in schema:
        for option in schema["anyOf"]:
            yield from _schemas_at(location, option, root)
    elif not location:
        yield schema
    else:
        named = schema.get("properties", {}).get(location[0])
        child = named or schema.get("items") or schema.get("additionalProperties")
        yield from _schemas_at(location[1:], child, root)
