"""Sorts a map's movers into doors that open by themselves, doors that need a switch, lifts and scenery."""

from typing import NamedTuple

from botclient.games.quake3.maps.bsp import Models
from botclient.games.quake3.maps.collision import FEET
from botclient.games.quake3.maps.entities import Entity, targets_of
from botclient.games.quake3.maps.explore.probe import Probe
from botclient.games.quake3.maps.fixtures import Mover, corners
from botclient.games.quake3.maps.geometry import Geometry
from botclient.games.quake3.maps.triples import Triple
from botclient.world.vector import Vec3

_MAX_STEADY_SWING = 72.0  # a platform that bobs up and down no further than this is treated as standing still


class Box(NamedTuple):
    low: Vec3
    high: Vec3

    @property
    def centre(self) -> Vec3:
        return (self.low + self.high) / 2

    def distance_to(self, position: Triple) -> float:
        return Vec3(
            *(max(low - at, 0.0, at - high) for low, at, high in zip(self.low, position, self.high, strict=True))
        ).length


class Control(NamedTuple):
    """A button, a trigger or a door itself, to be touched or shot."""

    box: Box
    shoot: bool


class Door(NamedTuple):
    """A door or bridge that needs a control. `box` holds all of its travel."""

    box: Box
    controls: list[Control]
    travel_seconds: float
    wait_seconds: float


class Lift(NamedTuple):
    """Where a player stands on a lift when it is down and when it is up."""

    bottom: Vec3
    top: Vec3
    box: Box
    seconds: float


class Machinery:
    """The movers of a map, and probes of it at rest, with all switched doors opened, and with all lifts raised."""

    def __init__(self, models: Models, entities: list[Entity], geometry: Geometry) -> None:
        self.doors: list[Door] = []
        self.lifts: list[Lift] = []
        self.unsteady: list[Box] = []
        controls = _controls(models, entities)
        arrangements: list[list[tuple[Mover, Vec3]]] = [[], [], []]
        for mover in geometry.movers:
            origins = self._classify(mover, controls)
            for placed, origin in zip(arrangements, origins, strict=False):
                placed.append((mover, origin))
        self.at_rest, self.opened, self.raised = (Probe(geometry, placed) for placed in arrangements)

    def _classify(self, mover: Mover, controls: dict[int, list[Control] | None]) -> tuple[Vec3, ...]:
        """Return the mover's origin in each arrangement, or nothing to leave it out."""
        rest, away, entity = mover.rest, mover.away, mover.entity
        travel, size = away - rest, mover.high - mover.low
        box = Box(Vec3(*map(min, rest, away)) + mover.low, Vec3(*map(max, rest, away)) + mover.high)
        needs = controls.get(mover.model)
        if mover.kind in ("static", "button"):
            return rest, rest, rest
        if mover.kind == "bobbing" and travel.length <= _MAX_STEADY_SWING and travel.flat().length < 20.0:
            if travel.length > 18.0:
                self.unsteady.append(box)
            return ((rest + away) / 2,) * 3
        if mover.kind not in ("door", "plat"):
            self.unsteady.append(box)
            return ()
        seconds = travel.length / abs(entity.number("speed") or (400.0 if mover.kind == "door" else 200.0))
        bottom = Vec3(box.centre.x, box.centre.y, rest.z + mover.high.z - 1.0 - FEET + 0.125)
        starts_by_itself = needs is None or any(not c.shoot and c.box.distance_to(bottom) < 32.0 for c in needs)
        rises = travel.z > 32.0 and travel.flat().length < 1.0 and min(size.x, size.y) > 48.0
        if rises and starts_by_itself and (mover.kind == "plat" or size.z < min(size.x, size.y) or needs):
            self.lifts.append(Lift(bottom, bottom + travel, box, seconds))
            self.unsteady.append(box)
            return rest, rest, away
        if needs is None:
            return away, away, away
        if needs:
            wait = entity.number("wait") or 2.0
            self.doors.append(Door(box, needs, seconds, wait if wait > 0 else 60.0))
        return rest, away if needs else rest, rest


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
            found[entity.model] = found.get(leaders.setdefault(entity["team"], entity).model)
    return found
