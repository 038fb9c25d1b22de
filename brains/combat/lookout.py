"""Where to look while no enemy is in view."""

import math

import numpy as np

from botclient import Character, DamageTaken, MapStarted, Spawned, Vec3, World
from brains.attacks import attack_direction
from brains.contacts import Contact, Contacts
from brains.places.layout import Floats, Layout
from brains.places.places import Places

_HURT_MS = 500  # how long we look to where damage came from
_FRESH_CONTACT_MS = 500  # an enemy is taken to be still where it was this lately
_RETHINK_MS = 250
_LOOK_DISTANCE = 600
_HEAD_HEIGHT = 20  # above a player's position
_UNDERFOOT_DISTANCE = 96.0  # a nearer point gives no steady direction

_CANDIDATES = 12  # the likeliest cells, which are tried as directions
_ON_TARGET_DEG = 22.0  # an enemy that appears this far from the crosshair is worth about 60% of one that is on it
_IN_VIEW_COSINE = math.cos(math.radians(55))
_IN_VIEW_WORTH = 0.6  # for an enemy that appears anywhere in view, besides
_WAY_AHEAD_CHANCE = 0.03  # the ground ahead is watched as if an enemy were this likely to appear there
_NO_GROUND = 1e-7
_EXPECTED_CHANCE = 0.15
_TURN_COST_PER_S = 1.0
_FLICK_DEG = 90  # the turn that takes a character's `flick_ms`


class Lookout:
    """Looks at damage, else at an enemy just heard in the open, else where one is likeliest to appear."""

    expected: Vec3 | None
    """Where an enemy is expected to appear."""
    _point: Vec3 | None
    _until_ms: int
    _is_hurt: bool

    def __init__(self, contacts: Contacts, character: Character, places: Places) -> None:
        self._contacts = contacts
        self._character = character
        self._places = places
        self._forget()

    def observe(self, world: World) -> None:
        """Take note of damage, and of a new life."""
        for event in world.events:
            if isinstance(event, (Spawned, MapStarted)):
                self._forget()
            elif isinstance(event, DamageTaken):
                self._note_damage(world, event)

    def point(self, world: World) -> Vec3 | None:
        """Return the point to look at, if there is any reason for one."""
        now, layout = world.time_ms, self._places.layout
        contact = self._contacts.latest(world, _FRESH_CONTACT_MS)
        is_news = contact is not None and contact.time_ms == now and not self._is_hurt
        if now < self._until_ms and not is_news:
            return self._point
        self._until_ms = now + _RETHINK_MS
        self._is_hurt = False
        self.expected = None
        if contact and _is_in_the_open(world, contact):
            self._point = self.expected = contact.position
        elif layout:
            self._watch(world, layout)
        return self._point

    def _forget(self) -> None:
        self.expected = None
        self._point = None
        self._until_ms = 0
        self._is_hurt = False

    def _note_damage(self, world: World, damage: DamageTaken) -> None:
        direction = attack_direction(world, damage)
        if direction is None or damage.attacker is None:
            return
        contact = self._contacts.by_id.get(damage.attacker)
        if contact is None or world.time_ms - contact.time_ms > _FRESH_CONTACT_MS:
            self._point = world.me.eye + direction.flat().unit() * _LOOK_DISTANCE
            self._until_ms = world.time_ms + _HURT_MS
            self._is_hurt = True

    def _watch(self, world: World, layout: Layout) -> None:
        """Turn to the direction that covers most of the chance of an enemy appearing, allowing for the turn."""
        me = world.me
        offsets = layout.positions - np.array(me.position, np.float32)
        distances = np.linalg.norm(offsets, axis=1).clip(1)
        directions = offsets / distances[:, None]
        chances = self._places.appearances(world, layout) * np.minimum(distances / _UNDERFOOT_DISTANCE, 1) ** 2
        weights = chances + _way_ahead(world, layout, directions, distances)

        candidates = np.argsort(-weights)[:_CANDIDATES]
        cosines = directions[candidates] @ directions.T
        on_target = np.exp((cosines - 1) / math.radians(_ON_TARGET_DEG) ** 2)
        worths = (on_target + _IN_VIEW_WORTH * (cosines > _IN_VIEW_COSINE)) @ weights
        best = int((worths / (1 + _TURN_COST_PER_S * self._turn_seconds(me.facing, directions[candidates]))).argmax())
        if worths[best] <= 0:
            self._point = None
            return
        covered = on_target[best] * weights
        direction = Vec3(*(covered @ directions).tolist()).unit()
        distance = float(covered @ distances / covered.sum())
        self._point = me.eye + direction * max(distance, 2 * _UNDERFOOT_DISTANCE)
        if on_target[best] @ chances >= _EXPECTED_CHANCE:
            self.expected = me.position + direction * distance

    def _turn_seconds(self, facing: Vec3, directions: Floats) -> Floats:
        character = self._character
        seconds_per_degree = max(1 / character.turn_rate_deg_s, character.flick_ms / 1000 / _FLICK_DEG)
        seconds: Floats = np.degrees(np.arccos((directions @ np.array(facing)).clip(-1, 1))) * seconds_per_degree
        return seconds


def _is_in_the_open(world: World, contact: Contact) -> bool:
    """Tell whether turning to an enemy would probably bring it into view."""
    return world.terrain.line_of_sight(world.me.eye, contact.position.raised(_HEAD_HEIGHT))


def _way_ahead(world: World, layout: Layout, directions: Floats, distances: Floats) -> Floats:
    """Return small weights for the ground in sight, which decide where no enemy is likely."""
    ahead = 1 + directions @ np.array(world.me.velocity.flat().unit(), np.float32)
    ground = layout.seen_from(world.me.position) * layout.floor_shares * ahead**2 * (distances > _UNDERFOOT_DISTANCE)
    weights: Floats = ground * (_WAY_AHEAD_CHANCE / max(float(ground.sum()), _NO_GROUND))
    return weights
