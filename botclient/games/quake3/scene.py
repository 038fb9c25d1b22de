"""One map as it plays out: snapshots in, the world's players, missiles and events out."""

import math
from typing import NamedTuple

from botclient.games import knowledge
from botclient.games.quake3 import numbering as game
from botclient.games.quake3.digest import ITEM_EVENTS, NOBODY, Digester, Entity
from botclient.games.quake3.flags import FlagWatcher
from botclient.games.quake3.items import ItemRules, ItemWatcher
from botclient.games.quake3.maps.level import Level
from botclient.games.quake3.myself import Myself
from botclient.games.quake3.other_players import PlayerWatcher
from botclient.games.quake3.roster import Roster
from botclient.games.quake3.rules.choice import RulesetChoice
from botclient.games.quake3.senses import Senses
from botclient.games.quake3.shots import ShotTracker
from botclient.games.quake3.tables import WEAPON_NAMES, weapon_of_means
from botclient.games.respawn_times import RespawnTimes
from botclient.world.events import Kill, MapStarted, Pickup
from botclient.world.open_ground import OpenGround
from botclient.world.state import World
from botclient.world.things import Projectile, Team
from botclient.world.vector import Vec3
from protocol.quake3.message_kernel import Words
from protocol.quake3.server_message import SNAPSHOT_RESTART_TOGGLE, Gamestate, Snapshot

MISSILE_EARSHOT = 300.0
_LEAST_ITEMS_IN_PLACE = 0.5


class SceneSetup(NamedTuple):
    """`becomes_followed` lets a spectator's world be that of the player whom it follows, as a demo is watched."""

    rules: RulesetChoice
    omniscient: bool
    becomes_followed: bool
    weapon_respawn_s: int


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
        world.projectiles_by_id = {}
        self.roster = Roster(world, ruleset)
        self.myself = Myself(world, setup.rules)
        self._senses = Senses(world, self._terrain, setup.omniscient)
        self._digester = Digester(ruleset)
        self._players = PlayerWatcher(world)
        self._shots = ShotTracker(world, names_owners=ruleset.is_unlagged)
        spawns = level.item_spawns if level else None
        item_rules = ItemRules(ruleset.items, spawns, setup.weapon_respawn_s, RespawnTimes())
        self._items = ItemWatcher(world, self._senses, self._digester, item_rules)
        self._items.place(Digester(ruleset).digest(gamestate.baselines, 0))
        if self._items.share_in_place() < _LEAST_ITEMS_IN_PLACE:
            setup.rules.contradict("most items are not those that the map has in their places")
        self.flags = FlagWatcher(world, self.roster.everyone)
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
        if self._terrain and movers:
            self._terrain.place_movers((each.model, each.position, each.angles) for each in movers)
        targets = self._targets(entities, happenings) if happenings and self._shots.awaits_missiles else {}
        self._players.see(self._senses.sightings(entities), 0 if restarted else elapsed_ms)
        for entity in items:
            self._items.track(entity)
        for item_number in news.picked_up:
            self._note_pickup(world.me.id, item_number, world.me.position)

        kills = [self._note_kill(entity) for entity in happenings if entity.event == game.EV_OBITUARY]
        if news.died:
            self._setup.rules.check_death(any(kill.victim == world.me.id for kill in kills))
        self._shots.resolve(news, missiles, happenings, targets, kills)
        for entity in happenings:
            if entity.event in ITEM_EVENTS:
                self._notice_item(entity)
        self._players.hear(self._senses.noises(entities, self._digester.events))
        if missiles or world.projectiles_by_id:
            self._see_missiles(missiles)
        self._items.survey()
        self.flags.locate()

    def _slot_to_keep(self) -> int | None:
        own = self.roster.everyone.get(self._own_id)
        is_spectator = own is None or own.team is Team.SPECTATOR
        if is_spectator and self._setup.becomes_followed:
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
        self._players.restart(self.roster.everyone.values())

    def _targets(self, entities: Words, happenings: list[Entity]) -> dict[int, Vec3]:
        """Return the enemies that a burst could have hurt in this frame: the living, and those who just died."""
        if not any(entity.type == game.ET_GENERAL for entity in happenings):
            return {}
        sent = self._senses.sightings(entities, everyone=True)
        places = {each.number: Vec3(each.x, each.y, each.z) for each in sent}
        places.update((entity.other, entity.position) for entity in happenings if entity.event == game.EV_OBITUARY)
        others, is_enemy = self._world.players_by_id, self._world.is_enemy
        return {number: place for number, place in places.items() if number in others and is_enemy(others[number])}

    def _see_missiles(self, missiles: list[Entity]) -> None:
        world = self._world
        known, world.projectiles_by_id = world.projectiles_by_id, {}
        for entity in missiles:
            if projectile := known.get(entity.number) or self._notice_missile(entity):
                projectile.position, projectile.velocity = entity.position, entity.velocity
                world.projectiles_by_id[entity.number] = projectile

    def _notice_missile(self, entity: Entity) -> Projectile | None:
        """Return a new projectile, if we fired it, hear it close by, or see it."""
        weapon = WEAPON_NAMES.get(entity.weapon)
        if weapon is None:
            return None
        owner: int | None
        if self._shots.owns(entity.number):
            owner = self._world.me.id
        elif math.dist(self._senses.eye, entity.position) < MISSILE_EARSHOT or self._senses.sees(entity.position):
            owner = entity.other if self._setup.rules.ruleset.is_unlagged else None
        else:
            return None
        return Projectile(entity.number, weapon, entity.position, entity.velocity, owner, self._world.time_ms)

    def _note_kill(self, obituary: Entity) -> Kill:
        world, everyone = self._world, self.roster.everyone
        victim = obituary.other
        killer = obituary.other2 if obituary.other2 < game.MAX_CLIENTS else None
        means = self._setup.rules.ruleset.means_name(obituary.parm)
        witnessed = world.me.id in (killer, victim) or self._senses.sees(obituary.position)
        place = obituary.position if witnessed else None
        kill = Kill(world.time_ms, killer, victim, means, weapon_of_means(means), place)
        world.events.append(kill)
        if victim in everyone:
            self._players.died(everyone[victim])
        if killer in everyone and killer != victim:
            everyone[killer].kills += 1
        return kill

    def _note_pickup(self, player_id: int | None, item_number: int, near: Vec3) -> None:
        world = self._world
        if item := self._items.taken(item_number, near):
            world.events.append(Pickup(world.time_ms, player_id, item.name, item.kind, item.position))
            if player_id in world.players_by_id:
                knowledge.note_pickup(world.players_by_id[player_id], item)

    def _notice_item(self, entity: Entity) -> None:
        world, is_audible = self._world, self._senses.hears(entity.position)
        if entity.event == game.EV_GLOBAL_ITEM_PICKUP:
            if not is_audible:
                self._note_pickup(None, entity.parm, entity.position)  # announced to the whole map
        elif entity.event == game.EV_ITEM_RESPAWN:
            if is_audible:
                self._items.returned(entity.number)
        elif entity.source != world.me.id:
            taker = world.players_by_id.get(entity.source)
            if is_audible or (taker and taker.visible):
                self._note_pickup(None if entity.source == NOBODY else entity.source, entity.parm, entity.position)
