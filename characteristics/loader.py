"""Finding a character by name or path."""

from pathlib import Path

from characteristics.character import FORMAT_VERSION, Character
from characteristics.toml_files import InvalidFile, nearest_name, read_toml, validate

DEFAULT_CHARACTER = "human"

_MAX_NAME_CHARS = 64
_SHIPPED = Path(__file__).parent / "shipped"


def shipped_characters() -> list[str]:
    """Return the names of the characters that come with botclient."""
    return sorted(path.stem for path in _SHIPPED.glob("*.toml"))


def load_character(name_or_path: str | Path = DEFAULT_CHARACTER) -> Character:
    """Load a shipped character by its name, or a TOML file. Raises InvalidFile."""
    path = Path(name_or_path)
    name = str(name_or_path).lower()
    if name in shipped_characters():
        path = _SHIPPED / f"{name}.toml"
    elif not path.suffix and not path.is_file():
        raise InvalidFile(f"There is no character {path.name!r}. {nearest_name(path.name, shipped_characters())}")
    values = read_toml(path)
    if not values:
        raise InvalidFile(f"{path}: is empty; give it at least one trait, or version = {FORMAT_VERSION}")
    return validate(Character, {"name": path.stem[:_MAX_NAME_CHARS]} | values, str(path))
