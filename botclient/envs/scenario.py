"""How an episode begins and ends: the options that both the constructor and `reset` take."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, field_validator

from botclient.errors import UsageError
from botclient.games.hosting import Start
from botclient.world.events import Event, Kill, Pickup
from botclient.world.navigation import Navigation
from botclient.world.state import World
from botclient.world.things import EYE_HEIGHT
from botclient.world.vector import Vec3
from characteristics import InvalidFile, nearest_name
from characteristics.character import WeaponRole
from characteristics.toml_files import validate

MAX_EPISODE_SECONDS = 24 * 3600
GOAL_RADIUS = 48.0
IN_VIEW_NEAREST, IN_VIEW_FURTHEST, IN_VIEW_DEG = 250.0, 700.0, 40.0

_APART = 128.0  # a teleport kills whoever is at its end
_FLOOR_BELOW = 256.0
_DRAWS = 500

Point = tuple[float, float, float]


class _Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class StartOptions(_Options):
    place: Literal["anywhere", "in_view"] | Point | None = None
    yaw_deg: float | None = None
    weapons: Annotated[tuple[WeaponRole, ...], Field(max_length=12)] = ()
    health: Annotated[int, Field(ge=1, le=200)] | None = None
    armor: Annotated[int, Field(ge=0, le=200, multiple_of=5)] | None = None

    @field_validator("weapons", mode="before")
    @classmethod
    def _allow_one(cls, given: object) -> object:
        return [given] if isinstance(given, str) else given


class Scenario(_Options):
    seconds: Annotated[float, Field(gt=0, le=MAX_EPISODE_SECONDS)] = 60.0
    start: Sequence[StartOptions] = ()
    opponent_start: Sequence[StartOptions] = ()
    ends_on: Sequence[Literal["death", "kill"]] = ()
    goal: str | Point | Callable[[World, Sequence[Event]], bool] | None = None

    @field_validator("start", "opponent_start", "ends_on", mode="before")
    @classmethod
    def _allow_one(cls, given: object) -> object:
        return [given] if isinstance(given, str | Mapping) else given or ()

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Scenario":
        """Raises UsageError."""
        try:
            return validate(cls, dict(options), "The environment's options")
        except InvalidFile as error:
            raise UsageError(str(error)) from None

    def check_goal(self, world: World) -> None:
        names = sorted({item.name for item in world.items})
        if isinstance(self.goal, str) and self.goal not in names:
            raise UsageError(f"The goal {self.goal!r} is no item of {world.map_name}. {nearest_name(self.goal, names)}")

    def has_reached_goal(self, world: World) -> bool:
        """Ask it after each frame."""
        if self.goal is None:
            return False
        if callable(self.goal):
            return bool(self.goal(world, world.events))
        if isinstance(self.goal, str):
            return any(each.player == world.me.id and each.item == self.goal for each in world.events_of(Pickup))
        return math.dist(world.me.position, self.goal) < GOAL_RADIUS

    def has_fatal_end(self, world: World) -> bool:
        """Ask it after each frame."""
        return any(
            ("death" in self.ends_on and kill.victim == world.me.id)
            or ("kill" in self.ends_on and kill.is_by(world.me))
            for kill in world.events_of(Kill)
        )


def for_each(starts: Sequence[StartOptions], count: int, option: str) -> list[StartOptions]:
    """Return a start for each of so many players, from none, one for all, or one each. Raises UsageError."""
    if len(starts) == count:
        return list(starts)
    if len(starts) > 1 or not count:
        raise UsageError(f"`{option}` is for {len(starts)} players, and there are {count}.")
    return [starts[0] if starts else StartOptions()] * count


def draw_starts(wishes: Sequence[StartOptions], worlds: Sequence[World], rng: random.Random) -> list[Start]:
    """Settle the places of these players. "in_view" is in the view of the first, and faces it. Raises UsageError."""
    for _ in range(_DRAWS):
        places = _draw_places(wishes, worlds, rng)
        if places is not None:
            break
    else:
        raise UsageError(f"No such places were found on {worlds[0].map_name}: players start {_APART:g} units apart.")
    starts = []
    watched = [place for wish, place in zip(wishes, places, strict=True) if wish.place == "in_view"]
    for number, (wish, place) in enumerate(zip(wishes, places, strict=True)):
        if wish.yaw_deg is not None:
            yaw_deg = wish.yaw_deg
        elif wish.place == "in_view":
            yaw_deg = (places[0] - place).yaw_deg
        elif number == 0 and watched:
            yaw_deg = (watched[0] - place).yaw_deg + rng.uniform(-IN_VIEW_DEG, IN_VIEW_DEG)
        else:
            yaw_deg = rng.uniform(-180, 180)
        is_moved = wish.place is not None or wish.yaw_deg is not None or (number == 0 and bool(watched))
        starts.append(Start(place if is_moved else None, yaw_deg, wish.weapons, wish.health, wish.armor))
    return starts


def _draw_places(wishes: Sequence[StartOptions], worlds: Sequence[World], rng: random.Random) -> list[Vec3] | None:
    places: list[Vec3] = []
    for wish, world in zip(wishes, worlds, strict=True):
        navigation = world.navigation
        if wish.place is None or navigation is None:
            places.append(world.me.position)
            continue
        if not isinstance(wish.place, str):
            places.append(_checked(world, Vec3(*wish.place)))
            continue
        if wish.place == "anywhere":
            place: Vec3 | None = navigation.position(navigation.random_point(rng))
        elif places:
            place = _draw_in_view(world, navigation, places[0], rng)
        else:
            raise UsageError('The place "in_view" means in view of the first agent, which cannot have it itself.')
        taken = [*places, *(each.me.position for each in worlds if each is not world)]
        if place is None or any(math.dist(place, other) < _APART for other in taken):
            return None
        places.append(place)
    return places


def _draw_in_view(world: World, navigation: Navigation, viewer: Vec3, rng: random.Random) -> Vec3 | None:
    distances = np.linalg.norm(navigation.points - viewer, axis=1)
    in_range = (distances > IN_VIEW_NEAREST) & (distances < IN_VIEW_FURTHEST)
    is_level = abs(navigation.points[:, 2] - viewer.z) < distances / 3
    points = np.flatnonzero(
        in_range & is_level & navigation.roamable & navigation.visible_from(navigation.nearest(viewer))
    )
    if not len(points):
        return None
    place = navigation.position(int(rng.choice(points)))
    return place if world.terrain.line_of_sight(viewer.raised(EYE_HEIGHT), place) else None


def _checked(world: World, place: Vec3) -> Vec3:
    fall = world.terrain.trace_player(place, place.raised(-_FLOOR_BELOW))
    if not fall.blocked or not any(fall.normal):
        raise UsageError(f"No player can stand at {tuple(place)} on {world.map_name}; see `botclient map --png`.")
    return place
