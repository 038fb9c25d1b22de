"""Our top-level packages have everyday names, which a file beside a user's script can hide."""

import importlib.util
from pathlib import Path


def check_not_shadowed(package: str) -> None:
    """Raise ImportError if a user's own file hides one of our top-level packages."""
    spec = importlib.util.find_spec(package)
    if not spec or not spec.origin:
        return
    installed_in = Path(__file__).parents[1]
    if Path(spec.origin).parents[1] != installed_in:
        raise ImportError(f"{spec.origin} hides botclient's own package {package!r}; rename that file or folder.")
