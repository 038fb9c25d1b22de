"""A memory that lasts as long as the process. The SQLite memory keeps one in front of its file."""

import bisect
import json
import math
import threading
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from botclient.errors import UsageError
from botclient.world.events import Kill
from botclient.world.memory import Hotspot
from botclient.world.state import World
from botclient.world.vector import Vec3

CELL_SIZE = Vec3(128.0, 128.0, 64.0)
"""The size of the boxes by which heat is counted, in game units."""
HALF_LIFE_FIGHTS = 1000
"""Heat halves in this many fights on the same map, so that the speed of a match does not matter."""
SAME_FIGHT_MS = 1000
"""Two witnesses may learn of one death this far apart; nobody dies twice so soon."""
KEPT_FIGHTS = 256
"""How many recent fights are kept of each match."""
KEPT_MATCHES = 16
"""How many matches have their recent fights kept."""
MAX_CELLS = 20_000
"""The most cells of one map; then the colder half is forgotten until the file is read again."""
MAX_VALUE_CHARS = 4 << 20
"""The most JSON that one stored value may take."""
_FAR = 1e7  # game units: beyond any map
_MATCH_NAME_CHARS = 12
_MIB = 1 << 20

CellKey = tuple[int, int, int]
"""A cell's place along x, y and z, counted in cells."""
ValueKey = tuple[str, str, str]
"""A stored value's topic, map and opponent."""

_game_time = attrgetter("game_ms")


class Fight(NamedTuple):
    """One death, as the memory keeps it."""

    map_name: str
    """As `map_key` spells it."""
    match: str
    """The match's id."""
    wall_s: float
    """When it was recorded, in seconds since 1970."""
    game_ms: int
    """When it happened, in game time."""
    position: Vec3
    """Where it happened."""
    weight: float
    """1, or 0 if no other player caused it."""
    killer: str | None
    """The killer's name, or None for the map itself."""
    victim: str
    """The victim's name."""
    victim_slot: int
    """The victim's player id, by which two reports of one death are told to be the same."""
    weapon: str | None
    """As in `Kill`."""
    means: str
    """As in `Kill`."""
    witness: str
    """The name of the bot that recorded it."""


class Cell(NamedTuple):
    """The heat of one box of a map."""

    position: Vec3
    """Where its latest fight was."""
    heat: float
    """The sum of its fights' weights, each faded by its age."""
    as_of: int
    """How many fights the map had seen when `heat` held."""

    def heat_at(self, fights: int) -> float:
        """Return the heat that is left when the map has seen this many fights."""
        return self.heat * math.exp2((self.as_of - fights) / HALF_LIFE_FIGHTS)

    def after(self, fight: Fight, fights: int) -> "Cell":
        """Return this cell with a fight added, which brings the map's count to `fights`."""
        position = fight.position if fight.weight else self.position
        return Cell(position, self.heat_at(fights) + fight.weight, fights)


