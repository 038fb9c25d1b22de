"""Quake III updates into worlds, through the observer that live play uses."""

from collections.abc import Callable, Iterable, Iterator

from botclient.games.quake3.numbering import ET_EVENTS, EV_OBITUARY
from botclient.games.quake3.observer import MapChoice, Observer, map_of
from botclient.games.quake3.pilot import Pilot
from botclient.maps.level import Level
from botclient.replay.summary import Summary
from botclient.world.state import World
from protocol.quake3.fields import ENTITY
from protocol.quake3.server_message import SNAPSHOT_RESTART_TOGGLE, Gamestate, Snapshot
from protocol.quake3.stream import Update

_LONGEST_GAP_MS = 60_000  # a longer jump of the clock is not time played
_TYPE_COLUMN = ENTITY["eType"]


def worlds(
    updates: Iterable[Update], find_level: Callable[[MapChoice], Level | None], omniscient: bool
) -> Iterator[World]:
    """Yield the one world at each step that falls due, and once more if events follow the last."""
    observer = Observer(omniscient)
    world, pilot = observer.world, Pilot(observer.world)
    for update in updates:
        if isinstance(update, Gamestate):
            observer.start_map(update, find_level(map_of(update)))
        elif observer.apply(update) and (scene := observer.scene):
            # With no moves on their way, this only sets the latency of a link with no lag.
            pilot.predict(scene.myself.state, observer.server_info, scene.dialect.is_unlagged, 1.0)
            yield world
            world.events = []
    if world.events:
        yield world


def summarise(updates: Iterable[Update], summary: Summary) -> None:
    """The observer is shown only the snapshots that hold a death or a restart, which is several times quicker."""
    observer = Observer()
    previous: Snapshot | None = None
    for update in updates:
        if isinstance(update, Gamestate):
            summary.maps.append(map_of(update).name)
            observer.start_map(update, None)
            previous = None
        elif not isinstance(update, Snapshot):
            observer.apply(update)
            summary.take_events(observer.world)
        else:
            summary.snapshots += 1
            if not update.active:
                continue
            if previous and 0 < update.time_ms - previous.time_ms <= _LONGEST_GAP_MS:
                summary.duration_ms += update.time_ms - previous.time_ms
            restarted = not previous or (update.flags ^ previous.flags) & SNAPSHOT_RESTART_TOGGLE
            if restarted or ET_EVENTS + EV_OBITUARY in update.entities[:, _TYPE_COLUMN].tolist():
                observer.apply(update)
                summary.take_events(observer.world)
            previous = update
