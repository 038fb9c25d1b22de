"""Where to look while no enemy is in view."""

import math

import numpy as np

from botclient import DamageTaken, MapStarted, Navigation, Spawned, Vec3, World, turn_deg
from brains.contacts import Contacts

_HURT_MS = 500
_CONTACT_MS = 3500
_RETHINK_MS = 250
_SECTORS = 8
_SECTOR_DEG = 360 / _SECTORS
_IN_VIEW_DEG = 50.0
_UNDERFOOT = 96.0
_SAMPLED_POINTS = 1000


class Lookout:
    """Damage comes first, then where a known enemy would appear, then the open ground least lately watched."""

    expected: Vec3 | None
    """Where a known enemy is expected to appear."""
    _point: Vec3 | None
    _watched_ms: list[int]

    def __init__(self, contacts: Contacts, turn_rate_deg_s: float) -> None:
        self._contacts = contacts
        self._turn_rate_deg_s = turn_rate_deg_s
        self._forget()

    def observe(self, world: World) -> None:
        for event in world.events:
            if isinstance(event, (Spawned, MapStarted)):
                self._forget()
            elif isinstance(event, DamageTaken) and event.direction and event.attacker not in (None, world.me.id):
                contact = self._contacts.by_id.get(event.attacker)
                if contact is None or event.time_ms - contact.time_ms > _HURT_MS:
                    self._point = world.me.eye + event.direction.flat().unit() * 600
                    self._until_ms, self._is_hurt = event.time_ms + _HURT_MS, True

    def point(self, world: World) -> Vec3 | None:
        me, now, navigation = world.me, world.time_ms, world.navigation
        for sector in range(_SECTORS):
            if abs(turn_deg(me.yaw_deg, sector * _SECTOR_DEG)) <= _IN_VIEW_DEG:
                self._watched_ms[sector] = now
        contact = self._contacts.latest(world, _CONTACT_MS)
        is_news = contact is not None and contact.time_ms == now and not self._is_hurt
        if now < self._until_ms and not is_news:
            return self._point
        self._until_ms, self._is_hurt, self.expected = now + _RETHINK_MS, False, None
        if (
            contact
            and now - contact.time_ms < _HURT_MS
            and world.terrain.line_of_sight(me.eye, contact.position.raised(20))
        ):
            self._point = self.expected = contact.position
        elif navigation and contact:
            self._point = self.expected = self._way_in(world, navigation, contact.position)
        elif navigation:
            self._point = self._scan(world, navigation)
        return self._point

    def _forget(self) -> None:
        self.expected = None
        self._point = None
        self._until_ms, self._is_hurt = 0, False
        self._watched_ms = [0] * _SECTORS

    def _way_in(self, world: World, navigation: Navigation, enemy_at: Vec3) -> Vec3:
        """Return the visible point that the enemy can reach first."""
        visible = navigation.visible_from(navigation.nearest(world.me.position))
        seconds = np.where(visible, navigation.seconds_from(enemy_at), np.inf)
        point = navigation.position(int(seconds.argmin()))
        return point if seconds.min() < np.inf and point.distance_to(world.me.position) > _UNDERFOOT else enemy_at

    def _scan(self, world: World, navigation: Navigation) -> Vec3:
        me = world.me
        stride = 1 + len(navigation.points) // _SAMPLED_POINTS
        offsets = (
            navigation.points[::stride][navigation.visible_from(navigation.nearest(me.position))[::stride]]
            - me.position
        )
        sectors = np.rint(np.arctan2(offsets[:, 1], offsets[:, 0]) * _SECTORS / math.tau).astype(np.intp) % _SECTORS
        ground = np.bincount(sectors, minlength=_SECTORS).tolist()

        def interest(sector: int) -> float:
            unwatched_s = min(world.time_ms - self._watched_ms[sector], 3000) / 1000
            turn_s = abs(turn_deg(me.yaw_deg, sector * _SECTOR_DEG)) / self._turn_rate_deg_s
            ahead = Vec3.from_angles(sector * _SECTOR_DEG).dot(me.velocity.flat().unit())
            return float((ground[sector] + 1) * (unwatched_s + 0.5) * (1.5 + ahead) / (1 + 4 * turn_s))

        best = max(range(_SECTORS), key=interest)
        if not ground[best]:
            return me.eye + Vec3.from_angles(best * _SECTOR_DEG) * 600
        middle = Vec3(*offsets[sectors == best].mean(axis=0).tolist())
        return me.eye + Vec3.from_angles(middle.yaw_deg, middle.pitch_deg / 2) * 600
