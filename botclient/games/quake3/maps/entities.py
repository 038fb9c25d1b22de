"""A map's entity list, as the game spawns it for one game type."""

import itertools
import re
from collections.abc import Iterator, Sequence

from botclient.games.quake3.maps.bsp import MAX_COORDINATE
from botclient.world.vector import Vec3

MAX_ENTITIES = 4096
MAX_TARGETS = 64
_TOKEN = re.compile(r'"([^"]*)"|([{}])')
_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_GAME_TYPE_WORDS = (
    *("ffa", "tournament", "single", "team", "ctf", "oneflag", "obelisk"),
    *("harvester", "elimination", "ctf", "lms", "dd", "dom", "pos"),
)
KNOWN_GAME_TYPES = len(_GAME_TYPE_WORDS)
_SINGLE_PLAYER = 2
_FIRST_TEAM_GAME = 3
_WITHOUT_TEAMS = (10, 13)  # last man standing, and OAX's possession
_VERTICAL_YAWS = {-1.0: Vec3(0.0, 0.0, 1.0), -2.0: Vec3(0.0, 0.0, -1.0)}


class Entity(dict[str, str]):
    """The keys of one entity. As in the game, a value that is no number counts as zero."""

    targets: Sequence["Entity"] = ()
    """The entities that its `target` key names."""

    @property
    def classname(self) -> str:
        """Its class, in lower case."""
        return self.get("classname", "").lower()

    @property
    def origin(self) -> Vec3:
        """Where it is, in units."""
        return self.vector("origin")

    @property
    def model(self) -> int:
        """The number of its inline model, or 0."""
        match = re.fullmatch(r"\*([0-9]{1,5})", self.get("model", ""))
        return int(match[1]) if match else 0

    @property
    def angles(self) -> Vec3:
        """The engine's pitch (positive downward), yaw and roll, in degrees."""
        return self.vector("angles") if "angles" in self else Vec3(0.0, self.number("angle"), 0.0)

    @property
    def direction(self) -> Vec3:
        """Where it faces or moves. The yaws -1 and -2 stand for up and down."""
        pitch, yaw, _ = self.angles
        if pitch == 0 and yaw in _VERTICAL_YAWS:
            return _VERTICAL_YAWS[yaw]
        return Vec3.from_angles(yaw, -pitch)

    def number(self, key: str, default: float = 0.0) -> float:
        """Return a key's number, or the default if the key is missing."""
        return _number(self[key]) if key in self else default

    def vector(self, key: str) -> Vec3:
        """Return a key's three numbers. Missing ones are zero."""
        x, y, z, *_ = *self.get(key, "").split(), "0", "0", "0"
        return Vec3(_number(x), _number(y), _number(z))

    def flag(self, bit: int) -> bool:
        """Tell whether a bit of its spawn flags is set."""
        return bool(int(self.number("spawnflags")) & bit)


def read_all_entities(text: str) -> list[Entity]:
    """Return the entities of every game type, at most MAX_ENTITIES, without their `targets`."""
    return list(itertools.islice(_parse(text), MAX_ENTITIES))


def read_entities(text: str, game_type: int) -> list[Entity]:
    """Return the entities that exist in this game type, at most MAX_ENTITIES."""
    entities = [entity for entity in read_all_entities(text) if _spawns(entity, game_type)]
    by_name: dict[str, list[Entity]] = {}
    for entity in entities:
        by_name.setdefault(entity.get("targetname", "").lower(), []).append(entity)
    for entity in entities:
        entity.targets = by_name.get(entity["target"].lower(), ()) if entity.get("target") else ()
    return entities


def targets_of(source: Entity) -> list[Entity]:
    """Return what `source` sets off, through any relays and delays, up to MAX_TARGETS."""
    found: list[Entity] = []
    pending, seen = [source], {""}
    while pending and len(found) < MAX_TARGETS:
        cause = pending.pop()
        name = cause.get("target", "").lower()
        if name not in seen:
            seen.add(name)
            named = cause.targets[: MAX_TARGETS - len(found)]
            found += named
            pending += [entity for entity in named if entity.classname in ("target_relay", "target_delay")]
    return found


def _number(text: str) -> float:
    match = _NUMBER.match(text)
    return max(-MAX_COORDINATE, min(MAX_COORDINATE, float(match[0]))) if match else 0.0


def _parse(text: str) -> Iterator[Entity]:
    words: list[str] = []
    for word, brace in _TOKEN.findall(text):
        if brace == "}":
            yield Entity(zip(map(str.lower, words[::2]), words[1::2], strict=False))
        if brace:
            words = []
        else:
            words.append(word)


def _spawns(entity: Entity, game_type: int) -> bool:
    in_teams = game_type >= _FIRST_TEAM_GAME and game_type not in _WITHOUT_TEAMS
    if entity.number("notteam" if in_teams else "notfree") or entity.number("notq3a"):
        return False
    if game_type == _SINGLE_PLAYER and entity.number("notsingle"):
        return False
    if not 0 <= game_type < KNOWN_GAME_TYPES:
        return True
    word = _GAME_TYPE_WORDS[game_type]
    return word in entity.get("gametype", word) and word not in entity.get("!gametype", "")
