"""Item knowledge: where items appear, which a player knows, and whether they are there, which it must find out."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from botclient.games import knowledge
from botclient.games.library import ItemSpawn, ItemType
from botclient.games.quake3.digest import Digester, Entity
from botclient.games.quake3.numbering import ET_ITEM
from botclient.games.quake3.senses import Senses
from botclient.games.respawn_times import RespawnTimes
from botclient.world.state import World
from botclient.world.things import Item, ItemKind
from botclient.world.vector import Vec3

MAX_ITEMS = 1024
FIRST_POWERUP_MS = 45_000  # the game draws it between 30 and 60 seconds
_SAME_PLACE = 24.0
_NEAR_ITS_SPAWN = 64.0
_LONGEST_RESPAWN_S = 3600
_PICKUP_REACH = 128.0  # the game's 50 or so, and a frame or two of running on
_HEARD_PICKUP_REACH = 192.0  # the same, and the blur of hearing
_SMALL_ARMOR = 5
_DROPPED_LIFETIME_MS = 30_000
_position_of = attrgetter("position")


class ItemRules(NamedTuple):
    """What is known of a map's items before play.

    `spawns` is None without the map. An item that is not sent may then be behind a wall, or gone.
    """

    types: Mapping[int, ItemType]
    spawns: Sequence[ItemSpawn] | None
    weapon_respawn_s: int
    respawn_times: RespawnTimes


class Loss(NamedTuple):
    """An item that someone took unnoticed, some time after we knew it to be there."""

    item: Item
    there_ms: int


def _pickup_sound(item: Item | ItemType) -> str:
    """All weapons sound alike, as do all ammunition, and the yellow and the red armour."""
    is_large_armor = item.kind is ItemKind.ARMOR and item.amount > _SMALL_ARMOR
    return item.kind if is_large_armor or item.kind in (ItemKind.WEAPON, ItemKind.AMMO) else item.name


def _is_known_away(item: Item, time_ms: int) -> bool:
    return item.timed and item.returns_at_ms > time_ms + knowledge.SURVEY_INTERVAL_MS


class ItemWatcher:
    """Keeps `world.items_by_id` current for one map."""

    def __init__(self, world: World, senses: Senses, digester: Digester, rules: ItemRules) -> None:
        self._world = world
        self._senses = senses
        self._digester = digester
        self._types, self._spawns, self._weapon_respawn_s, self._respawn_times = rules
        self._types_by_name = {item_type.name: item_type for item_type in self._types.values()}
        self._ids = itertools.count()
        self._entity_numbers: dict[Item, int] = {}
        self._items_by_entity: dict[int, Item] = {}
        self._unseen: dict[int, Entity] = {}
        world.items_by_id = {}

    def place(self, baselines: Iterable[Entity]) -> None:
        """Learn where the map's items appear."""
        for entity in baselines:
            if entity.type == ET_ITEM:
                self._tie(entity, is_seen=True)
        if all(item.kind is ItemKind.OBJECTIVE for item in self._world.items_by_id.values()):
            return  # the mode or a mutator has taken the items away
        # Powerups spawn late, so the baselines lack them.
        types_by_class = {item_type.classname: item_type for item_type in self._types.values()}
        for spawn in self._spawns or ():
            item_type = types_by_class.get(spawn.classname)
            if item_type is None or item_type.kind is not ItemKind.POWERUP:
                continue
            if not self._find(item_type, spawn.position, _SAME_PLACE):
                self._add(item_type, spawn.position, dropped=False)

    def share_in_place(self) -> float:
        """Return how many of the items stand where the map has one of their class, from 0 to 1."""
        placed = [(item, self._types_by_name[item.name]) for item in self._world.items_by_id.values()]
        if not placed or not self._spawns:
            return 1.0
        return sum(self._spawn_at(item_type, item.position) is not None for item, item_type in placed) / len(placed)

    def restart(self, match_start_ms: int) -> None:
        """Everything is back in place, except the powerups."""
        self._respawn_times.restart()
        for item in list(self._world.items_by_id.values()):
            knowledge.note_present(item, match_start_ms)
            item.returns_at_ms = match_start_ms
            if item.dropped:
                self._remove(item)
            elif item.kind is ItemKind.POWERUP:
                item.available, item.returns_at_ms = False, match_start_ms + FIRST_POWERUP_MS

    def track(self, entity: Entity) -> None:
        """Take an item entity that is new or has moved."""
        known, item_type = self._items_by_entity.get(entity.number), self._types.get(entity.model)
        if known and item_type and known.dropped and known.name == item_type.name and known.position == entity.position:
            return  # a dropped one at rest
        self._tie(entity, self._senses.sees(entity.position))

    def _tie(self, entity: Entity, is_seen: bool) -> None:
        """Tie an entity to an item that we know. A new item, or a new place, becomes known only when it is seen."""
        self._unseen.pop(entity.number, None)
        item_type = self._types.get(entity.model)
        if item_type is None:
            return
        dropped = entity.model2 != 0
        item = self._items_by_entity.get(entity.number)
        if item and (item.name != item_type.name or item.dropped != dropped):
            self._entity_numbers.pop(self._items_by_entity.pop(entity.number), None)
            item = None
        if item is None and not dropped:
            item = self._find(item_type, entity.position, _SAME_PLACE)
            if self._is_present(item):  # as another entity, so this is a second one in the same place
                item = None
        is_news = item is None or item.position != entity.position
        if is_news and not is_seen and not dropped:  # a dropped one comes again with each snapshot
            self._unseen[entity.number] = entity
        if item is None:
            if not is_seen or len(self._world.items_by_id) >= MAX_ITEMS:
                return
            item = self._add(item_type, entity.position, dropped)
        if is_seen:
            item.position = entity.position
        self._items_by_entity[entity.number], self._entity_numbers[item] = item, entity.number

    def taken(self, item_number: int, near: Vec3) -> Item | None:
        """Note a pickup that we made or saw, and return the item that it must have been."""
        item_type = self._types.get(item_number)
        if item_type is None:
            return None
        now = self._world.time_ms
        gone = [
            item
            for item in self._world.items_by_id.values()
            if item.name == item_type.name
            and math.dist(item.position, near) < _PICKUP_REACH
            and not self._is_present(item)
        ]
        item = min(
            gone,
            key=lambda item: (item.timed and item.returns_at_ms > now, math.dist(item.position, near)),
            default=None,
        )
        if item is None:
            return self._make(item_type, near, dropped=True)
        self._respawn_times.taken(item, now)
        self._note_taken(item)
        return item

    def heard_taken(self, item_number: int, heard_at: Vec3 | None) -> Item | None:
        """Note a pickup that we only heard, and return the likeliest of the known items that sound like it.

        `heard_at` is None for one that is announced to the whole map. As it may be wrong, it teaches no respawn time.
        """
        item_type = self._types.get(item_number)
        if item_type is None:
            return None
        now, sound = self._world.time_ms, _pickup_sound(item_type)
        alike = [
            item
            for item in self._world.items_by_id.values()
            if (heard_at is None or math.dist(item.position, heard_at) <= _HEARD_PICKUP_REACH)
            and _pickup_sound(item) == sound
            and not (item.visible and self._is_present(item))
        ]

        def unlikeliness(item: Item) -> tuple[bool, float]:
            return _is_known_away(item, now), math.dist(item.position, heard_at) if heard_at else item.returns_at_ms

        item = min(alike, key=unlikeliness, default=None)
        if item and not _is_known_away(item, now):
            self._note_taken(item)
        return item

    def _note_taken(self, item: Item) -> None:
        knowledge.note_taken(item, self._world.time_ms)
        if item.dropped:
            self._remove(item)

    def returned(self, entity_number: int) -> None:
        if item := self._items_by_entity.get(entity_number):
            knowledge.note_present(item, self._world.time_ms)
            self._respawn_times.present(item, self._world.time_ms, has_just_returned=True)

    def survey(self) -> list[Loss]:
        """Look at the items' places, and return those that are empty against what we knew."""
        now, senses = self._world.time_ms, self._senses
        if self._unseen:
            self._look_for_unseen()
        losses = []
        trusts_absence = self._spawns is not None
        items, omniscient = list(self._world.items_by_id.values()), senses.omniscient
        for item, place_seen in zip(items, senses.in_sight(list(map(_position_of, items))), strict=True):
            if item.available and not (place_seen or item.visible or item.dropped or omniscient):
                continue
            item.visible = (place_seen != 0 or omniscient) and self._is_present(item)
            if item.visible:
                knowledge.note_present(item, now)
                self._respawn_times.present(item, now)
            elif item.dropped and (place_seen or now - item.returns_at_ms > _DROPPED_LIFETIME_MS):
                self._remove(item)
            elif place_seen and trusts_absence:
                if item.available and (item.timed or item.last_checked_ms >= item.returns_at_ms):
                    losses.append(Loss(item, there_ms=max(item.last_checked_ms, item.returns_at_ms)))
                knowledge.note_missing(item, now)
                self._respawn_times.missing(item, now)
            elif not item.available and item.returns_at_ms <= now:
                item.available = True
        return losses

    def _look_for_unseen(self) -> None:
        now = self._world.time_ms
        for entity in list(self._unseen.values()):
            if self._digester.item_present(entity.number, now):
                self.track(entity)

    def _is_present(self, item: Item | None) -> bool:
        number = self._entity_numbers.get(item) if item else None
        return number is not None and self._digester.item_present(number, self._world.time_ms)

    def _find(self, item_type: ItemType, position: Vec3, reach: float) -> Item | None:
        alike = self._world.items.where(lambda item: item.name == item_type.name and not item.dropped)
        return alike.within(reach, position).nearest(position)

    def _spawn_at(self, item_type: ItemType, position: Vec3) -> ItemSpawn | None:
        alike = (spawn for spawn in self._spawns or () if spawn.classname.lower() == item_type.classname)
        nearest = min(alike, key=lambda spawn: math.dist(spawn.position, position), default=None)
        return nearest if nearest and math.dist(nearest.position, position) < _NEAR_ITS_SPAWN else None

    def _make(self, item_type: ItemType, position: Vec3, dropped: bool) -> Item:
        respawn_s: float = self._weapon_respawn_s if item_type.kind is ItemKind.WEAPON else item_type.respawn_s
        spawn = self._spawn_at(item_type, position)
        if spawn and spawn.wait > 0:
            respawn_s = min(spawn.wait, _LONGEST_RESPAWN_S)
        return Item(
            next(self._ids),
            item_type.name,
            item_type.kind,
            position,
            amount=item_type.amount,
            weapon=item_type.weapon,
            exceeds_max=item_type.exceeds_max,
            respawn_ms=0 if dropped else round(respawn_s * 1000),
            dropped=dropped,
            returns_at_ms=self._world.time_ms,
            only_for=spawn.only_for if spawn and item_type.kind is ItemKind.RUNE else None,
        )

    def _add(self, item_type: ItemType, position: Vec3, dropped: bool) -> Item:
        item = self._make(item_type, position, dropped)
        self._world.items_by_id[item.id] = item
        spawn = self._spawn_at(item_type, position)
        has_own_timing = spawn is not None and (spawn.wait or spawn.random or spawn.team)
        if item.respawn_ms and not has_own_timing and item.kind is not ItemKind.RUNE:
            self._respawn_times.add(item)
        return item

    def _remove(self, item: Item) -> None:
        item.available = item.visible = False
        del self._world.items_by_id[item.id]
        number = self._entity_numbers.pop(item, None)
        if number is not None and self._items_by_entity.get(number) is item:
            del self._items_by_entity[number]
