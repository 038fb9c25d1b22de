"""Controls in, commands out. GameBots has no keys or mouse: a bot names places to run to, look at and shoot at."""

import math
from collections.abc import Iterator

from botclient.games.unreal import units
from botclient.games.unreal.map_state import MapState
from botclient.games.unreal.tables import MELEE
from botclient.games.unreal.terrain import LEAST_MOVE, SHORT_MOVE
from botclient.world.intent import Controls
from botclient.world.state import World
from botclient.world.things import NEVER
from botclient.world.vector import Vec3
from protocol.gamebots import commands
from protocol.gamebots.records import Record, Rotator
from protocol.gamebots.stream import Dialect

RAYS = 16
"""How many rays feel for walls, all round the player."""
RAY_LENGTH = 512.0
"""In game units."""
TRACES_PER_STEP = 10
"""It keeps commands under 20 kB a game second."""

_UT3_RAYS_PER_STEP = 4  # its steps are twice as long, and get twice the traces
_RUN_AHEAD, _LOOK_AHEAD = 160.0, 1000.0
_DOUBLE_JUMP_DELAY_S = 0.36  # the top of the first jump
_SWITCH_RETRY_MS = _DODGE_INTERVAL_MS = 1000
_CHARGE_MS = 300
_RESPAWN_RETRY_MS = 3000  # a repeat that arrives late would kill the new life
_RAY_STRIDE = 5  # it has no factor in common with RAYS, so each comes round, and those of one step lie far apart
_LONG_VECTOR = 100.0  # a direction keeps its precision at two decimals
_FULL_MOVE = 0.99
_LEAST_LEVEL_SHARE = 0.1  # of a view that is nearly vertical
_LONGEST_SHOT = 8192.0
_OLD_BATCH_INTERVAL_S, _BATCH_INTERVAL_S = 0.1, 0.05
_FREE_TURNING = Rotator(1_000_000, 1_000_000, 2048)  # the character's turn rate is the limit, as a mouse has none


def setup_commands(dialect: Dialect) -> Iterator[Record]:
    """Yield what follows INITED."""
    if dialect is Dialect.UT2004:
        for ray in range(RAYS):
            direction = units.unreal_direction(Vec3.from_angles(360 * ray / RAYS) * _LONG_VECTOR)
            yield commands.AddRay(id=f"R{ray}", direction=direction, length=units.unreal_length(RAY_LENGTH))
    # UT3 and builds from before 2018 ignore a time under 0.1, and so keep the first.
    yield commands.Configure(vision_time=_OLD_BATCH_INTERVAL_S, rotation_rate=_FREE_TURNING, draw_trace_lines=False)
    yield commands.Configure(
        vision_time=_BATCH_INTERVAL_S, auto_trace=dialect is Dialect.UT2004, sync_nav_points_off=False
    )


