"""Write docs/commands.md from the commands' own help: python docs/write_commands.py"""

import inspect
from pathlib import Path
from typing import Any

import typer

from botclient.cli.app import app

PAGE = Path(__file__).with_name("commands.md")


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def _section(title: str, command: Any) -> str:
    rows = []
    for each in command.params:
        if getattr(each, "hidden", False):
            continue
        names = ", ".join([*each.opts, *each.secondary_opts]) if each.opts[0].startswith("-") else each.name.upper()
        usage = _cell(f"{names} {each.metavar or ''}" if each.opts[0].startswith("-") else each.metavar or names)
        default = "" if each.default in (None, "") or isinstance(each.default, bool) else f"`{each.default}`"
        rows.append(f"| `{usage}` | {default} | {_cell(each.help or '')} |\n")
    table = "| Option | Default | Meaning |\n|---|---|---|\n" + "".join(rows)
    return f"## {title}\n\n{inspect.cleandoc(command.help)}\n\n{table}"


def page() -> str:
    root: Any = typer.main.get_command(app)
    commands = {f"botclient {name}": each for name, each in root.commands.items() if not each.hidden}
    sections = [_section(title, command) for title, command in {"botclient": root, **commands}.items()]
    return "\n".join(
        ["# Commands\n\n`python docs/write_commands.py` writes this page from the commands' help.\n", *sections]
    )


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
