"""One map as it plays out: snapshots in, the world's players, missiles and events out."""

import math
from collections.abc import Iterable

from botclient.games import knowledge
from botclient.games.quake3 import numbering as game
from botclient.games.quake3.digest import ITEM_EVENTS, NOBODY, Digester, Entity
from botclient.games.quake3.flags import FlagWatcher
from botclient.games.quake3.items import ItemWatcher
from botclient.games.quake3.maps.level import Level
from botclient.games.quake3.myself import Myself, powerup_names
from botclient.games.quake3.roster import Roster
from botclient.games.quake3.senses import Noise, Senses, Sighting
from botclient.games.quake3.shots import ShotTracker
from botclient.games.quake3.tables import SPAWN_HEALTH, WEAPON_NAMES, weapon_of_means
from botclient.world.events import Kill, MapStarted, Pickup, Sound
from botclient.world.open_ground import OpenGround
from botclient.world.state import World
from botclient.world.things import NEVER, Player, Projectile
from botclient.world.vector import ZERO, Vec3, new_tuple
from protocol.quake3.message_kernel import Words
from protocol.quake3.server_message import SNAPSHOT_RESTART_TOGGLE, Gamestate, Snapshot

MISSILE_EARSHOT = 300.0
_LONGEST_STRIDE_MS = 200  # sightings further apart tell no velocity
_FASTEST = 2000.0  # anything faster was teleported
_RESPAWN_DELAY_MS = 1700
_AGEING_INTERVAL_MS = 200


