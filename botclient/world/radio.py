"""A direct line between team-mates that play in one process."""

import threading
import weakref
from typing import Any

from botclient.world.state import World
from botclient.world.things import Team


class _Channel(dict[int, Any]):
    """A dictionary that can be referred to weakly, as a plain one cannot."""


class RadioNetwork:
    """Lets the brains that it is handed to share what they know, with one channel for each team of each match.

    Team-mates that are not on the same network have only the game's team chat. Any thread may use it.
    """

    def __init__(self) -> None:
        self._channels: weakref.WeakValueDictionary[tuple[str, Team], _Channel] = weakref.WeakValueDictionary()
        self._lock = threading.Lock()

    def channel(self, world: World) -> dict[int, Any]:
        """Return our team's channel, in which each bot keeps its latest message under its own player id.

        Keep a reference to it between steps: a channel that no brain refers to is forgotten.
        """
        key = world.match_id, world.me.team
        with self._lock:
            return self._channels.setdefault(key, _Channel())
