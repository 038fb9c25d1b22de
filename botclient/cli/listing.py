"""`botclient list`"""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from botclient.cli import options, output
from botclient.errors import BotclientError, GameDataError, UsageError

Rows = list[dict[str, object]]


def list_things(
    what: Annotated[str | None, typer.Argument(metavar="[brains|characters|maps|natives]")] = None,
    name: Annotated[str | None, typer.Argument(help="Show one brain's settings and rules, or a character.")] = None,
    settings: options.Settings = None,
    data: options.Data = None,
    as_json: options.AsJson = False,
) -> None:
    """List the brains, characters, maps or built-in bots at hand."""
    kind = (what or "").lower()
    if kind and kind not in _LISTS:
        raise UsageError(f"There is no list {what!r}. Choose from: {', '.join(_LISTS)}.")
    if not name:
        _show_lists(kind, data, as_json)
    elif kind == "characters":
        _describe_character(name, data, as_json)
    elif kind in ("brains", ""):
        _describe_brain(name, options.parse_pairs(settings), as_json)
    else:
        raise UsageError("Only `list brains` and `list characters` take a name.")


def _show_lists(kind: str, data: Path | None, as_json: bool) -> None:
    """With no kind, show all the lists that can be had."""
    keys = [kind] if kind else list(_LISTS)
    lists = {}
    for key in keys:
        try:
            lists[key] = _LISTS[key](data)
        except GameDataError as error:
            if kind or data:
                raise
            output.note(f"No {key}: {error}")
    if as_json:
        output.print_json(lists)
        return
    for key, rows in lists.items():
        cells = [[_cell(value) for value in row.values()] for row in rows]
        columns = [column.capitalize() for column in rows[0]] if rows else []
        output.console().print(output.table(columns, cells, key.capitalize()))


def _cell(value: object) -> object:
    return ", ".join(value) if isinstance(value, tuple) else value


def _brains(data: Path | None) -> Rows:
    from botclient.bot.registry import find_brain, registered_brains

    def summary(name: str) -> str:
        try:
            return (find_brain(name).__doc__ or "").strip().partition("\n")[0]
        except BotclientError as error:  # one broken plugin must not hide the rest
            return str(error)

    return [{"name": name, "description": summary(name)} for name in registered_brains()]


def _characters(data: Path | None) -> Rows:
    from botclient.games.registry import default_game
    from characteristics import load_character, shipped_characters

    described = [(name, load_character(name).description) for name in shipped_characters()]
    described.append(("level", "A ladder from a beginner's opponent to the champion; add :1 to :10."))
    try:
        bots = default_game().library(data).bot_files()
    except GameDataError as error:
        if data:
            raise
        output.note(f"The game's own bots are left out: {error}")
    else:
        described += [(name, f"The game's bot of {file}; add :1 to :5 for a skill.") for name, file in bots.items()]
    return [{"name": name, "description": description} for name, description in described]


def _maps(data: Path | None) -> Rows:
    from botclient.games.registry import default_game

    return [dict(info._asdict()) for info in default_game().library(data).maps()]


def _natives(data: Path | None) -> Rows:
    from botclient.games.registry import default_game

    return [{"name": name} for name in default_game().library(data).built_in_bots()]


_LISTS: dict[str, Callable[[Path | None], Rows]] = {
    "brains": _brains,
    "characters": _characters,
    "maps": _maps,
    "natives": _natives,
}


def _describe_brain(name: str, settings: dict[str, str], as_json: bool) -> None:
    from botclient.bot.registry import find_brain, make_brain
    from botclient.policy.brain import PolicyBrain
    from characteristics.loader import DEFAULT_CHARACTER

    brain_class = find_brain(name)
    if issubclass(brain_class, PolicyBrain) and not settings:  # it cannot be set up without its model
        values, description = brain_class.Settings().model_dump(mode="json"), inspect.getdoc(brain_class)
    else:
        brain = make_brain(name, DEFAULT_CHARACTER, settings=settings)
        values, description = brain.settings.model_dump(mode="json"), brain.describe()
        brain.finish()
    if as_json:
        output.print_json({"name": name, "settings": values, "description": description})
        return
    output.console().print(output.table(["Setting", "Value"], _flatten(values)))
    print(description)


def _describe_character(name: str, data: Path | None, as_json: bool) -> None:
    from botclient.bot.characters import find_character

    traits = find_character(name, data).model_dump(mode="json", exclude_none=True)
    if as_json:
        output.print_json(traits)
    else:
        output.console().print(output.table(["Trait", "Value"], _flatten(traits)))


def _flatten(values: dict[str, object], prefix: str = "") -> list[tuple[str, str]]:
    rows = []
    for key, value in values.items():
        if isinstance(value, dict):
            rows += _flatten(value, f"{prefix}{key}.")
        else:
            rows.append((prefix + key, str(value)))
    return rows
