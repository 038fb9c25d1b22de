"""Where to look while no enemy is in view."""

import math

import numpy as np
from numpy.typing import NDArray

from botclient import Character, DamageTaken, MapStarted, Navigation, Spawned, Vec3, World, turn_deg
from brains.attacks import attack_direction
from brains.contacts import Contact, Contacts
from brains.places.places import Places

_HURT_MS = 500  # how long we look to where damage came from
_FRESH_CONTACT_MS = 500  # an enemy is taken to be still where it was this lately
_CONTACT_MS = 3500
_RETHINK_MS = 250
_LOOK_DISTANCE = 600
_HEAD_HEIGHT = 20  # above a player's position
_UNDERFOOT_DISTANCE = 96.0  # a nearer point gives no useful direction

_SECTORS = 8
_SECTOR_DEG = 360 / _SECTORS
_IN_VIEW_DEG = 50.0
_SAMPLED_POINTS = 1000
_LONGEST_UNWATCHED_MS = 3000  # a sector gets no more interesting after this
_JUST_WATCHED_INTEREST_S = 0.5
_SIDEWAYS_INTEREST = 1.5  # it is 1 more straight ahead, and 1 less behind
_TURN_COST_PER_S = 4
_FLICK_DEG = 90  # the turn that takes a character's `flick_ms`


class Lookout:
    """Chooses where to look: at damage, else where a known enemy would appear, else at ground not lately watched."""

    expected: Vec3 | None
    """Where a known enemy is expected to appear."""
    _point: Vec3 | None
    _until_ms: int
    _is_hurt: bool
    _watched_ms: list[int]

    def __init__(self, contacts: Contacts, character: Character, places: Places) -> None:
        self._places = places
        self._contacts = contacts
        self._character = character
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
        now, navigation = world.time_ms, world.navigation
        self._note_watched_sectors(world)
        contact = self._contacts.latest(world, _CONTACT_MS)
        is_news = contact is not None and contact.time_ms == now and not self._is_hurt
        if now < self._until_ms and not is_news:
            return self._point
        self._until_ms = now + _RETHINK_MS
        self._is_hurt = False
        self.expected = None
        if contact and _is_in_the_open(world, contact):
            self._point = self.expected = contact.position
        elif navigation and contact:
            self._point = self.expected = _way_in(
                world, navigation, contact.position, self._places.seconds_for(navigation, contact)
            )
        elif navigation:
            self._point = self._scan(world, navigation)
        return self._point

    def _forget(self) -> None:
        self.expected = None
        self._point = None
        self._until_ms = 0
        self._is_hurt = False
        self._watched_ms = [0] * _SECTORS

    def _note_damage(self, world: World, damage: DamageTaken) -> None:
        direction = attack_direction(world, damage)
        if direction is None or damage.attacker is None:
            return
        contact = self._contacts.by_id.get(damage.attacker)
        if contact is None or world.time_ms - contact.time_ms > _FRESH_CONTACT_MS:
            self._point = world.me.eye + direction.flat().unit() * _LOOK_DISTANCE
            self._until_ms = world.time_ms + _HURT_MS
            self._is_hurt = True

    def _note_watched_sectors(self, world: World) -> None:
        for sector in range(_SECTORS):
            if abs(turn_deg(world.me.yaw_deg, sector * _SECTOR_DEG)) <= _IN_VIEW_DEG:
                self._watched_ms[sector] = world.time_ms

    def _scan(self, world: World, navigation: Navigation) -> Vec3:
        """Return a point toward the middle of the visible ground in the most interesting sector."""
        me = world.me
        stride = 1 + len(navigation.points) // _SAMPLED_POINTS
        visible = navigation.visible_from(navigation.nearest(me.position))
        offsets = navigation.points[::stride][visible[::stride]] - me.position
        headings_rad = np.arctan2(offsets[:, 1], offsets[:, 0])
        sectors = np.rint(headings_rad * _SECTORS / math.tau).astype(np.intp) % _SECTORS
        point_counts = np.bincount(sectors, minlength=_SECTORS).tolist()

        best = max(range(_SECTORS), key=lambda sector: self._interest(world, sector, point_counts[sector]))
        if not point_counts[best]:
            return me.eye + Vec3.from_angles(best * _SECTOR_DEG) * _LOOK_DISTANCE
        middle = Vec3(*offsets[sectors == best].mean(axis=0).tolist())
        return me.eye + Vec3.from_angles(middle.yaw_deg, middle.pitch_deg / 2) * _LOOK_DISTANCE

    def _interest(self, world: World, sector: int, point_count: int) -> float:
        """Favour a sector that has much ground, has long been unwatched, lies ahead, and is quick to turn to."""
        me, sector_deg = world.me, sector * _SECTOR_DEG
        unwatched_s = min(world.time_ms - self._watched_ms[sector], _LONGEST_UNWATCHED_MS) / 1000
        ahead = Vec3.from_angles(sector_deg).dot(me.velocity.flat().unit())
        turn_s = self._turn_seconds(abs(turn_deg(me.yaw_deg, sector_deg)))
        interest = (point_count + 1) * (unwatched_s + _JUST_WATCHED_INTEREST_S) * (_SIDEWAYS_INTEREST + ahead)
        return interest / (1 + _TURN_COST_PER_S * turn_s)

    def _turn_seconds(self, degrees: float) -> float:
        character = self._character
        return max(degrees / character.turn_rate_deg_s, character.flick_ms / 1000 * degrees / _FLICK_DEG)


def _is_in_the_open(world: World, contact: Contact) -> bool:
    """Tell whether turning to an enemy would probably bring it into view."""
    is_fresh = world.time_ms - contact.time_ms < _FRESH_CONTACT_MS
    return is_fresh and world.terrain.line_of_sight(world.me.eye, contact.position.raised(_HEAD_HEIGHT))


def _way_in(world: World, navigation: Navigation, enemy_at: Vec3, enemy_s: NDArray[np.float32]) -> Vec3:
    """Return the visible point that the enemy can reach first, or failing that its own place."""
    visible = navigation.visible_from(navigation.nearest(world.me.position))
    seconds = np.where(visible, enemy_s, np.inf)
    point = navigation.position(int(seconds.argmin()))
    if seconds.min() < np.inf and point.distance_to(world.me.position) > _UNDERFOOT_DISTANCE:
        return point
    return enemy_at