def cell_of(position: Vec3) -> CellKey:
    """Return the key of the cell that holds a position."""
    return int(position.x // CELL_SIZE.x), int(position.y // CELL_SIZE.y), int(position.z // CELL_SIZE.z)


class HeatMap:
    """Where the fighting has been on one map."""

    def __init__(self, fights: int = 0) -> None:
        self.fights = fights
        """How many the map has seen."""
        self.cells: dict[CellKey, Cell] = {}
        """The cells that have seen any."""
        self._ranked: tuple[Hotspot, ...] | None = None

    def add(self, fight: Fight) -> None:
        """Count a fight."""
        self.fights += 1
        key = cell_of(fight.position)
        self.cells[key] = self.cells.get(key, Cell(fight.position, 0.0, 0)).after(fight, self.fights)
        self._ranked = None
        if len(self.cells) > MAX_CELLS:
            hottest = sorted(self.cells.items(), key=lambda pair: -pair[1].heat_at(self.fights))
            self.cells = dict(hottest[: MAX_CELLS // 2])

    def ranked(self) -> tuple[Hotspot, ...]:
        """Return the cells that have any heat, the hottest first."""
        if self._ranked is None:
            spots = [Hotspot(cell.position, cell.heat_at(self.fights)) for cell in self.cells.values()]
            self._ranked = tuple(sorted((spot for spot in spots if spot.weight), key=lambda spot: -spot.weight))
        return self._ranked


class _Decoded(Mapping[tuple[str, str], Any]):
    """Decodes a value when it is asked for, so that each caller gets a copy and pays only for what it reads."""

    def __init__(self, encoded: dict[tuple[str, str], str]) -> None:
        self._encoded = encoded

    def __getitem__(self, key: tuple[str, str]) -> Any:
        return json.loads(self._encoded[key])

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return iter(self._encoded)

    def __len__(self) -> int:
        return len(self._encoded)

    def __repr__(self) -> str:
        return repr(dict(self))


class PlainMemory:
    """A `Memory` with no file. Any thread may use it."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        """Guards all that it holds."""
        self.heat_maps: dict[str, HeatMap] = {}
        """The heat of each map, by `map_key`."""
        self._recent: dict[tuple[str, str], list[Fight]] = {}  # by map and match
        self._values: dict[str, dict[tuple[str, str], str]] = {}
        self._unnamed_match = uuid.uuid4().hex[:_MATCH_NAME_CHARS]

    def record_fight(self, world: World, kill: Kill) -> None:
        """Remember where we killed or died."""
        if fight := self.describe(world, kill):
            self.add_fight(fight)

    def recent_hotspots(self, world: World, count: int = 3, within_ms: int = 45_000) -> Sequence[Hotspot]:
        """Return the newest fights of this match."""
        spots: list[Hotspot] = []
        key = map_key(world.map_name), self.match_of(world)
        with self.lock:
            for fight in reversed(self._recent.get(key, ())):
                if len(spots) >= count or fight.game_ms < world.time_ms - within_ms:
                    break
                if fight.weight and fight.game_ms <= world.time_ms + SAME_FIGHT_MS:
                    spots.append(Hotspot(fight.position, fight.weight))
        return spots

    def heat(self, map_name: str) -> Sequence[Hotspot]:
        """Return where the fighting has been in all matches, the hottest first."""
        with self.lock:
            heat_map = self.heat_maps.get(map_key(map_name))
            return heat_map.ranked() if heat_map else ()

    def recall(self, topic: str) -> Mapping[tuple[str, str], Any]:
        """Return all that is stored under a topic, by (map, opponent)."""
        with self.lock:
            return _Decoded(dict(self._values.get(storable(topic), {})))

    def store(self, topic: str, map_name: str, opponent: str, value: Any) -> None:
        """Keep a value that JSON can hold, in place of the one before."""
        self.put_value(*encode_value(topic, map_name, opponent, value))

    def flush(self) -> None:
        """Do nothing, as there is no disk."""

    def match_of(self, world: World) -> str:
        """Return the match's id, or this memory's own stand-in if the game gives none."""
        return storable(world.match_id) or self._unnamed_match

    def describe(self, world: World, kill: Kill) -> Fight | None:
        """Return the row for a kill, or None if we do not know where it was."""
        position = kill.position
        if position is None and kill.victim == world.me.id:
            position = world.me.position
        if position is None or not all(abs(part) < _FAR for part in position):
            return None
        return Fight(
            map_name=map_key(world.map_name),
            match=self.match_of(world),
            wall_s=time.time(),
            game_ms=int(kill.time_ms),
            position=Vec3(*map(float, position)),
            weight=0.0 if kill.is_suicide else 1.0,
            killer=None if kill.killer is None else storable(world.name_of(kill.killer)),
            victim=storable(world.name_of(kill.victim)),
            victim_slot=int(kill.victim),
            weapon=kill.weapon and storable(kill.weapon),
            means=storable(kill.means),
            witness=storable(world.me.name),
        )

    def add_fight(self, fight: Fight) -> bool:
        """Add a fight to its match and to the heat, and tell whether it was news."""
        with self.lock:
            is_news = self.add_recent(fight)
            if is_news:
                self.heat_maps.setdefault(fight.map_name, HeatMap()).add(fight)
            return is_news

    def add_recent(self, fight: Fight) -> bool:
        """Add a fight to its match alone, and tell whether it was news."""
        with self.lock:
            key = fight.map_name, fight.match
            fights = self._recent.pop(key, [])
            self._recent[key] = fights  # now last, so that the match that has been quiet for longest is first
            if len(self._recent) > KEPT_MATCHES:
                del self._recent[next(iter(self._recent))]
            first = bisect.bisect_right(fights, fight.game_ms - SAME_FIGHT_MS, key=_game_time)
            last = bisect.bisect_left(fights, fight.game_ms + SAME_FIGHT_MS, key=_game_time)
            if any(other.victim_slot == fight.victim_slot for other in fights[first:last]):
                return False
            bisect.insort(fights, fight, key=_game_time)
            del fights[:-KEPT_FIGHTS]
            return True

    def put_value(self, key: ValueKey, encoded: str) -> None:
        """Keep a value that `encode_value` has prepared."""
        topic, map_name, opponent = key
        with self.lock:
            self._values.setdefault(topic, {})[map_name, opponent] = encoded


def storable(text: str) -> str:
    """Replace what UTF-8 cannot hold."""
    return text.encode(errors="replace").decode()


def map_key(map_name: str) -> str:
    """Return the one spelling of a map's name, which servers write in any case."""
    return storable(map_name).lower()


def encode_value(topic: str, map_name: str, opponent: str, value: Any) -> tuple[ValueKey, str]:
    """Return a value's key and its JSON. Raises UsageError if it is no JSON, or too large."""
    try:
        encoded = json.dumps(value, allow_nan=False, separators=(",", ":"))
    except (TypeError, ValueError, RecursionError) as error:
        raise UsageError(f"The value for {topic!r} cannot be stored ({error}); store only what JSON holds.") from None
    if len(encoded) > MAX_VALUE_CHARS:
        raise UsageError(f"The value for {topic!r} is over the limit of {MAX_VALUE_CHARS // _MIB} MiB; store less.")
    return (storable(topic), storable(map_name), storable(opponent)), encoded
