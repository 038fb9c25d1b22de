"""Loading a class from a user's file, given as `path/to/file.py:Class`."""

import hashlib
import importlib.util
import inspect
import sys
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from botclient.errors import BrainError, UsageError
from characteristics.toml_files import nearest_name

Base = TypeVar("Base")


def names_a_file(text: str) -> bool:
    file, _ = _split(text)
    return file.lower().endswith(".py")


def _split(text: str) -> tuple[str, str]:
    """Return the file and the name of the class, which may be empty."""
    if text.lower().endswith(".py"):
        return text, ""
    file, _, class_name = text.rpartition(":")
    return file, class_name


def is_concrete(candidate: object, base: type) -> bool:
    return isinstance(candidate, type) and issubclass(candidate, base) and not inspect.isabstract(candidate)


def load_class(text: str, base: type[Base]) -> type[Base]:
    """Return the subclass of `base` that `file.py:Class` names. `:Class` may be left out if the file has only one."""
    file, class_name = _split(text)
    module = _import_file(Path(file))
    found: dict[str, type[Base]] = {name: value for name, value in vars(module).items() if is_concrete(value, base)}
    own = [name for name, value in found.items() if value.__module__ == module.__name__]
    if not class_name and len(own) == 1:
        return found[own[0]]
    if class_name not in found:
        methods = ", ".join(sorted(getattr(base, "__abstractmethods__", ())))
        wanted = repr(class_name) if class_name else "single class"
        raise UsageError(
            f"{file} has no {wanted} that extends {base.__name__} and has {methods}. {nearest_name(class_name, own)}"
        )
    return found[class_name]


def _import_file(path: Path) -> ModuleType:
    """Import under a private name, so that a file called `brains.py` does no harm."""
    if not path.is_file():
        raise UsageError(f"There is no file {path}; give it as path/to/file.py:Class.")
    path = path.resolve()
    name = f"_botclient_brain_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        if spec is None or spec.loader is None:
            raise UsageError(f"{path} cannot be imported; its name must end in .py.")
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))  # last, so that it finds its neighbours and shadows nothing
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except Exception as error:
            del sys.modules[name]
            raise BrainError(f"{path} failed to load: {error!r}") from error
    return sys.modules[name]
