"""What a map's entities do to a player who moves: triggers that hurt, push or teleport, and models that move."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from botclient.games.quake3.maps.bsp import Models
from botclient.games.quake3.maps.entities import Entity, targets_of
from botclient.world.vector import Vec3

MODEL_MARGIN = 1.0  # by which the server widens an inline model's box
_TELEPORT_SPEED = 400.0
_TELEPORT_HEIGHT = 1.0  # above the destination
_MOVER_CLASSES = ("door", "plat", "button", "static", "rotating", "bobbing", "pendulum", "train")

# The game's defaults.
_LIPS = {"door": 8.0, "plat": 8.0, "button": 4.0}  # how much of a mover stays behind when it has moved
_BOBBING_HEIGHT = 32.0
_PUSH_SPEED = 1000.0

# Spawn flags, whose meaning depends on the class.
_DOOR_STARTS_OPEN = 1
_BOBS_ALONG_X = 1
_BOBS_ALONG_Y = 2
_HURT_STARTS_OFF = 1
_TELEPORTS_SPECTATORS_ONLY = 1


class Trigger(NamedTuple):
    """A volume that hurts, pushes or teleports a player."""

    model: int
    """The number of its inline model."""
    origin: Vec3
    """Of that model, in units."""
    centre: Vec3
    """Of the volume, in units."""
    velocity: Vec3 | None = None
    """What it gives a player, in units a second, or None if it hurts."""
    destination: Vec3 | None = None
    """Where it puts a player, in units, or None unless it teleports."""
    is_aimed: bool = False
    """Whether it throws a player up to a target, so that its velocity depends on the gravity."""


class Mover(NamedTuple):
    """A solid model that goes between two origins."""

    model: int
    """The number of its inline model."""
    kind: str
    """Its class without `func_`, such as door or plat."""
    rest: Vec3
    """Its origin until something sets it off, in units."""
    away: Vec3
    """Its origin at the other end of its travel, in units."""
    low: Vec3
    """Its lowest corner, in units from its origin."""
    high: Vec3
    """Its highest corner, in units from its origin."""
    entity: Entity
    """Its keys."""


def corners(models: Models, entity: Entity) -> tuple[Vec3, Vec3]:
    """Return the corners of an entity's inline model, with the margin that the server gives them."""
    low, high = models["bounds"][entity.model].tolist()
    margin = Vec3(MODEL_MARGIN, MODEL_MARGIN, MODEL_MARGIN)
    return Vec3(*low) - margin, Vec3(*high) + margin


def find_triggers(models: Models, entities: list[Entity], gravity: float) -> Iterator[Trigger]:
    """Yield the triggers that act on a player. A pad's velocity depends on gravity, in units a second squared."""
    for entity in _with_models(models, entities):
        low, high = corners(models, entity)
        trigger = Trigger(entity.model, entity.origin, entity.origin + (low + high) / 2)
        causes = targets_of(entity) if entity.classname == "trigger_multiple" else [entity]
        for cause in causes:
            if effect := _with_effect(trigger, cause, targets_of(cause), gravity):
                yield effect
                break


def find_movers(models: Models, entities: list[Entity]) -> Iterator[Mover]:
    """Yield the solid models other than the world."""
    for entity in _with_models(models, entities):
        kind = entity.classname.removeprefix("func_")
        if kind in _MOVER_CLASSES:
            low, high = corners(models, entity)
            rest, away = _ends_of_travel(entity, kind, size=high - low)
            yield Mover(entity.model, kind, rest=rest, away=away, low=low, high=high, entity=entity)


def _ends_of_travel(entity: Entity, kind: str, size: Vec3) -> tuple[Vec3, Vec3]:
    """Return a mover's origin at rest, and when it is furthest from there."""
    origin = entity.origin
    match kind:
        case "door" | "button":
            direction = entity.direction
            length = size.dot(Vec3(*map(abs, direction)))
            opened = origin + direction * (length - entity.number("lip", _LIPS[kind]))
            starts_open = kind == "door" and entity.flag(_DOOR_STARTS_OPEN)
            return (opened, origin) if starts_open else (origin, opened)
        case "plat":
            height = entity.number("height", size.z - entity.number("lip", _LIPS[kind]))
            return origin.raised(-height), origin
        case "bobbing":
            swing = _bobbing_axis(entity) * abs(entity.number("height", _BOBBING_HEIGHT))
            return origin - swing, origin + swing
        case "train":
            first_stop = next((corner.origin for corner in targets_of(entity)), origin)
            return first_stop, first_stop
    return origin, origin


def _bobbing_axis(entity: Entity) -> Vec3:
    if entity.flag(_BOBS_ALONG_X):
        return Vec3(1.0, 0.0, 0.0)
    if entity.flag(_BOBS_ALONG_Y):
        return Vec3(0.0, 1.0, 0.0)
    return Vec3(0.0, 0.0, 1.0)


def _with_models(models: Models, entities: list[Entity]) -> list[Entity]:
    """Return one entity for each inline model in use."""
    return list({entity.model: entity for entity in entities if 0 < entity.model < len(models)}.values())


def _with_effect(trigger: Trigger, cause: Entity, targets: list[Entity], gravity: float) -> Trigger | None:
    match cause.classname:
        case "trigger_hurt" if not cause.flag(_HURT_STARTS_OFF):
            return trigger
        case "target_kill":
            return trigger
        case "trigger_push" | "target_push" if targets:
            launch = trigger.centre if cause.classname == "trigger_push" else cause.origin
            to_apex = targets[0].origin - launch
            if to_apex.z > 0:
                seconds = math.sqrt(2 * to_apex.z / gravity)
                return trigger._replace(velocity=(to_apex.flat() / seconds).raised(seconds * gravity), is_aimed=True)
        case "target_push":
            return trigger._replace(velocity=cause.direction * (cause.number("speed") or _PUSH_SPEED))
        case "trigger_teleport" | "target_teleporter" if targets:
            if cause.classname == "target_teleporter" or not cause.flag(_TELEPORTS_SPECTATORS_ONLY):
                pitch, yaw, _ = targets[0].angles
                velocity = Vec3.from_angles(yaw, -pitch) * _TELEPORT_SPEED
                return trigger._replace(velocity=velocity, destination=targets[0].origin.raised(_TELEPORT_HEIGHT))
    return None
