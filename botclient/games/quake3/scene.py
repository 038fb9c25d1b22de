"""One map as it plays out: snapshots in, the world's players, missiles and events out."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from botclient.games import knowledge
from botclient.games.quake3 import numbering as game
from botclient.games.quake3.digest import ITEM_EVENTS, Digester, Entity
from botclient.games.quake3.flags import FlagWatcher
from botclient.games.quake3.items import ItemRules, ItemWatcher
from botclient.games.quake3.maps.level import Level
from botclient.games.quake3.missiles import MissileWatcher
from botclient.games.quake3.movers import MoverWatcher
from botclient.games.quake3.mutators import HealingWatcher
from botclient.games.quake3.myself import Myself
from botclient.games.quake3.objectives import ObjectiveWatcher
from botclient.games.quake3.other_players import PlayerWatcher
from botclient.games.quake3.roster import Roster
from botclient.games.quake3.rules.choice import RulesetChoice
from botclient.games.quake3.senses import Senses
from botclient.games.quake3.shots import ShotTracker
from botclient.games.quake3.tables import weapon_of_means
from botclient.games.respawn_times import RespawnTimes
from botclient.world.events import Kill, MapStarted, Pickup
from botclient.world.open_ground import OpenGround
from botclient.world.state import World
from botclient.world.things import Item, Team
from botclient.world.vector import Vec3
from protocol.quake3.server_message import SNAPSHOT_RESTART_TOGGLE, Gamestate, Snapshot

_LEAST_ITEMS_IN_PLACE = 0.5
_JUST_SEEN_MS = 100


class SceneSetup(NamedTuple):
    """`becomes_followed` lets a spectator's world be that of the player whom it follows, as a demo is watched."""

    rules: RulesetChoice
    omniscient: bool
    becomes_followed: bool
    weapon_respawn_s: int
    server_info: Mapping[str, str]


