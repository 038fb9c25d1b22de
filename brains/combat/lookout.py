"""Where to look while no enemy is in view."""

from botclient import Character, DamageTaken, MapStarted, Spawned, Vec3, World
from brains.attacks import attack_direction
from brains.combat.views import UNDERFOOT_DISTANCE, Watcher, best_view, compile_views
from brains.contacts import Contact, Contacts
from brains.places.layout import Layout
from brains.places.places import Places

_HURT_MS = 500  # how long we look to where damage came from
_FRESH_CONTACT_MS = 500  # an enemy is taken to be still where it was this lately
_RETHINK_MS = 250
_LOOK_DISTANCE = 600
_NEAREST_POINT = 2 * UNDERFOOT_DISTANCE
_HEAD_HEIGHT = 20  # above a player's position
_EXPECTED_CHANCE = 0.15
_FLICK_DEG = 90  # the turn that takes a character's `flick_ms`


class Lookout:
    """Looks at damage, else at an enemy just heard in the open, else where one is likeliest to appear."""

    expected: Vec3 | None
    """Where an enemy is expected to appear."""
    _point: Vec3 | None
    _until_ms: int
    _asked_ms: int
    _is_hurt: bool

    def __init__(self, contacts: Contacts, character: Character, places: Places) -> None:
        self._contacts = contacts
        self._character = character
        self._places = places
        compile_views()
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
        is_due = now >= self._until_ms
        is_news = contact is not None and contact.time_ms > self._asked_ms and not self._is_hurt
        self._asked_ms = now
        is_in_the_open = (is_due or is_news) and contact is not None and _is_in_the_open(world, contact)
        if not is_due and not is_in_the_open:  # news from behind a wall counts once the belief has taken it in
            return self._point
        self._until_ms = now + _RETHINK_MS
        self._is_hurt = False
        self.expected = None
        if contact and is_in_the_open:
            self._point = self.expected = contact.position
        elif layout:
            self._watch(world, layout)
        return self._point

    def _forget(self) -> None:
        self.expected = self._point = None
        self._until_ms = self._asked_ms = 0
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
        me, character = world.me, self._character
        seconds_per_degree = max(1 / character.turn_rate_deg_s, character.flick_ms / 1000 / _FLICK_DEG)
        watcher = Watcher(me.position, me.facing, me.velocity.flat().unit(), seconds_per_degree)
        ground = layout.seen_from(me.position) * layout.floor_shares
        view = best_view(watcher, layout.positions, self._places.appearances(world, layout), ground)
        self._point = view and me.eye + view.direction * max(view.distance, _NEAREST_POINT)
        if view and view.chance >= _EXPECTED_CHANCE:
            self.expected = me.position + view.direction * view.distance


def _is_in_the_open(world: World, contact: Contact) -> bool:
    """Tell whether turning to an enemy would probably bring it into view."""
    return world.terrain.line_of_sight(world.me.eye, contact.position.raised(_HEAD_HEIGHT))
