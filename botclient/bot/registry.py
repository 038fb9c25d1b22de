"""Finding brains: by a name in the `botclient.brains` entry-point group, or as `path/to/file.py:Class`."""

import hashlib
import importlib.util
import inspect
import sys
from collections.abc import Mapping
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from botclient import check_not_shadowed
from botclient.bot.characters import find_character
from botclient.errors import BotclientError, BrainError, UsageError
from botclient.world.brain import Brain
from botclient.world.memory import Memory
from characteristics.toml_files import nearest_name

DEFAULT_BRAIN = "breaker"


def registered_brains() -> dict[str, EntryPoint]:
    return {entry.name.lower(): entry for entry in sorted(entry_points(group="botclient.brains"), key=lambda e: e.name)}


def find_brain(name: str) -> type[Brain]:
    file, colon, class_name = name.rpartition(":")
    if name.lower().endswith(".py"):
        return _class_in(Path(name), None)
    if colon and file.lower().endswith(".py"):
        return _class_in(Path(file), class_name)
    known = registered_brains()
    if name.lower() not in known:
        raise UsageError(f"There is no brain {name!r}. {nearest_name(name, list(known))}")
    check_not_shadowed("brains")
    try:
        found = known[name.lower()].load()
    except Exception as error:
        raise BrainError(f"The brain {name!r} failed to load: {error!r}") from error
    if not _is_brain(found):
        raise UsageError(f"The plugin behind {name!r} does not name a Brain with a step method; reinstall or fix it.")
    return found  # type: ignore[no-any-return]


def make_brain(
    name: str,
    character: str,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    memory: Memory | None = None,
    data: Path | None = None,
) -> Brain:
    brain_class, traits = find_brain(name), find_character(character, data)
    try:
        inspect.signature(brain_class).bind(character=traits, seed=seed, settings=settings, memory=memory)
    except TypeError:
        raise UsageError(f"{brain_class.__name__} defines its own __init__; rename that to setup(self).") from None
    try:
        return brain_class(character=traits, seed=seed, settings=settings, memory=memory)
    except BotclientError:
        raise
    except Exception as error:
        raise BrainError(f"The brain {name!r} failed to set up: {error!r}") from error


def _is_brain(candidate: object) -> bool:
    return isinstance(candidate, type) and issubclass(candidate, Brain) and not inspect.isabstract(candidate)


def _class_in(path: Path, class_name: str | None) -> type[Brain]:
    module = _import_file(path)
    brains: dict[str, type[Brain]] = {name: value for name, value in vars(module).items() if _is_brain(value)}
    own = [name for name, value in brains.items() if value.__module__ == module.__name__]
    if class_name is None and len(own) == 1:
        return brains[own[0]]
    if class_name is None:
        raise UsageError(f"Name the brain, as {path}:Class. {nearest_name('', own)}")
    if class_name not in brains:
        raise UsageError(f"{path} has no Brain {class_name!r} with a step method. {nearest_name(class_name, own)}")
    return brains[class_name]


def _import_file(path: Path) -> ModuleType:
    """Import under a private name, so that a file called `brains.py` does no harm."""
    if not path.is_file():
        raise UsageError(f"There is no file {path}; give the brain as path/to/file.py:Class.")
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
