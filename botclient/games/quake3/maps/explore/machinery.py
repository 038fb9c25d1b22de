"""Sorts a map's movers into doors that open by themselves, doors that need a switch, lifts, rides and scenery."""

from typing import NamedTuple

from botclient.games.quake3.maps.bsp import Models
from botclient.games.quake3.maps.collision import FEET
from botclient.games.quake3.maps.convex import GAP
from botclient.games.quake3.maps.entities import Entity, targets_of
from botclient.games.quake3.maps.explore.arrangement import Arrangement
from botclient.games.quake3.maps.fixtures import MODEL_MARGIN, Mover, corners
from botclient.games.quake3.maps.geometry import Geometry
from botclient.games.quake3.maps.movement.ground import STEP_HEIGHT
from botclient.games.quake3.maps.timetables import Stop, stops_of
from botclient.games.quake3.maps.triples import Triple
from botclient.world.vector import Vec3

# The game's defaults.
_SPEEDS = {"door": 400.0, "plat": 200.0}
_DOOR_WAIT_SECONDS = 2.0

_STAYS_OPEN_SECONDS = 60.0  # counted for a door that never closes
# A platform that bobs no further than this is treated as standing still.
_MAX_STEADY_SWING = 72.0
_MAX_STEADY_LEVEL_SWING = 20.0

_MIN_LIFT_RISE = 32.0
_MAX_LIFT_LEVEL_TRAVEL = 1.0
_MIN_LIFT_WIDTH = 48.0
_LIFT_TRIGGER_REACH = 32.0


class Box(NamedTuple):
    """A box along the axes."""

    low: Vec3
    """Its lowest corner, in units."""
    high: Vec3
    """Its highest corner, in units."""

    @property
    def centre(self) -> Vec3:
        """Its middle, in units."""
        return (self.low + self.high) / 2

    def distance_to(self, position: Triple) -> float:
        """Return how many units a position is outside it."""
        gaps = [max(low - at, 0.0, at - high) for low, at, high in zip(self.low, position, self.high, strict=True)]
        return Vec3(*gaps).length


class Control(NamedTuple):
    """A button, a trigger or a door itself, which sets a mover off."""

    box: Box
    """Where it is."""
    shoot: bool
    """Whether it must be shot, not touched."""


class Door(NamedTuple):
    """A door or bridge that needs a control."""

    box: Box
    """All of its travel."""
    controls: list[Control]
    """Any one of them opens it."""
    travel_seconds: float
    """How long it takes to open."""
    wait_seconds: float
    """How long it then stays open."""


class Lift(NamedTuple):
    """A platform that rises when a player steps on it."""

    bottom: Vec3
    """Where the player stands while it is down, in units."""
    top: Vec3
    """Where the player stands once it is up, in units."""
    box: Box
    """All of its travel."""
    seconds: float
    """How long the ride takes."""
    is_called: bool = False
    """Whether it waits at the top. It is then also a door, which is open while it is down."""


class Platform(NamedTuple):
    """A mover that goes round by itself, and may be ridden."""

    mover: Mover
    """Its model."""
    stops: list[Stop]
    """In the order in which it comes to them."""


class _Origins(NamedTuple):
    """Where a mover is in each arrangement."""

    at_rest: Vec3
    opened: Vec3
    raised: Vec3

    @staticmethod
    def always(origin: Vec3) -> "_Origins":
        return _Origins(origin, origin, origin)


