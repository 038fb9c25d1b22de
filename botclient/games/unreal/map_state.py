"""One map's messages, applied to the world."""

import itertools
import math

from botclient.games import knowledge
from botclient.games.unreal import units
from botclient.games.unreal.domination import DominationWatcher
from botclient.games.unreal.inventory import Inventory
from botclient.games.unreal.items import ItemWatcher
from botclient.games.unreal.nav_layout import NavLayout
from botclient.games.unreal.roster import TEAMS, Roster, clean_name, is_on_ground
from botclient.games.unreal.shots import ShotTracker
from botclient.games.unreal.tables import DOUBLE_DAMAGE, weapon_of
from botclient.games.unreal.terrain import TracedTerrain
from botclient.games.unreal.zone_sight import ZoneSight
from botclient.world.events import DamageTaken, Spawned
from botclient.world.state import World
from botclient.world.terrain import Motion
from botclient.world.things import Projectile, Team
from protocol.gamebots import exports, messages
from protocol.gamebots.records import Rotator, Vector
from protocol.gamebots.stream import Batch, Handshake, Message

_SAME_PLACE = 1.0


class MapState:
    """Holds all that lasts for one map, and hands each message to the part that applies it to the world."""

    def __init__(self, world: World, handshake: Handshake, omniscient: bool) -> None:
        self._world = world
        self.dialect = handshake.dialect
        """Which game the server runs."""
        self.layout = NavLayout(handshake)
        """The server's nav points and edges."""
        self.zone_sight = ZoneSight(self.layout)
        """Which zones see each other."""
        self.terrain = TracedTerrain(self.layout, self.zone_sight)
        """The world's terrain."""
        world.terrain = self.terrain
        self.roster = Roster(world, omniscient)
        """The other players."""
        self.inventory = Inventory(world)
        """Our weapons in this life."""
        self.server_yaw_deg = 0.0
        """Where the server last said that we face."""
        self.own_view: tuple[float, float] | None = None
        """The yaw and pitch that we last asked for. The server's report lags, and its pitch has only 256 steps."""
        self._items = ItemWatcher(world, self.roster, handshake)
        self._domination = DominationWatcher(world, handshake)
        self._shots = ShotTracker(world)
        self._projectiles: dict[str, Projectile] = {}
        self._projectile_numbers = itertools.count()
        self._is_in_water = False
        for listed in handshake.others:
            if isinstance(listed, exports.Player):
                self.roster.see(listed, announce=False)

    def see(self, batch: Batch) -> None:
        """Apply a batch, which lists all that is in view."""
        world = self._world
        self.roster.begin_batch()
        self._items.begin_batch()
        earlier, self._projectiles = self._projectiles, {}
        for message in batch.messages:
            if isinstance(message, messages.Projectile):
                self._see_projectile(message, earlier.get(message.id))
            else:
                self.take(message)
        world.projectiles_by_id = {projectile.id: projectile for projectile in self._projectiles.values()}
        world.me.powerups |= self._items.own_flags
        world.me.carrying = len(self._items.own_flags)
        self.terrain.sightings = [(world.me.eye, player.position) for player in world.players.visible()]
        self._items.end_batch()
        self._shots.settle()

    def take(self, message: Message) -> None:
        """Apply one message. Those that tell us nothing are passed over."""
        match message:
            case messages.Ray():
                self.terrain.geometry.note_trace(message)
            case messages.Traced():
                if not self.zone_sight.take(message):
                    self.terrain.geometry.note_trace(message)
            case exports.NavPoint(id=lift, location=Vector() as location) if lift in self.layout.lifts:
                self.layout.lifts[lift] = units.origin(location)
            case exports.NavPoint():
                self._items.see_spot(message)
                self._domination.see(message)
            case exports.Item():
                self._items.see(message)
            case exports.Player():
                self.roster.see(message)
            case messages.Flag():
                self._items.see_flag(message)
            case messages.PickupNoise():
                self._items.hear(message)
            case messages.Noise():
                self.roster.hear(message)
            case messages.PlayerScore():
                self.roster.score(message)
            case messages.TeamScore() if message.team in TEAMS:
                knowledge.note_team_score(self._world, TEAMS[message.team], message.score)
            case messages.GlobalChat() | messages.TeamChat():
                self.roster.chat(message)
            case messages.Joined():
                self.roster.meet(message.id, message.name)
            case messages.Left():
                self.roster.leave(message.id)
            case messages.Killed() if message.id != self.roster.own_id:  # ours comes as DIE
                if kill := self.roster.kill(message.killer, message.id, message.damage_type):
                    self._shots.kill(kill)
            case _:
                self._take_own(message)

    def _take_own(self, message: Message) -> None:
        world, me = self._world, self._world.me
        match message:
            case messages.Myself():
                self._see_myself(message)
            case messages.Pose() if me.alive:
                self._place(message.loc, message.rot, message.vel, world.motion.crouched)
            case messages.Inited():
                self.roster.recognise_self(message.bot_id)
                me.max_health = max(1, message.health_full)
            case messages.Spawn():
                me.alive = False  # until a batch places us
                self.inventory, self._is_in_water = Inventory(world), False
            case messages.Died():
                self.roster.kill(message.killer, self.roster.own_id, message.damage_type)
                self._shots.died()
                me.alive, me.health = False, 0
                self.roster.begin_batch()
            case messages.Damaged():
                attacker = self.roster.seen_number_of(message.instigator)
                seen = None if attacker is None else world.players_by_id.get(attacker)
                direction = (seen.position - me.position).unit() if seen and seen.located else None
                world.events.append(DamageTaken(world.time_ms, message.damage, attacker, direction))
            case messages.Hit():
                self._shots.hit(weapon_of(message.damage_type), self.roster.seen_number_of(message.id), message.damage)
            case messages.PickedUp():
                if self.inventory.pick_up(message) and me.alive:  # the weapons that we start with come as pickups too
                    self._items.taken(message)
            case messages.InventoryAdded():
                self.inventory.add(message)
            case messages.InventoryLost() | messages.Thrown():
                self.inventory.lose(message.id)
            case messages.WeaponRaised() | messages.WeaponLowered():
                self.inventory.count(message)
            case messages.VolumeChanged():
                self._is_in_water = message.water_volume

    def _see_myself(self, now: messages.Myself) -> None:
        world, me = self._world, self._world.me
        if not self.roster.own_id:
            self.roster.recognise_self(now.bot_id or now.id.removeprefix("SELF_"))
        is_new_life = not me.alive and now.health > 0
        me.alive = now.health > 0
        if is_new_life:
            self.own_view = None
        self._place(now.location, now.rotation, now.velocity, now.crouched)
        me.name, me.health, me.armor = clean_name(now.name), now.health, now.armor
        me.team = TEAMS.get(now.team, Team.FREE) if world.mode.has_teams else Team.FREE
        is_doubled = units.milliseconds(now.u_damage_time) > world.time_ms or "udamage" in now.power_up.lower()
        me.powerups = frozenset({DOUBLE_DAMAGE}) if is_doubled else frozenset()
        self._shots.fired(*self.inventory.update(now))
        if is_new_life:
            world.events.append(Spawned(world.time_ms, me.position))

    def _place(self, location: Vector, rotation: Rotator, velocity: Vector, crouched: bool) -> None:
        me = self._world.me
        me.position, me.velocity = units.origin(location), units.vector(velocity)
        me.on_ground = is_on_ground(me.velocity) and not self._is_in_water
        reported = units.angles_deg(rotation)
        self.server_yaw_deg = reported[0]
        me.yaw_deg, me.pitch_deg = self.own_view or reported
        self._world.exact_motion = Motion(me.position, me.velocity, me.on_ground, crouched, gravity=units.GRAVITY)
        self.terrain.swimmer = me.position if self._is_in_water else None
        self.terrain.follow(self._world.exact_motion)

    def _see_projectile(self, seen: messages.Projectile, projectile: Projectile | None) -> None:
        world, weapon = self._world, weapon_of(seen.type)
        position, velocity = units.vector(seen.location), units.vector(seen.velocity)
        if weapon is None or not self.roster.is_in_view(position):
            return
        if projectile is None:
            projectile = Projectile(next(self._projectile_numbers), weapon, position, velocity)
            is_ours = seen.origin and math.dist(units.origin(seen.origin), world.me.position) < _SAME_PLACE
            projectile.owner = world.me.id if is_ours else knowledge.shooter_of(world, projectile)
            projectile.noticed_ms = world.time_ms
        projectile.position, projectile.velocity = position, velocity
        self._projectiles[seen.id] = projectile