class Scene:
    def __init__(
        self, world: World, gamestate: Gamestate, level: Level | None, omniscient: bool, weapon_respawn_s: int
    ) -> None:
        self._world = world
        self.dialect = game.detect_dialect(gamestate.configstrings)
        self._terrain = level.terrain() if level else None
        world.terrain = self._terrain or OpenGround(floor_z=-math.inf)
        world.navigation, world.trip = level.navigation() if level and level.has_graph else None, None
        world.projectiles_by_id = {}
        self.roster = Roster(world, self.dialect)
        self.myself = Myself(world, self.dialect)
        self._senses = Senses(world, self._terrain, omniscient)
        self._digester = Digester()
        self._shots = ShotTracker(world, self.dialect)
        spawns = level.item_spawns if level else None
        self._items = ItemWatcher(world, self._senses, self._digester, gamestate.baselines, spawns, weapon_respawn_s)
        self.flags = FlagWatcher(world, self.roster.everyone)
        self._restart_toggle: int | None = None
        self._died_ms: dict[int, int] = {}
        self._in_view: list[Player] = []
        self._unaged_ms = 0

    def see(self, snapshot: Snapshot, match_start_ms: int) -> None:
        world = self._world
        elapsed_ms, world.time_ms = snapshot.time_ms - world.time_ms, snapshot.time_ms
        toggle = snapshot.flags & SNAPSHOT_RESTART_TOGGLE
        restarted, self._restart_toggle = toggle != self._restart_toggle, toggle
        if restarted:
            self._restart(match_start_ms)
        news = self.myself.update(snapshot, restarted)
        self.roster.follow_own_id()
        self._senses.refresh()
        self._shots.fired(news.shots)

        entities = snapshot.entities
        missiles, movers, items, happenings = self._sort(self._digester.digest(entities, world.time_ms, world.me.id))
        if self._terrain and movers:
            self._terrain.place_movers((each.model, each.position, each.angles) for each in movers)
        targets = self._targets(entities, happenings) if happenings and self._shots.awaits_missiles else {}
        self._see_players(self._senses.sightings(entities), 0 if restarted else elapsed_ms)
        for entity in items:
            self._items.track(entity)
        for item_number in news.picked_up:
            self._note_pickup(world.me.id, item_number, world.me.position)

        kills = [self._note_kill(entity) for entity in happenings if entity.event == game.EV_OBITUARY]
        self._shots.resolve(news, missiles, happenings, targets, kills)
        for entity in happenings:
            if entity.event in ITEM_EVENTS:
                self._notice_item(entity)
        self._hear(self._senses.noises(entities, self._digester.events))
        if missiles or world.projectiles_by_id:
            self._see_missiles(missiles)
        self._items.survey()
        self.flags.locate()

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
        self._died_ms.clear()
        for player in self.roster.everyone.values():
            knowledge.note_death(player, SPAWN_HEALTH)
            player.alive, player.last_seen_ms = True, NEVER
            player.kills = player.deaths = 0

    def _targets(self, entities: Words, happenings: list[Entity]) -> dict[int, Vec3]:
        """Return the enemies that a burst could have hurt in this frame: the living, and those who just died."""
        if not any(entity.type == game.ET_GENERAL for entity in happenings):
            return {}
        places = {each[0]: new_tuple(Vec3, each[6:9]) for each in self._senses.sightings(entities, everyone=True)}
        places.update((entity.other, entity.position) for entity in happenings if entity.event == game.EV_OBITUARY)
        others, is_enemy = self._world.players_by_id, self._world.is_enemy
        return {number: place for number, place in places.items() if number in others and is_enemy(others[number])}

    def _see_players(self, sightings: Iterable[Sighting], elapsed_ms: int) -> None:
        players = self._world.players_by_id
        for player in self._in_view:
            player.visible = False
        self._unaged_ms += elapsed_ms
        if self._unaged_ms >= _AGEING_INTERVAL_MS:
            self._age_players()
        self._in_view = []
        for sighting in sightings:
            if seen := players.get(sighting[0]):
                self._in_view.append(seen)
                self._see_player(seen, sighting)

    def _age_players(self) -> None:
        """The dead come back, and what is above 100 ticks away at one point a second."""
        now, decay, self._unaged_ms = self._world.time_ms, self._unaged_ms / 1000, 0
        for player in self._world.players_by_id.values():
            if player.alive or now - self._died_ms.get(player.id, NEVER) >= _RESPAWN_DELAY_MS:
                player.alive = True
                if player.health > 100:
                    player.health = max(100, player.health - decay)
                if player.armor > 100:
                    player.armor = max(100, player.armor - decay)

    def _see_player(self, player: Player, sighting: Sighting) -> None:
        _, weapon, powerups, player.on_ground, player.crouched, player.firing, x, y, z, pitch_deg, yaw_deg = sighting
        now = self._world.time_ms
        stride_ms = now - player.last_seen_ms
        if stride_ms > _LONGEST_STRIDE_MS or player.last_sensed_ms != player.last_seen_ms:
            player.velocity = ZERO
        elif stride_ms > 0:
            (old_x, old_y, old_z), rate = player.position, 1000 / stride_ms
            # The mean over the stride is its velocity half a stride ago.
            fall = 0.0 if player.on_ground else self._world.motion.gravity * stride_ms / 2000
            velocity = (x - old_x) * rate, (y - old_y) * rate, (z - old_z) * rate - fall
            player.velocity = new_tuple(Vec3, velocity) if math.hypot(*velocity) < _FASTEST else ZERO
        player.alive, player.position = True, new_tuple(Vec3, (x, y, z))
        player.pitch_deg, player.yaw_deg = -math.remainder(pitch_deg, 360.0), yaw_deg
        player.weapon, player.powerups = WEAPON_NAMES.get(weapon, ""), powerup_names(powerups)
        knowledge.note_sighting(player, now)

    def _see_missiles(self, missiles: list[Entity]) -> None:
        world, senses = self._world, self._senses
        known, world.projectiles_by_id = world.projectiles_by_id, {}
        for entity in missiles:
            weapon = WEAPON_NAMES.get(entity.weapon)
            projectile = known.get(entity.number)
            if weapon and projectile is None:
                is_ours = self._shots.owns(entity.number)
                if is_ours or math.dist(senses.eye, entity.position) < MISSILE_EARSHOT or senses.sees(entity.position):
                    owner = world.me.id if is_ours else entity.other if self.dialect.is_unlagged else None
                    projectile = Projectile(entity.number, weapon, ZERO, ZERO, owner, world.time_ms)
            if projectile:
                projectile.position, projectile.velocity = entity.position, entity.velocity
                world.projectiles_by_id[entity.number] = projectile

    def _note_kill(self, entity: Entity) -> Kill:
        world, everyone = self._world, self.roster.everyone
        killer = entity.other2 if entity.other2 < game.MAX_CLIENTS else None
        means = self.dialect.means_name(entity.parm)
        witnessed = world.me.id in (killer, entity.other) or self._senses.sees(entity.position)
        kill = Kill(
            world.time_ms, killer, entity.other, means, weapon_of_means(means), entity.position if witnessed else None
        )
        world.events.append(kill)
        if victim := everyone.get(kill.victim):
            victim.deaths += 1
            knowledge.note_death(victim, SPAWN_HEALTH)
            self._died_ms[victim.id] = world.time_ms
        if killer in everyone and killer != kill.victim:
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

    def _hear(self, noises: Iterable[Noise]) -> None:
        now, events, players = self._world.time_ms, self._world.events, self._world.players_by_id
        for event, parm, source, is_dead, x, y, z in noises:
            place = new_tuple(Vec3, (x, y, z))
            events.append(Sound(now, game.SOUNDS[event], place, None if source == NOBODY else source))
            player = players.get(source)
            if player is None or event == game.EV_TELEPORT_OUT or self._died_ms.get(source) == now:
                continue
            if event == game.EV_PAIN:
                player.health = max(1, parm)
            if not player.visible and not is_dead:
                player.alive, player.position, player.velocity, player.last_sensed_ms = True, place, ZERO, now
