"""A server's bytes as updates: a whole handshake, a whole batch, or one message. Live play and replay share it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from protocol.gamebots import exports, messages
from protocol.gamebots.errors import LimitExceeded
from protocol.gamebots.line import Line, LineCutter, parse_line
from protocol.gamebots.records import MESSAGES, Record

MAX_HANDSHAKE_LINES = 200_000
"""A longer handshake ends the session."""
MAX_BATCH_LINES = 4096
"""A longer batch ends the session."""
MAX_GROUP_BYTES = 1 << 25
"""A larger handshake or batch ends the session."""

Message = Record | Line

_UT3_PICKUP_ENDINGS = (".weaponpickup", ".ammopickup", ".healthpickup", ".armorpickup")


class Dialect(StrEnum):
    """Which game's GameBots a server runs."""

    UT2004 = "UT2004"
    """Unreal Tournament 2004."""
    UT3 = "UT3"
    """Unreal Tournament 3."""


@dataclass(slots=True)
class Handshake:
    """What the server tells of a map: all between SHS and EHS. Its ini can switch each list off."""

    info: exports.GameInfo = field(default_factory=exports.GameInfo)
    """The map and the match."""
    dialect: Dialect = Dialect.UT2004
    """As far as the lines show it."""
    nav_points: dict[str, exports.NavPoint] = field(default_factory=dict)
    """By id."""
    edges: list[tuple[str, exports.Edge]] = field(default_factory=list)
    """Each with the id of its start."""
    others: list[Message] = field(default_factory=list)
    """All other lines, in order."""

    @classmethod
    def of(cls, lines: list[Message]) -> "Handshake":
        """No server names its dialect. UT3's shows in its pickups' types, and in nav points that have a velocity."""
        handshake, start = cls(), ""
        for line in lines:
            if isinstance(line, exports.GameInfo):
                handshake.info = line
            elif isinstance(line, exports.NavPoint):
                start = line.id
                handshake.nav_points[start] = line
                if "velocity" in line.extra:
                    handshake.dialect = Dialect.UT3
            elif isinstance(line, exports.Edge):
                handshake.edges.append((start, line))
            elif isinstance(line, Line) and line.name == "NAV":
                start = ""  # it is unreadable, and its edges must not go to the one before
            else:
                handshake.others.append(line)
                if isinstance(line, exports.ItemClass) and line.pickup_type.lower().endswith(_UT3_PICKUP_ENDINGS):
                    handshake.dialect = Dialect.UT3
        return handshake


@dataclass(slots=True)
class Batch:
    """What a bot senses at one moment: all between BEG and END."""

    time_s: float
    """The game time."""
    messages: list[Message]
    """In order. Objects of different types may share an id."""


Update = Handshake | Batch | Message


class Stream:
    """Gathers a server's lines into updates."""

    def __init__(self) -> None:
        self.cutter = LineCutter()
        """It holds the line that is not yet whole."""
        self._group: list[Message] | None = None
        self._group_bytes = 0
        self._is_batch = False

    def feed(self, data: bytes) -> Iterator[Update]:
        """Yield the updates that these bytes complete. Raises LimitExceeded, after yielding all that came before."""
        for line in self.cutter.feed(data):
            update = self.take(line)
            if update is not None:
                yield update

    def take(self, data: bytes) -> Update | None:
        """Take one whole line."""
        line = parse_line(data)
        name, message = line.name.upper(), MESSAGES.decode(line)
        if name in ("SHS", "BEG"):
            self._group, self._group_bytes = [], 0
            self._is_batch = name == "BEG"
            return None
        group = self._group
        if group is None or name == "FIN" or name.startswith("HELLO_"):
            self._group = None
            return message if data else None
        if name == ("END" if self._is_batch else "EHS"):
            self._group = None
            return self._close(group, message)
        group.append(message)
        self._group_bytes += len(data)
        limit = MAX_BATCH_LINES if self._is_batch else MAX_HANDSHAKE_LINES
        if len(group) > limit or self._group_bytes > MAX_GROUP_BYTES:
            self._group = None
            raise LimitExceeded(f"sent a {'batch' if self._is_batch else 'handshake'} that does not end")
        return None

    def _close(self, group: list[Message], last: Message) -> Update | None:
        """A batch whose END has no readable time is dropped."""
        if not self._is_batch:
            return Handshake.of(group)
        return Batch(last.time, group) if isinstance(last, messages.End) else None
