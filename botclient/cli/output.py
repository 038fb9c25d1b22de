"""The terminal: results on stdout, all else on stderr, and other people's text never as markup."""

from __future__ import annotations

import json
import logging
import sys
import time
import traceback
from collections.abc import Callable, Coroutine, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from botclient.errors import BotclientError, BrainError
from botclient.logs import is_json, log
from botclient.text import printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

Result = TypeVar("Result")

TERMINATED = 143
"""The exit status after SIGTERM, as a shell would give it."""

_PIPED_WIDTH = 160  # columns
_SILENT_WAIT_S, _LINES_APART_S = 2.0, 30.0
_OUR_CODE = str(Path(__file__).parents[1])


@cache
def console(stderr: bool = False) -> Console:
    from rich.console import Console

    width = None if sys.stdout.isatty() else _PIPED_WIDTH
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def note(line: str, event: str | None = None, /, **details: object) -> None:
    """Tell the user something. A JSON log gets the event with its details, or else the line."""
    if is_json():
        log.info(event or line, **details)
    else:
        print(printable(line), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def show_error(error: BotclientError) -> None:
    """One line; but the author of a brain needs the traceback of their own code above it."""
    if is_json():
        log.error(str(error), exc_info=error.__cause__ if isinstance(error, BrainError) else None)
        return
    if isinstance(error, BrainError) and error.__cause__:
        report = traceback.TracebackException.from_exception(error.__cause__)
        report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith((_OUR_CODE, "<frozen"))]
        sys.stderr.write("".join(report.format()))
    note(f"error: {error}")


def table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> Table:
    """Columns of numbers are aligned right."""
    from rich import box
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    heading = Text(printable(title), "bold") if title else None
    made = Table(title=heading, title_justify="left", box=box.SIMPLE_HEAD)
    for index, name in enumerate(columns):
        holds_numbers = bool(rows) and isinstance(rows[0][index], int | float)
        made.add_column(name, justify="right" if holds_numbers else "left")
    for row in rows:
        texts = ["" if cell is None else str(cell) for cell in row]
        made.add_row(*(Text(printable(text)) for text in texts))
    return made


@contextmanager
def loading_progress() -> Iterator[Callable[[str, float], None]]:
    """Yield a callback that shows a bar while a stage is under way. Any thread may call it.

    With no terminal, a stage that lasts gets a line, and another now and then.
    """
    from rich.progress import Progress

    bar = Progress(console=console(stderr=True), transient=True, disable=is_json() or not sys.stderr.isatty())
    task = bar.add_task("")
    lines = _ProgressLines()

    def report(stage: str, done: float) -> None:
        bar.update(task, description=stage, completed=100 * done)
        if bar.disable:
            lines.report(stage, done)
        elif done < 1:
            bar.start()
        else:
            bar.stop()

    try:
        yield report
    finally:
        if not bar.disable:
            bar.stop()


class _ProgressLines:
    def __init__(self) -> None:
        self._due_s: float | None = None

    def report(self, stage: str, done: float) -> None:
        now_s = time.monotonic()
        if done >= 1:
            self._due_s = None
        elif self._due_s is None:
            self._due_s = now_s + _SILENT_WAIT_S
        elif now_s >= self._due_s:
            self._due_s = now_s + _LINES_APART_S
            note(f"{stage}: {done:.0%}", "waiting", stage=stage, done=round(done, 2))


def announce_compiling() -> None:
    """Say so, once, if a kernel must be compiled."""

    class Announcer(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            kernels.setLevel(logging.WARNING)
            note("Compiling for this machine, which is done once and takes up to a minute or two", "compiling")

    kernels = logging.getLogger("protocol.kernels")
    kernels.handlers, kernels.propagate = [Announcer()], False
    kernels.setLevel(logging.INFO)


def run(coroutine: Coroutine[Any, Any, Result]) -> Result:
    """Run to the end. SIGTERM cancels as Ctrl-C does, so that bots leave and servers stop."""
    import asyncio
    import signal

    async def guarded() -> Result:
        if task := asyncio.current_task():
            with suppress(NotImplementedError, RuntimeError):
                asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        return await coroutine

    try:
        return asyncio.run(guarded())
    except asyncio.CancelledError:
        raise SystemExit(TERMINATED) from None
