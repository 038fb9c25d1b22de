"""One command of a player. In each of its slices the player sets out and gets somewhere; then triggers act."""

from typing import NamedTuple

import numpy as np

from botclient.games.quake3.maps.collision import CROUCHING, STANDING, Solids, fits
from botclient.games.quake3.maps.movement.contacts import Arrival, Course, laid_on, slide
from botclient.games.quake3.maps.movement.ground import (
    UNKNOWN_UNDERFOOT,
    Underfoot,
    find_underfoot,
    is_floor,
    slide_or_climb,
    support_of,
)
from botclient.games.quake3.maps.movement.player import (
    CROUCHED,
    FALL_DAMAGE,
    JUMP_HELD,
    KNOCKED,
    LEAVING_WATER,
    ON_GROUND,
    Command,
    Player,
    Rules,
    facing,
    run_ms,
)
from botclient.games.quake3.maps.movement.timer import STOPPED, Timer, timer_after
from botclient.games.quake3.maps.movement.triggers import launched, touch
from botclient.games.quake3.maps.movement.velocity import (
    JUMP_SPEED,
    Stance,
    flying_velocity,
    swimming_velocity,
    walking_velocity,
)
from botclient.games.quake3.maps.movement.water import HOP_SECONDS, WAIST_DEEP, faces_low_bank, hop_velocity, immersion
from botclient.games.quake3.maps.triples import NOTHING, Triple, flat, raised
from protocol.kernels import inlined_kernel, kernel

_HARD_LANDING_SPEED = 200.0
_HARD_LANDING_SECONDS = 0.25
_FALL_DAMAGE_SPEED = 620.0
_LASTING_FLAGS = ON_GROUND | CROUCHED | JUMP_HELD | KNOCKED | LEAVING_WATER


class _Start(NamedTuple):
    """A player once any jump or hop of this command has begun."""

    position: Triple
    velocity: Triple
    stance: Stance
    timer: Timer
    jumps: bool


@kernel
def next_command(
    solids: Solids, player: Player, underfoot: Underfoot, rules: Rules, command: Command
) -> tuple[Player, Underfoot]:
    """Run one command. `underfoot` is what the last one returned, or UNKNOWN_UNDERFOOT, which gives the same result."""
    slices, overrun_ms = 1, 0
    if rules.slice_ms:
        duration_ms = round(command.seconds * 1000)
        sliced_ms = run_ms(player, rules, duration_ms)
        slices, overrun_ms = sliced_ms // rules.slice_ms, player.overrun_ms + sliced_ms - duration_ms
        command = Command(command.move, command.lift, rules.slice_ms / 1000)
    damage = 0
    for _ in range(slices):
        player, underfoot = _next_slice(solids, player, underfoot, rules, command)
        damage |= player.flags & FALL_DAMAGE

    flags, effect = touch(solids.shapes, player.position, CROUCHING if player.flags & CROUCHED else STANDING)
    flags |= damage | (player.flags & _LASTING_FLAGS)
    after = Player(player.position, player.velocity, flags, player.timer_seconds, effect, overrun_ms)
    if effect:
        return launched(solids.shapes, after), UNKNOWN_UNDERFOOT
    return after, underfoot


@inlined_kernel
def _next_slice(
    solids: Solids, player: Player, underfoot: Underfoot, rules: Rules, command: Command
) -> tuple[Player, Underfoot]:
    top = _head_height(solids, player, command)
    if underfoot.top != top:
        underfoot = find_underfoot(solids, player.position, top)
    start = _set_out(solids, player, underfoot, rules, command)
    arrival = _travel(solids, start, rules, command)
    if arrival.position != player.position:
        underfoot = find_underfoot(solids, arrival.position, top)

    on_floor = is_floor(support_of(underfoot, arrival.velocity))
    flags = _key_flags(player, start, command)
    timer = start.timer
    if timer.cause & LEAVING_WATER and (on_floor or arrival.velocity[2] < 0.0):
        timer = STOPPED
    if on_floor:
        flags |= ON_GROUND
        lands = start.jumps or not player.flags & ON_GROUND
        falling_speed = -player.velocity[2]
        if lands and falling_speed > _HARD_LANDING_SPEED:
            timer = Timer(_HARD_LANDING_SECONDS, timer.cause)
        if lands and falling_speed > _FALL_DAMAGE_SPEED:
            flags |= FALL_DAMAGE

    velocity = arrival.velocity
    if rules.rounds_velocity:
        velocity = np.rint(velocity[0]), np.rint(velocity[1]), np.rint(velocity[2])
    return Player(arrival.position, velocity, flags | timer.cause, timer.seconds, effect=0, overrun_ms=0), underfoot


