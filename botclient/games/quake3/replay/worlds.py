"""Quake III updates into worlds, through the observer that live play uses."""

from collections.abc import Callable, Iterable, Iterator

from botclient.games.quake3.maps.level import Level
from botclient.games.quake3.observer import Observer
from botclient.games.quake3.replay.moves import HeardMoves
from botclient.games.quake3.user_commands import CommandWriter
from botclient.world.state import World
from protocol.quake3.server_message import Gamestate
from protocol.quake3.stream import Update

_REAL_TIME = 1.0  # game seconds in a wall second


def worlds(
    updates: Iterable[Update],
    find_level: Callable[[Gamestate], Level | None],
    omniscient: bool,
    ruleset: str | None,
    moves: HeardMoves | None = None,
) -> Iterator[World]:
    """Yield the one world at each step that falls due, and once more if events follow the last."""
    observer = Observer(omniscient, ruleset, becomes_followed=True)
    world = observer.world
    commands = CommandWriter(world, observer.clock)
    for update in updates:
        if isinstance(update, Gamestate):
            observer.start_map(update, find_level(update))
        elif observer.apply(update) and observer.scene:
            scene = observer.scene
            # With no moves on their way, this only sets the latency of a link with no lag.
            commands.predict(scene.myself.state, observer.server_info, observer.rules.ruleset.is_unlagged, _REAL_TIME)
            if moves:
                moves.take(scene.myself.state, world.me)
            yield world
            world.events = []
    if world.events:
        yield world