class Scene:
    """Hands each snapshot of one map to the watchers of its parts, in the order in which they depend on each other."""

    def __init__(self, world: World, gamestate: Gamestate, level: Level | None, setup: SceneSetup) -> None:
        self._world = world
        self._setup = setup
        self._own_id = gamestate.client_number
        ruleset = setup.rules.ruleset
        self._terrain = level.terrain() if level else None
        world.terrain = self._terrain or OpenGround(floor_z=-math.inf)
        world.navigation = level.navigation() if level and level.has_graph else None
        world.trip = None
        self.roster = Roster(world, ruleset)
        self.myself = Myself(world, setup.rules, setup.omniscient)
        self._senses = Senses(world, self._terrain, setup.omniscient)
        self._digester = Digester(ruleset)
        self._players = PlayerWatcher(world, self._senses, self.roster.voices, ruleset.spawn_protection_ms)
        self._shots = ShotTracker(world, names_owners=ruleset.is_unlagged, counts_hits=setup.omniscient)
        self._missiles = MissileWatcher(world, self._senses, self._shots, names_owners=ruleset.is_unlagged)
        self._movers = None
        if level and self._terrain and level.geometry.movers:
            self._movers = MoverWatcher(self._terrain, level.geometry.movers, self._senses)
        spawns = level.item_spawns if level else None
        item_rules = ItemRules(ruleset.items, spawns, setup.weapon_respawn_s, RespawnTimes())
        self._items = ItemWatcher(world, self._senses, self._digester, item_rules)
        self._items.place(Digester(ruleset).digest(gamestate.baselines, 0))
        if self._items.share_in_place() < _LEAST_ITEMS_IN_PLACE:
            setup.rules.contradict("most items are not those that the map has in their places")
        self.flags = FlagWatcher(world, self.roster.everyone)
        self.objectives = ObjectiveWatcher(world, level.objective_spots if level else (), setup.server_info)
        self._healing = HealingWatcher(world)
        self._restart_toggle: int | None = None

    def see(self, snapshot: Snapshot, match_start_ms: int) -> None:
        world = self._world
        elapsed_ms = snapshot.time_ms - world.time_ms
        world.time_ms = snapshot.time_ms
        toggle = snapshot.flags & SNAPSHOT_RESTART_TOGGLE
        restarted = toggle != self._restart_toggle
        self._restart_toggle = toggle
        if restarted:
            self._restart(match_start_ms)
        news = self.myself.update(snapshot, restarted, self._slot_to_keep())
        self.roster.follow_own_id()
        self._senses.refresh()
        self._shots.fired(news.shots)

        entities = snapshot.entities
        missiles, movers, items, happenings = self._sort(self._digester.digest(entities, world.time_ms, world.me.id))
        if self._movers:
            self._movers.see(movers)
        self._players.see(self._senses.sightings(entities), 0 if restarted else elapsed_ms)
        for entity in items:
            self._items.track(entity)
        for item_number in news.picked_up:
            self._note_pickup(world.me.id, self._items.taken(item_number, world.me.position))

        kills = [self._note_kill(each) for each in happenings if each.event == game.EV_OBITUARY] if happenings else []
        if news.died:
            self._setup.rules.check_death(any(kill.victim == world.me.id for kill in kills))
        self._shots.resolve(news, missiles, happenings, kills)
        for entity in happenings:
            if entity.event in ITEM_EVENTS:
                self._notice_item(entity)
        if self._digester.has_events:
            self._players.hear(self._senses.noises(entities, self._digester.events))
        if missiles or world.projectiles_by_id:
            self._missiles.see(missiles, elapsed_ms)
        if restarted or knowledge.is_turn(world, world.time_ms - elapsed_ms, knowledge.SURVEY_INTERVAL_MS):
            for loss in self._items.survey():
                self._players.suspect_of_taking(loss.item, loss.there_ms)
        if world.flags:
            self.flags.locate()
        self.objectives.publish()
        if news.is_healed and not news.picked_up:
            self._healing.note_healing(has_hit=news.hits > 0)
        elif news.hits:
            self._healing.note_hit_without_healing()

    def _slot_to_keep(self) -> int | None:
        if self._setup.becomes_followed:
            own = self.roster.everyone.get(self._own_id)
            if own is None or own.team is Team.SPECTATOR:
                return None
        self._world.me.id = self._own_id
        return self._own_id

    @staticmethod
    def _sort(entities: list[Entity]) -> tuple[list[Entity], ...]:
        """Return the missiles, the movers, the items, and all that have an event."""
        missiles, movers, items, happenings = [], [], [], []
        for entity in entities:
            kind = entity.type
            if kind == game.ET_MISSILE:
                missiles.append(entity)
            elif kind == game.ET_MOVER:
                movers.append(entity)
            elif kind == game.ET_ITEM:
                items.append(entity)
            if entity.event:
                happenings.append(entity)
        return missiles, movers, items, happenings

    def _restart(self, match_start_ms: int) -> None:
        world = self._world
        world.events.append(MapStarted(world.time_ms, world.map_name))
        self._items.restart(min(match_start_ms, world.time_ms))
        self.objectives.restart()
        self._players.restart(self.roster.everyone.values())

    def _note_kill(self, obituary: Entity) -> Kill:
        world, everyone = self._world, self.roster.everyone
        victim = obituary.other
        killer = obituary.other2 if obituary.other2 < game.MAX_CLIENTS else None
        means = self._setup.rules.ruleset.means_name(obituary.parm)
        kill = Kill(world.time_ms, killer, victim, means, weapon_of_means(means), self._place_of_death(obituary))
        world.events.append(kill)
        if victim in everyone:
            self._players.died(everyone[victim])
        if killer in everyone and killer != victim:
            everyone[killer].kills += 1
        return kill

    def _place_of_death(self, obituary: Entity) -> Vec3 | None:
        world, senses = self._world, self._senses
        if obituary.other == world.me.id or senses.sees(obituary.position):
            return obituary.position
        victim = world.players_by_id.get(obituary.other)
        if victim and world.time_ms - victim.last_seen_ms <= _JUST_SEEN_MS:
            return victim.position
        if obituary.other2 == world.me.id and senses.hears(obituary.position):
            return senses.place_of_sound(obituary.position)
        return None

    def _note_pickup(self, player_id: int | None, item: Item | None) -> None:
        world = self._world
        if item:
            world.events.append(Pickup(world.time_ms, player_id, item.name, item.kind, item.position))
            if player_id in world.players_by_id:
                knowledge.note_pickup(world.players_by_id[player_id], item)

    def _notice_item(self, entity: Entity) -> None:
        is_audible = self._senses.hears(entity.position)
        if entity.event == game.EV_GLOBAL_ITEM_PICKUP:
            if not is_audible:  # or else we hear its taker too
                opponent = knowledge.only_opponent(self._world)
                self._note_pickup(opponent.id if opponent else None, self._items.heard_taken(entity.parm, None))
        elif entity.event == game.EV_ITEM_RESPAWN:
            if is_audible:
                self._items.returned(entity.number)
        elif entity.source != self._world.me.id:
            self._notice_pickup(entity, is_audible)

    def _notice_pickup(self, entity: Entity, is_audible: bool) -> None:
        taker = self._players.taker_of(entity.source)
        taker_id = taker.id if taker else None
        if self._senses.omniscient or (taker and taker.visible):
            self._note_pickup(taker_id, self._items.taken(entity.parm, entity.position))
        elif is_audible:
            heard_at = self._senses.place_of_sound(entity.position)
            self._note_pickup(taker_id, self._items.heard_taken(entity.parm, heard_at))
