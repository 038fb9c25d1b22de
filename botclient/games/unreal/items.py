"""Item knowledge: the handshake lists the places, and batches tell what is there now."""

import itertools
import math

from botclient.games import knowledge
from botclient.games.unreal import units
from botclient.games.unreal.roster import TEAMS, Roster
from botclient.games.unreal.tables import ItemType, item_type_of
from botclient.world.events import Pickup, Sound, SoundKind
from botclient.world.state import World
from botclient.world.things import Item, ItemKind
from botclient.world.vector import Vec3
from protocol.gamebots import exports, messages
from protocol.gamebots.stream import Handshake

MAX_ITEMS = 2048
"""Further items are not followed."""
_ALL_ROUND = units.length(250)  # the server lists what is within 300, whatever the view
_PICKUP_REACH = 96.0
_DROPPED_LIFETIME_MS = 16_000


class ItemWatcher:
    """Keeps `world.items_by_id` current for one map."""

    def __init__(self, world: World, roster: Roster, handshake: Handshake) -> None:
        self._world = world
        self._roster = roster
        self._numbers = itertools.count()
        self._items: dict[str, Item] = {}
        self._spots = {point.id: point.item for point in handshake.nav_points.values() if point.item}
        self._weapons_stay = handshake.info.weapon_stay
        self._flag_bases = {0: handshake.info.red_base_location, 1: handshake.info.blue_base_location}
        self._flags: dict[int, Item] = {}
        self.own_flags: frozenset[str] = frozenset()
        """The names of the flags that we carry."""
        world.items_by_id = {}
        for listed in handshake.others:
            if isinstance(listed, exports.Item) and not listed.dropped:
                self._track(listed)
                self._spots.setdefault(listed.nav_point_id, listed.id)

    def begin_batch(self) -> None:
        """Count every item as out of view, until the batch lists it."""
        for item in self._world.items_by_id.values():
            item.visible = False

    def see(self, seen: exports.Item) -> None:
        """Take an item that is in view."""
        if self._roster.is_in_view(units.vector(seen.location)) and (item := self._track(seen)):
            item.visible = True
            knowledge.note_present(item, self._world.time_ms)

    def see_spot(self, spot: exports.NavPoint) -> None:
        """Take an item's place that is in view, which tells whether the item is there."""
        item = self._items.get(self._spots.get(spot.id, ""))
        if item is None or not self._roster.is_in_view(item.position):
            return
        if spot.item_spawned:
            knowledge.note_present(item, self._world.time_ms)
        elif spot.item_spawned is not None:
            knowledge.note_missing(item, self._world.time_ms)

    def see_flag(self, flag: messages.Flag) -> None:
        """Take the state of a flag, and who carries it."""
        if flag.team not in TEAMS:
            return
        name, state = f"{TEAMS[flag.team]}_flag", flag.state.lower()
        is_ours = self._roster.number_of(flag.holder) == self._world.me.id
        is_seen = is_ours or flag.location is None or self._roster.is_in_view(units.origin(flag.location))
        location = flag.location if is_seen else None
        if location is None and state == "home":
            location = self._flag_bases[flag.team]
        if location and flag.team not in self._flags:
            item_type = ItemType(name, ItemKind.OBJECTIVE, respawn_s=0)
            self._flags[flag.team] = self._add(item_type, units.origin(location), amount=1, dropped=False)
        if item := self._flags.get(flag.team):
            if location:
                item.position = units.origin(location)
            item.available = state != "held"
            item.visible = flag.visible and is_seen and item.available
        holder = self._roster.number_of(flag.holder) if state == "held" and is_seen else None
        if holder == self._world.me.id:
            self.own_flags |= {name}
        else:
            self.own_flags -= {name}
        for player in self._world.players_by_id.values():
            if player.id == holder:
                player.powerups |= {name}
            elif state != "held":
                player.powerups -= {name}

    def hear(self, noise: messages.PickupNoise) -> None:
        """Take the sound of an item being picked up."""
        world, item = self._world, self._items.get(noise.source)
        if item is None or item.visible or (item.timed and item.returns_at_ms > world.time_ms):
            return
        knowledge.note_taken(item, world.time_ms)
        taker = world.players.visible().within(_PICKUP_REACH, item.position).nearest(item.position)
        taker = taker or knowledge.only_opponent(world)
        if taker:
            knowledge.note_pickup(taker, item)
        number = taker.id if taker else None
        world.events.append(Pickup(world.time_ms, number, item.name, item.kind, item.position))
        world.events.append(Sound(world.time_ms, SoundKind.PICKUP, item.position, number))

    def end_batch(self) -> None:
        """Forget dropped items that are gone, and count those that are due as back."""
        now, here = self._world.time_ms, self._world.me.position
        for server_id, item in list(self._items.items()):
            if item.dropped and not item.visible:
                would_show = math.dist(here, item.position) < _ALL_ROUND and self._roster.is_in_view(item.position)
                is_gone = would_show or not item.available
                if is_gone or now - item.last_checked_ms > _DROPPED_LIFETIME_MS:
                    item.available = False
                    del self._items[server_id], self._world.items_by_id[item.id]
            elif not item.available and item.returns_at_ms <= now:
                item.available = True

    def taken(self, pickup: messages.PickedUp) -> None:
        """Take a pickup of our own."""
        world, item_type = self._world, item_type_of(pickup.type)
        if item_type is None:
            return
        # UT3 names the pickup differently here and in its list.
        alike = world.items.where(lambda item: item.name == item_type.name).within(_PICKUP_REACH)
        item = self._items.get(pickup.id) or alike.nearest()
        if item and not self._stays(item):
            knowledge.note_taken(item, world.time_ms)
        position = item.position if item else world.me.position
        world.events.append(Pickup(world.time_ms, world.me.id, item_type.name, item_type.kind, position))

    def _stays(self, item: Item) -> bool:
        return self._weapons_stay and item.kind is ItemKind.WEAPON and not item.dropped

    def _track(self, listed: exports.Item) -> Item | None:
        item, item_type, position = self._items.get(listed.id), item_type_of(listed.type), units.vector(listed.location)
        if item is None and item_type and len(self._items) < MAX_ITEMS:
            item = self._items[listed.id] = self._add(item_type, position, listed.amount, listed.dropped)
        if item:
            item.position = position
        return item

    def _add(self, item_type: ItemType, position: Vec3, amount: int, dropped: bool) -> Item:
        item = Item(
            id=next(self._numbers),
            name=item_type.name,
            kind=item_type.kind,
            position=position,
            amount=amount,
            weapon=item_type.weapon,
            exceeds_max=item_type.exceeds_max,
            respawn_ms=0 if dropped else item_type.respawn_s * 1000,
            dropped=dropped,
        )
        self._world.items_by_id[item.id] = item
        return item
