"""Bot files that lie in a folder, and not in a pk3."""

from pathlib import Path

from characteristics.quake3.preprocessor import Read
from characteristics.toml_files import read_bytes


def botfiles_root(file: Path) -> Path:
    """Return the folder that a character file's includes are relative to."""
    folder = file.parent
    if folder.name.lower() == "bots" or folder.parent.name.lower() == "botfiles":
        return folder.parent
    return folder


def folder_reader(root: Path) -> Read:
    """Read in any letter case, and never through a link that leads out of the folder."""
    root = root.resolve()

    def read(name: str) -> bytes | None:
        path = root
        for part in name.split("/"):
            try:
                path = min(child for child in path.iterdir() if child.name.lower() == part).resolve()
            except (OSError, ValueError, RuntimeError):
                return None
            if not path.is_relative_to(root):
                return None
        return read_bytes(path) if path.is_file() else None

    return read
