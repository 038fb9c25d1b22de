"""Add the commands' own help to the command reference."""

import inspect
from typing import Any

import typer
from sphinx.application import Sphinx

from botclient.cli.app import app

PAGE = "reference/commands"


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def _usage(parameter: Any) -> str:
    if not parameter.opts[0].startswith("-"):
        return parameter.metavar or parameter.name.upper()
    names = ", ".join([*parameter.opts, *parameter.secondary_opts])
    return f"{names} {parameter.metavar or ''}"


def _default(parameter: Any) -> str:
    if parameter.default in (None, "") or isinstance(parameter.default, bool):
        return ""
    return f"`{parameter.default}`"


def _section(title: str, command: Any) -> str:
    lines = [f"## {title}", "", inspect.cleandoc(command.help), "", "| Option | Default | Meaning |", "|---|---|---|"]
    for parameter in command.params:
        if not getattr(parameter, "hidden", False):
            lines.append(f"| `{_cell(_usage(parameter))}` | {_default(parameter)} | {_cell(parameter.help or '')} |")
    return "\n".join(lines)


def _add_commands(sphinx: Sphinx, page: str, source: list[str]) -> None:
    if page != PAGE:
        return
    root: Any = typer.main.get_command(app)
    sections = [_section(f"botclient {name}", each) for name, each in root.commands.items() if not each.hidden]
    source[0] = "\n\n".join([source[0], _section("botclient", root), *sections])


def setup(sphinx: Sphinx) -> None:
    sphinx.connect("source-read", _add_commands)
