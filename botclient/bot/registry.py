"""Finding brains: by a name in the `botclient.brains` entry-point group, or as `path/to/file.py:Class`."""

import inspect
from collections.abc import Mapping
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from botclient.bot.characters import find_character
from botclient.bot.user_code import is_concrete, load_class, names_a_file
from botclient.errors import BotclientError, BrainError, UsageError
from botclient.shadowing import check_not_shadowed
from botclient.world.brain import Brain
from botclient.world.memory import Memory
from characteristics import Character
from characteristics.toml_files import nearest_name

DEFAULT_BRAIN = "adaptive"
_SEEDS_PER_RUN = 1000


def bot_seed(run_seed: int, index: int) -> int:
    """Return the seed of a run's bot, counted from 0, so that a replay with the same `--seed` can repeat the first."""
    return run_seed * _SEEDS_PER_RUN + index


def registered_brains() -> dict[str, EntryPoint]:
    entries = sorted(entry_points(group="botclient.brains"), key=lambda entry: entry.name)
    return {entry.name.lower(): entry for entry in entries}


def find_brain(name: str) -> type[Brain]:
    if names_a_file(name):
        return load_class(name, Brain)  # type: ignore[type-abstract]
    known = registered_brains()
    if name.lower() not in known:
        raise UsageError(f"There is no brain {name!r}. {nearest_name(name, list(known))}")
    check_not_shadowed("brains")
    try:
        found = known[name.lower()].load()
    except Exception as error:
        raise BrainError(f"The brain {name!r} failed to load: {error!r}") from error
    if not is_concrete(found, Brain):
        raise UsageError(f"The plugin behind {name!r} does not name a Brain with a step method; reinstall or fix it.")
    return found  # type: ignore[no-any-return]


def make_brain(
    name: str,
    character: str | Character,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    memory: Memory | None = None,
    data: Path | None = None,
) -> Brain:
    """Find a brain and a character by name, and set the brain up. Raises UsageError or BrainError."""
    brain_class = find_brain(name)
    traits = character if isinstance(character, Character) else find_character(character, data)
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
