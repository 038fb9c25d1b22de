"""Which of a map's entities are the objectives of each mode."""

from collections.abc import Sequence
from typing import NamedTuple

from botclient.games.quake3.maps.entities import Entity
from botclient.text import plain
from botclient.world.mode import Mode
from botclient.world.things import Team
from botclient.world.vector import Vec3

MAX_DOMINATION_POINTS = 6  # the game ignores any more
_MAX_NAME_CHARS = 19
_DOMINATION_POINT = "domination_point"


class Spot(NamedTuple):
    """Where an objective stands, and whose it is."""

    name: str
    team: Team
    position: Vec3


class _Wanted(NamedTuple):
    classname: str
    name: str
    team: Team


_FLAGS = (_Wanted("team_ctf_redflag", "red_base", Team.RED), _Wanted("team_ctf_blueflag", "blue_base", Team.BLUE))
_OBELISKS = (
    _Wanted("team_redobelisk", "red_obelisk", Team.RED),
    _Wanted("team_blueobelisk", "blue_obelisk", Team.BLUE),
)
_WANTED = {
    Mode.CTF: _FLAGS,
    Mode.CTF_ELIMINATION: _FLAGS,
    Mode.ONE_FLAG: (*_FLAGS, _Wanted("team_ctf_neutralflag", "neutral_flag", Team.FREE)),
    Mode.OVERLOAD: _OBELISKS,
    Mode.HARVESTER: (*_OBELISKS, _Wanted("team_neutralobelisk", "skull_generator", Team.FREE)),
    Mode.DOUBLE_DOMINATION: (_Wanted("team_ctf_redflag", "A", Team.FREE), _Wanted("team_ctf_blueflag", "B", Team.FREE)),
}
_WHAT_IS_NEEDED = {
    Mode.ONE_FLAG: "neutral flag and bases",
    Mode.OVERLOAD: "obelisks",
    Mode.HARVESTER: "skull generator and obelisks",
    Mode.DOMINATION: "domination points",
}


def find_spots(mode: Mode, entities: Sequence[Entity]) -> list[tuple[Spot, Entity]]:
    """Return a mode's objectives, at their entities' origins and in the order in which the game counts them."""
    if mode is Mode.DOMINATION:
        points = [entity for entity in entities if entity.classname == _DOMINATION_POINT][:MAX_DOMINATION_POINTS]
        names = [plain(point.get("message", ""))[:_MAX_NAME_CHARS] for point in points]
        return [
            (Spot(name if name and names.count(name) == 1 else f"Point {number}", Team.FREE, point.origin), point)
            for number, (name, point) in enumerate(zip(names, points, strict=True))
        ]
    first_of = {entity.classname: entity for entity in reversed(entities)}
    wanted = [each for each in _WANTED.get(mode, ()) if each.classname in first_of]
    return [(Spot(name, team, first_of[classname].origin), first_of[classname]) for classname, name, team in wanted]


def missing_objective(mode: Mode, entities: Sequence[Entity]) -> str | None:
    """Return in words what a map lacks for a mode, or None."""
    least = len(_WANTED.get(mode, ())) or mode is Mode.DOMINATION
    return _WHAT_IS_NEEDED.get(mode, "flags") if len(find_spots(mode, entities)) < least else None
