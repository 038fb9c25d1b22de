"""GameBots lines into worlds, through the observer that live play uses."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from botclient.errors import UsageError
from botclient.games.recordings.files import Damage
from botclient.games.recordings.summary import Summary
from botclient.games.unreal.observer import Observer
from botclient.games.unreal.replay.lines import RecordedLine
from botclient.world.state import World
from protocol.gamebots.errors import LimitExceeded
from protocol.gamebots.stream import Batch, Handshake, Stream, Update


def updates_of(lines: Iterable[RecordedLine], damage: Damage, path: Path) -> Iterator[Update]:
    stream = Stream()
    has_handshake = has_batch = False
    for offset, is_from_server, data in lines:
        try:
            update = stream.take(data) if is_from_server else None
        except LimitExceeded as error:
            damage.note(f"the server {error}", offset)
            continue
        has_handshake |= isinstance(update, Handshake)
        if isinstance(update, Batch) and not has_batch:
            has_batch = True
            if not has_handshake:
                damage.note("it starts after the handshake, so the nav graph and unseen items are missing")
        if update is not None:
            yield update
    if not has_batch:
        cause = "; ".join(damage.lines()) or "it holds no batch from the server; record a bot that is playing"
        raise UsageError(f"{path} cannot be replayed: {cause}.")


def worlds(updates: Iterable[Update], with_navigation: bool, omniscient: bool) -> Iterator[World]:
    """Yield the one world at each step that falls due, and once more if events follow the last."""
    observer = Observer(with_navigation, omniscient)
    for update in updates:
        if observer.apply(update):
            yield observer.world
            observer.world.events = []
    if observer.world.events:
        yield observer.world


def summarise(updates: Iterable[Update], summary: Summary) -> None:
    observer = Observer(with_navigation=False, omniscient=True)
    world = observer.world
    for update in updates:
        before_ms = world.time_ms
        observer.apply(update)
        summary.snapshots += isinstance(update, Batch)
        summary.take_time(world, before_ms)
        map_has_no_round = len(summary.rounds) < len(summary.maps)
        if map_has_no_round or world.playing:
            summary.take_events(world)
        world.events = []