class CommandWriter:
    """Turns one player's controls into GameBots commands, for one map."""

    def __init__(self, world: World, map_state: MapState) -> None:
        self._world = world
        self._map_state = map_state
        self._next_ray = 0
        self._dodged_ms = self._respawned_ms = NEVER
        self._forget_life()

    def commands(self, controls: Controls) -> Iterator[Record]:
        """Yield a step's commands. The last is always the one that sets the view."""
        world, me = self._world, self._world.me
        if not me.alive or self._map_state.own_view is None:
            self._forget_life()
        if not me.alive:
            return
        if controls.respawn and world.time_ms - self._respawned_ms >= _RESPAWN_RETRY_MS:
            self._respawned_ms = world.time_ms
            yield commands.Respawn()
        self._map_state.own_view = controls.yaw_deg, controls.pitch_deg
        facing = Vec3.from_angles(controls.yaw_deg, controls.pitch_deg)
        eye = world.terrain.simulate(world.motion, controls.move, world.latency.command_ms).motion.position
        eye = eye.raised(me.eye_height)
        yield from self._traces()
        yield from self._change_weapon(controls.weapon)
        yield from self._trigger(controls, eye, facing)
        yield from self._jumps_and_crouch(controls)
        yield from self._run(controls.move, eye + facing * _LOOK_AHEAD)

    def _forget_life(self) -> None:
        self._firing_since_ms: int | None = None
        self._switch_asked = "", NEVER
        self._is_moving = self._is_crouching = False

    def _traces(self) -> Iterator[Record]:
        me, count = self._world.me, TRACES_PER_STEP
        if self._map_state.dialect is Dialect.UT3:  # its rays do not tell where they hit
            centre = me.position.raised(units.CENTRE_ABOVE_ORIGIN)
            count = 2 * TRACES_PER_STEP - _UT3_RAYS_PER_STEP
            for _ in range(_UT3_RAYS_PER_STEP):
                self._next_ray = (self._next_ray + _RAY_STRIDE) % RAYS
                end = centre + Vec3.from_angles(me.yaw_deg + 360 * self._next_ray / RAYS) * RAY_LENGTH
                yield commands.Trace(id="R", from_=units.unreal_point(centre), to=units.unreal_point(end))
        yield from self._map_state.terrain.geometry.take_questions(me.position, self._world.time_ms, count)

    def _change_weapon(self, wanted: str) -> Iterator[Record]:
        """Asking again would start the change afresh."""
        now, server_id = self._world.time_ms, self._map_state.inventory.ids.get(wanted)
        asked, asked_ms = self._switch_asked
        is_pending = wanted == asked and now - asked_ms < _SWITCH_RETRY_MS
        if server_id and wanted != self._world.me.weapon and not is_pending:
            self._switch_asked = wanted, now
            yield commands.ChangeWeapon(id=server_id)

    def _trigger(self, controls: Controls, eye: Vec3, facing: Vec3) -> Iterator[Record]:
        me, now, since_ms = self._world.me, self._world.time_ms, self._firing_since_ms
        is_charged = me.weapon == MELEE and not controls.alt_fire and since_ms and now - since_ms >= _CHARGE_MS
        is_switching = controls.weapon != me.weapon and controls.weapon in self._map_state.inventory.ids
        if controls.fire and not is_charged and not is_switching:
            self._firing_since_ms = now if since_ms is None else since_ms
            target = units.unreal_point(self._shot_target(eye, facing, controls.alt_fire))
            yield commands.Shoot(location=target, alt=controls.alt_fire)
        elif since_ms is not None:
            self._firing_since_ms = None
            yield commands.StopShooting()

    def _shot_target(self, eye: Vec3, facing: Vec3, is_alternate: bool) -> Vec3:
        """Return the point of our shot's path at the enemy's range.

        The server shoots at it from the muzzle, not from the eye, and works out a lob's arc by itself.
        """
        world = self._world
        enemy = max(world.enemies.visible(), key=lambda each: (each.position - eye).unit().dot(facing), default=None)
        across = math.dist(eye[:2], enemy.position[:2]) if enemy else _LOOK_AHEAD / 2
        distance = min(max(across / max(facing.flat().length, _LEAST_LEVEL_SHARE), SHORT_MOVE), _LONGEST_SHOT)
        weapon = world.weapons.get(world.me.weapon)
        if weapon and weapon.alternate and is_alternate:
            weapon = weapon.alternate
        fall = weapon.gravity * (distance / weapon.speed) ** 2 / 2 if weapon and weapon.gravity else 0.0
        return (eye + facing * distance).raised(-fall)

    def _jumps_and_crouch(self, controls: Controls) -> Iterator[Record]:
        me, now = self._world.me, self._world.time_ms
        if controls.crouch != self._is_crouching:
            self._is_crouching = controls.crouch
            yield commands.SetCrouch(crouch=controls.crouch)
        if not me.on_ground:
            return
        if controls.dodge and any(controls.move.flat()) and now - self._dodged_ms > _DODGE_INTERVAL_MS:
            self._dodged_ms = now
            yield commands.Dodge(direction=units.unreal_direction(self._dodge_direction(controls.move)))
        elif controls.double_jump or (controls.jump and self._map_state.terrain.double_jump_from == me.position):
            yield commands.Jump(double_jump=True, delay=_DOUBLE_JUMP_DELAY_S)
        elif controls.jump:
            yield commands.Jump()

    def _dodge_direction(self, move: Vec3) -> Vec3:
        """UT2004 turns the direction by the facing. UT3 adds the facing to it, which a long vector drowns."""
        if self._map_state.dialect is Dialect.UT3:
            return move.flat().unit() * _LONG_VECTOR
        return Vec3.from_angles(move.yaw_deg - self._map_state.server_yaw_deg)

    def _run(self, move: Vec3, focus: Vec3) -> Iterator[Record]:
        centre = self._world.me.position.raised(units.CENTRE_ABOVE_ORIGIN)
        was_moving, self._is_moving = self._is_moving, move.length >= LEAST_MOVE
        if self._is_moving:
            goal = centre + move * (_RUN_AHEAD if move.length > _FULL_MOVE else SHORT_MOVE)
            yield commands.Move(first_location=units.unreal_point(goal), focus_location=units.unreal_point(focus))
            return
        if was_moving:
            yield commands.Stop()
        yield commands.TurnTo(location=units.unreal_point(focus))
