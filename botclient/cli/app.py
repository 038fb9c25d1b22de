"""The table of commands, and the one place where errors become a line and an exit status."""

import io
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from botclient.cli import (
    connect,
    control,
    dataset,
    fill,
    hosting,
    listing,
    machine,
    match,
    memory,
    options,
    replay,
    report,
    status,
    train,
)
from botclient.cli.map import show_map
from botclient.cli.output import announce_compiling, show_error
from botclient.cli.tournament import tournament
from botclient.errors import BotclientError, UsageError
from botclient.logs import configure_logging
from botclient.process_tuning import tune_process

# Exit statuses.
_FAILED = 1
_MISUSED = 2
_INTERRUPTED = 130

app = typer.Typer(
    help="Bots that join real game servers as ordinary players. Start with: botclient setup, then botclient match.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(match.match)
app.command()(connect.connect)
app.command()(fill.fill)
app.command()(replay.replay)
app.command("map")(show_map)
app.command()(memory.memory)
app.command()(tournament)
app.command()(train.train)
app.command()(dataset.dataset)
app.command()(report.report)
app.command()(status.status)
app.command()(control.control)
app.command("list")(listing.list_things)
app.command()(machine.setup)
app.command()(machine.doctor)
app.command(hidden=True)(hosting.host)
app.command(hidden=True)(hosting.guest)
app.command(hidden=True)(hosting.serve)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"botclient {version('botclient')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Log more, to stderr.")] = False,
    log_json: options.LogJson = False,
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    configure_logging(verbose, log_json)
    announce_compiling()
    tune_process()


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # players' names need not fit the terminal's encoding
    try:
        sys.exit(app(prog_name="botclient", standalone_mode=False, args=sys.argv[1:] or ["--help"]))
    except BotclientError as error:
        show_error(error)
        sys.exit(_MISUSED if isinstance(error, UsageError) else _FAILED)
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(_INTERRUPTED)
    except Exception as error:
        if not hasattr(error, "format_message"):  # typer's own errors have no public base class
            raise
        show_error(UsageError(f"{error.format_message()} See --help."))
        sys.exit(_MISUSED)