@kernel
def _head_height(solids: Solids, player: Player, command: Command) -> float:
    if command.lift < 0.0:
        return CROUCHING
    if player.flags & CROUCHED and not fits(solids, player.position, STANDING):
        return CROUCHING
    return STANDING


@kernel
def _key_flags(player: Player, start: _Start, command: Command) -> int:
    flags = CROUCHED if start.stance.top == CROUCHING else 0
    if start.jumps or (player.flags & JUMP_HELD and command.lift > 0.0):
        flags |= JUMP_HELD
    return flags


@kernel
def _set_out(solids: Solids, player: Player, underfoot: Underfoot, rules: Rules, command: Command) -> _Start:
    position, velocity = player.position, player.velocity
    support = support_of(underfoot, velocity)
    depth, _ = immersion(solids.shapes, position, CROUCHING if player.flags & CROUCHED else STANDING)
    timer = timer_after(player, command.seconds)
    if timer.cause & LEAVING_WATER and is_floor(support):
        timer = STOPPED

    wants_to_jump = command.lift > 0.0 and not player.flags & JUMP_HELD
    jumps = wants_to_jump and is_floor(support) and depth < WAIST_DEEP
    if jumps:
        velocity, support = raised(flat(velocity), JUMP_SPEED), NOTHING
    elif depth == WAIST_DEEP and timer.seconds == 0.0:
        forward = facing(rules, command)
        if faces_low_bank(solids.shapes, position, forward):
            velocity, support = hop_velocity(forward), NOTHING
            timer = Timer(HOP_SECONDS, LEAVING_WATER)

    skids = underfoot.is_slick or timer.cause & KNOCKED != 0
    return _Start(position, velocity, Stance(support, underfoot.top, depth, skids), timer, jumps)


@kernel
def _travel(solids: Solids, start: _Start, rules: Rules, command: Command) -> Arrival:
    stance = start.stance
    fall = rules.gravity * command.seconds
    if start.timer.cause & LEAVING_WATER:
        hop = slide_or_climb(solids, start.position, _course(start, start.velocity, fall, command))
        return Arrival(hop.position, raised(hop.velocity, -fall))  # the server applies gravity twice to a hop
    if stance.depth >= WAIST_DEEP:
        velocity = swimming_velocity(start.velocity, stance, rules, command)
        return slide(solids, start.position, _course(start, velocity, 0.0, command))
    if is_floor(stance.support):
        velocity = walking_velocity(start.velocity, stance, rules, command)
        if flat(velocity) == NOTHING:
            return Arrival(start.position, velocity)
        return slide_or_climb(solids, start.position, _course(start, velocity, 0.0, command))
    velocity = flying_velocity(start.velocity, stance, rules, command)
    return slide_or_climb(solids, start.position, _course(start, velocity, fall, command))


@kernel
def _course(start: _Start, velocity: Triple, fall: float, command: Command) -> Course:
    """Return the course of a player who gains the downward speed `fall` during the command."""
    mean_velocity = velocity
    if fall != 0.0:
        mean_velocity = laid_on(raised(velocity, -fall / 2), start.stance.support)
    return Course(
        mean_velocity=mean_velocity,
        final_velocity=raised(velocity, -fall),
        support=start.stance.support,
        top=start.stance.top,
        seconds=command.seconds,
        keeps_velocity=start.timer.seconds > 0.0,
    )
