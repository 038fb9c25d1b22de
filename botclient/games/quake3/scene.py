"""One map as it plays out: snapshots in, the world's players, missiles and events out."""

import math

from botclient.games import knowledge
from botclient.games.quake3 import numbering as game
from botclient.games.quake3.digest import ALL_AROUND, Digester, Entity
from botclient.games.quake3.flags import FlagWatcher
from botclient.games.quake3.items import ItemWatcher
from botclient.games.quake3.myself import Myself, powerup_names
from botclient.games.quake3.roster import Roster
from botclient.games.quake3.senses import VIEW_COSINE, Senses
from botclient.games.quake3.shots import ShotTracker
from botclient.games.quake3.tables import SPAWN_HEALTH, WEAPON_NAMES, weapon_of_means
from botclient.maps.level import Level
from botclient.world.events import Kill, MapStarted, Pickup, Sound, SoundKind
from botclient.world.open_ground import OpenGround
from botclient.world.state import World
from botclient.world.things import NEVER, Player, Projectile
from botclient.world.vector import ZERO, Vec3
from protocol.quake3.server_message import SNAPSHOT_RESTART_TOGGLE, Gamestate, Snapshot

MISSILE_EARSHOT = 300.0
_INVISIBLE_BEYOND = 200.0  # a player with invisibility shimmers up close, and shows when it fires
_LONGEST_STRIDE_MS = 200  # sightings further apart tell no velocity
_FASTEST = 2000.0  # anything faster was teleported
_RESPAWN_DELAY_MS = 1700
_AGEING_INTERVAL_MS = 200
_AUDIBLE = frozenset([*game.SOUNDS, game.EV_GLOBAL_ITEM_PICKUP])
_CROUCHED_TOP = 16 + 32  # as the top byte of `solid` holds it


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
        news = self.myself.update(snapshot.player, restarted)
        self.roster.follow_own_id()
        self._senses.refresh()
        self._shots.fired(news.shots)
        awaits_missiles = self._shots.awaits_missiles

        by_type: dict[int, list[Entity]] = {
            game.ET_PLAYER: [],
            game.ET_ITEM: [],
            game.ET_MISSILE: [],
            game.ET_MOVER: [],
        }
        happenings = []
        needs_everyone = self._senses.omniscient or awaits_missiles
        view = ALL_AROUND if needs_everyone else (*self._senses.eye, *self._senses.facing, VIEW_COSINE)
        for entity in self._digester.digest(snapshot.entities, snapshot.time_ms, view):
            if entity.type in by_type:
                by_type[entity.type].append(entity)
            if entity.event:
                happenings.append(entity)
        if self._terrain and by_type[game.ET_MOVER]:
            self._terrain.place_movers((each.model, each.position, each.angles) for each in by_type[game.ET_MOVER])
        targets = self._targets(by_type[game.ET_PLAYER], happenings) if awaits_missiles else {}
        self._see_players(by_type[game.ET_PLAYER], 0 if restarted else elapsed_ms)
        for entity in by_type[game.ET_ITEM]:
            self._items.track(entity)
        for item_number in news.picked_up:
            self._note_pickup(world.me.id, item_number, world.me.position)

        kills = [self._note_kill(entity) for entity in happenings if entity.event == game.EV_OBITUARY]
        self._shots.resolve(news, by_type[game.ET_MISSILE], happenings, targets, kills)
        for entity in happenings:
            if entity.event in _AUDIBLE:
                self._hear(entity)
        if by_type[game.ET_MISSILE] or world.projectiles_by_id:
            self._see_missiles(by_type[game.ET_MISSILE])
        self._items.survey()
        self.flags.locate()

    def _restart(self, match_start_ms: int) -> None:
        world = self._world
        world.events.append(MapStarted(world.time_ms, world.map_name))
        self._items.restart(min(match_start_ms, world.time_ms))
        self._died_ms.clear()
        for player in self.roster.everyone.values():
            knowledge.note_death(player, SPAWN_HEALTH)
            player.alive, player.last_seen_ms = True, NEVER
            player.kills = player.deaths = 0

    def _targets(self, players: list[Entity], happenings: list[Entity]) -> dict[int, Vec3]:
        """Return the enemies that a shot could have hurt in this frame: the living, and those who just died."""
        places = {entity.number: entity.position for entity in players if not entity.flags & game.EF_DEAD}
        places.update((entity.other, entity.position) for entity in happenings if entity.event == game.EV_OBITUARY)
        others, is_enemy = self._world.players_by_id, self._world.is_enemy
        return {number: place for number, place in places.items() if number in others and is_enemy(others[number])}

    def _see_players(self, entities: list[Entity], elapsed_ms: int) -> None:
        players = self._world.players_by_id
        for player in self._in_view:
            player.visible = False
        self._unaged_ms += elapsed_ms
        if self._unaged_ms >= _AGEING_INTERVAL_MS:
            self._age_players()
        self._in_view = []
        for entity in entities:
            if entity.number in players and not entity.flags & game.EF_DEAD and self._shows(entity):
                self._in_view.append(players[entity.number])
                self._see_player(self._in_view[-1], entity)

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

    def _shows(self, entity: Entity) -> bool:
        senses = self._senses
        if entity.powerups and "invisibility" in powerup_names(entity.powerups) and not senses.omniscient:
            hidden = not entity.flags & game.EF_FIRING and math.dist(senses.eye, entity.position) > _INVISIBLE_BEYOND
            return not hidden and senses.sees_player(entity.position)
        return senses.sees_player(entity.position)

    def _see_player(self, player: Player, entity: Entity) -> None:
        now = self._world.time_ms
        stride_ms = now - player.last_seen_ms
        player.on_ground = entity.ground != game.NO_ENTITY
        if stride_ms > _LONGEST_STRIDE_MS or player.last_sensed_ms != player.last_seen_ms:
            player.velocity = ZERO
        elif stride_ms > 0:
            (x, y, z), (old_x, old_y, old_z), rate = entity.position, player.position, 1000 / stride_ms
            # The mean over the stride is its velocity half a stride ago.
            fall = 0.0 if player.on_ground else self._world.motion.gravity * stride_ms / 2000
            velocity = Vec3((x - old_x) * rate, (y - old_y) * rate, (z - old_z) * rate - fall)
            player.velocity = velocity if velocity.length < _FASTEST else ZERO
        player.alive, player.position = True, entity.position
        pitch_deg, player.yaw_deg, _ = entity.angles
        player.pitch_deg = -math.remainder(pitch_deg, 360.0)
        player.crouched = entity.solid >> 16 == _CROUCHED_TOP
        player.firing = bool(entity.flags & game.EF_FIRING)
        player.weapon = WEAPON_NAMES.get(entity.weapon, "")
        player.powerups = powerup_names(entity.powerups)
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

    def _hear(self, entity: Entity) -> None:
        world, senses = self._world, self._senses
        if entity.event == game.EV_GLOBAL_ITEM_PICKUP and not senses.hears(entity.position):
            self._note_pickup(None, entity.parm, entity.position)  # announced to the whole map
        kind = game.SOUNDS.get(entity.event)
        if kind is None or (kind is SoundKind.EXPLOSION and entity.type != game.ET_GENERAL):
            return
        source = _source_of(entity)
        player = world.players_by_id.get(-1 if source is None else source)
        audible = senses.hears(entity.position)
        if source == world.me.id or not (audible or (player and player.visible)):
            return
        if kind is SoundKind.PICKUP:
            self._note_pickup(source, entity.parm, entity.position)
        elif kind is SoundKind.ITEM_RETURN:
            self._items.returned(entity.number)
        if not audible:
            return
        place = senses.by_ear(entity.position)
        world.events.append(Sound(world.time_ms, kind, place, source))
        if player is None or entity.event == game.EV_TELEPORT_OUT or self._died_ms.get(player.id) == world.time_ms:
            return
        if kind is SoundKind.PAIN:
            player.health = max(1, entity.parm)
        if not player.visible and not entity.flags & game.EF_DEAD:
            player.alive, player.position, player.velocity, player.last_sensed_ms = True, place, ZERO, world.time_ms


def _source_of(entity: Entity) -> int | None:
    """Return the player who caused an event."""
    if entity.number < game.MAX_CLIENTS:
        return entity.number
    if entity.event in (game.EV_TELEPORT_IN, game.EV_TELEPORT_OUT):
        return entity.client
    return entity.other if entity.type > game.ET_EVENTS and entity.flags & game.EF_PLAYER_EVENT else None
