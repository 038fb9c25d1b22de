"""`--watch`, for the commands that have it."""

from __future__ import annotations

import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from botclient.cli import output

if TYPE_CHECKING:
    from botclient.bot.bot import Bot
    from botclient.viewer.live import LiveSource
    from botclient.viewer.playback import Playback

_LONG_SLEEP_S = 3600

Watch = Annotated[bool, typer.Option("--watch", help="Serve a page on loopback that shows the game.")]
WatchPort = Annotated[
    int | None,
    typer.Option(metavar="PORT", min=0, max=65535, help="--watch on this port. Default: 27980, or any free one."),
]


def wants_viewer(watch: bool, port: int | None) -> bool:
    return watch or port is not None


@contextmanager
def serving(source: LiveSource | Playback, port: int | None) -> Iterator[None]:
    from botclient.viewer.server import Viewer

    with Viewer(source, port) as viewer:
        output.note(f"Watch at {viewer.url}")
        yield


@contextmanager
def watching(bots: Sequence[Bot], wanted: bool, port: int | None) -> Iterator[None]:
    if not wanted:
        yield
        return
    from botclient.viewer.live import LocalSource

    with serving(LocalSource(bots), port):
        yield


def wait_for_interrupt() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(output.TERMINATED))
    with suppress(KeyboardInterrupt):
        output.note("Press Ctrl-C to stop.")
        while True:
            time.sleep(_LONG_SLEEP_S)