class Machinery:
    """The movers of a map, by what they mean to a player, and the three arrangements in which the map is explored."""

    def __init__(self, models: Models, entities: list[Entity], geometry: Geometry) -> None:
        self.doors: list[Door] = []
        """Only those that need a control."""
        self.lifts: list[Lift] = []
        """Those that start by themselves, and those that wait at the top until a control calls them down."""
        self.platforms: list[Platform] = []
        """They are in no arrangement but that of `with_platform_at`."""
        self._geometry = geometry
        self.unsteady: list[Box] = []
        """Where something moves that could throw or crush a player."""
        controls = _controls(models, entities)
        placed = []
        for mover in geometry.movers:
            origins = self._classify(mover, controls.get(mover.model))
            if origins:
                placed.append((mover, origins))
        self._resting = [(mover, origins.at_rest) for mover, origins in placed]
        self.at_rest = Arrangement(geometry, self._resting)
        """The map as a player finds it: doors that open by themselves are open."""
        self.opened = Arrangement(geometry, [(mover, origins.opened) for mover, origins in placed])
        """The map with all other doors open too."""
        self.raised = Arrangement(geometry, [(mover, origins.raised) for mover, origins in placed])
        """The map with all lifts up."""

    def with_platform_at(self, platform: Platform, stop: Stop) -> Arrangement:
        """Return the map at rest, with a platform at one of its stops."""
        return Arrangement(self._geometry, [*self._resting, (platform.mover, stop.origin, stop.angles)])

    def _classify(self, mover: Mover, controls: list[Control] | None) -> _Origins | None:
        """Note a mover as what it is. Return where it stands, or None to leave it out."""
        rest, away = mover.rest, mover.away
        travel = away - rest
        box = Box(Vec3(*map(min, rest, away)) + mover.low, Vec3(*map(max, rest, away)) + mover.high)
        if mover.kind in ("static", "button"):
            return _Origins.always(rest)
        swings_little = travel.length <= _MAX_STEADY_SWING and travel.flat().length < _MAX_STEADY_LEVEL_SWING
        if mover.kind == "bobbing" and swings_little:
            if travel.length > STEP_HEIGHT:
                self.unsteady.append(box)
            return _Origins.always((rest + away) / 2)
        if mover.kind not in _SPEEDS:
            self.unsteady.append(box)
            if stops := stops_of(mover, self._geometry.conditions.gravity):
                self.platforms.append(Platform(mover, stops))
            return None

        seconds = travel.length / abs(mover.entity.number("speed") or _SPEEDS[mover.kind])
        on_top = Vec3(box.centre.x, box.centre.y, rest.z + mover.high.z - MODEL_MARGIN - FEET + GAP)
        if _is_lift(mover, controls, on_top):
            self.lifts.append(Lift(on_top, on_top + travel, box, seconds))
            self.unsteady.append(box)
            return _Origins(at_rest=rest, opened=rest, raised=away)
        if controls is None:
            return _Origins.always(away)
        if not controls:
            return _Origins.always(rest)
        if _is_shaped_like_a_lift(mover, -travel):
            self.lifts.append(Lift(on_top + travel, on_top, box, seconds, is_called=True))
        wait_seconds = mover.entity.number("wait") or _DOOR_WAIT_SECONDS
        self.doors.append(Door(box, controls, seconds, wait_seconds if wait_seconds > 0 else _STAYS_OPEN_SECONDS))
        return _Origins(at_rest=rest, opened=away, raised=rest)


def _is_lift(mover: Mover, controls: list[Control] | None, on_top: Vec3) -> bool:
    """Tell whether a door or platform carries a player up who stands `on_top` of it."""
    if not _is_shaped_like_a_lift(mover, mover.away - mover.rest):
        return False
    if controls is None:
        size = mover.high - mover.low
        return mover.kind == "plat" or size.z < min(size.x, size.y)
    return any(not control.shoot and control.box.distance_to(on_top) < _LIFT_TRIGGER_REACH for control in controls)


def _is_shaped_like_a_lift(mover: Mover, travel: Vec3) -> bool:
    size = mover.high - mover.low
    rises = travel.z > _MIN_LIFT_RISE and travel.flat().length < _MAX_LIFT_LEVEL_TRAVEL
    return rises and min(size.x, size.y) > _MIN_LIFT_WIDTH


def _controls(models: Models, entities: list[Entity]) -> dict[int, list[Control] | None]:
    """Return the controls of each model: None if it opens by itself, and an empty list if no player can open it."""

    def control(entity: Entity) -> Control:
        low, high = corners(models, entity)
        shoot = entity.classname != "trigger_multiple" and entity.number("health") > 0
        return Control(Box(entity.origin + low, entity.origin + high), shoot)

    modelled = [entity for entity in entities if 0 < entity.model < len(models)]
    found: dict[int, list[Control] | None] = {}
    for entity in modelled:
        if entity.number("health") > 0:
            found[entity.model] = [control(entity)]
        elif "targetname" in entity:
            found[entity.model] = []
    for entity in modelled:
        if entity.classname in ("func_button", "trigger_multiple"):
            for target in targets_of(entity):
                found[target.model] = [*(found.get(target.model) or []), control(entity)]
    leaders: dict[str, Entity] = {}
    for entity in modelled:
        if "team" in entity:  # the first of a team moves them all
            leader = leaders.setdefault(entity["team"], entity)
            found[entity.model] = found.get(leader.model)
    return found
