"""The model of player movement: one command's worth of friction, acceleration, sliding and triggers.

It follows the behaviour of the game's `Pmove`, for a wished direction in the world instead of keys and a view.
"""

import math

from botclient.games.quake3.maps.collision import CROUCHING, FEET, HALF_WIDTH, STANDING, TRAPPED, overlap, sweep_player
from botclient.games.quake3.maps.layout import (
    BLOCKS_PLAYER,
    DESTINATION,
    HURT,
    LAUNCH,
    LAVA,
    LIQUID,
    SLICK,
    SLIME,
    SOLID,
    TELEPORTS,
    Floats,
)
from botclient.games.quake3.maps.triples import NOTHING, UP, Triple, along, dot, norm, resized
from protocol.kernels import kernel

COMMAND_SECONDS = 0.05
STEP_HEIGHT = 18.0
FLOOR_NORMAL = 0.7
JUMP_SPEED = 270.0
FRICTION, STOP_SPEED = 6.0, 100.0
GROUND_ACCELERATION, WATER_ACCELERATION = 10.0, 4.0
_OVERCLIP = 1.001

# A player's flags. The last four are results only; HAZARD and FALL_DAMAGE hold for one command.
ON_GROUND, CROUCHED, JUMP_HELD, KNOCKED, LEAVING_WATER, SWIMMING, SUBMERGED, HAZARD, FALL_DAMAGE = (
    1 << bit for bit in range(9)
)

# Position, velocity, flags, the seconds left on the movement timer, and the effect of the trigger just touched or 0.
Player = tuple[Triple, Triple, int, float, int]
# Top speed, gravity, and the view's yaw in radians: NaN to look along the move.
Rules = Triple
# The normal and flags of the surface under a player, and how tall it was when we felt for them.
Underfoot = tuple[Triple, int, float]
UNFELT = (NOTHING, 0, 0.0)


@kernel
def _deflect(velocity: Triple, normal: Triple) -> Triple:
    into = dot(velocity, normal)
    return along(velocity, normal, -into * _OVERCLIP if into < 0.0 else -into / _OVERCLIP)


@kernel
def _deflect_all(
    velocity: Triple, final: Triple, planes: tuple[Triple, Triple, Triple, Triple, Triple], count: int
) -> tuple[Triple, Triple, bool]:
    """Turn two velocities so that the first enters none of the planes. The flag says that a corner stops it dead."""
    for first in range(count):
        a = planes[first]
        if dot(velocity, a) >= 0.1:
            continue
        turned, turned_final = _deflect(velocity, a), _deflect(final, a)
        for second in range(count):
            b = planes[second]
            if second == first or dot(turned, b) >= 0.1:
                continue
            turned, turned_final = _deflect(turned, b), _deflect(turned_final, b)
            if dot(turned, a) >= 0.0:
                continue
            crease = resized((a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]), 1.0)
            turned = along(NOTHING, crease, dot(crease, velocity))
            turned_final = along(NOTHING, crease, dot(crease, final))
            for third in range(count):
                if third != first and third != second and dot(turned, planes[third]) < 0.1:
                    return NOTHING, NOTHING, True
        return turned, turned_final, False
    return velocity, final, False


@kernel
def _slide(
    shapes: Floats,
    movers: Floats,
    position: Triple,
    velocity: Triple,
    ground: Triple,
    top: float,
    fall: float,
    seconds: float,
    timer: float,
) -> tuple[Triple, Triple, bool]:
    """Move along whatever is hit, losing `fall` of upward speed. The flag says whether anything was hit."""
    unhindered = final = along(velocity, UP, -fall)
    if fall > 0.0:
        velocity = _deflect(along(velocity, UP, -fall / 2), ground)
    heading = resized(velocity, 1.0)
    count = 2 if dot(ground, ground) > 0.0 else 1
    planes = (ground if count == 2 else heading, heading, NOTHING, NOTHING, NOTHING)
    bumped = False
    for _ in range(4):
        fraction, normal, surface, position = sweep_player(
            shapes, movers, position, along(position, velocity, seconds), top
        )
        if surface == TRAPPED:
            return position, (velocity[0], velocity[1], 0.0), True
        if fraction == 1.0:
            break
        bumped = True
        seconds *= 1.0 - fraction
        if count == 5:
            return position, NOTHING, True
        known = False
        for index in range(count):
            known |= dot(normal, planes[index]) > 0.99
        if known:
            velocity = along(velocity, normal, 1.0)
            continue
        planes = (
            planes[0],
            normal if count == 1 else planes[1],
            normal if count == 2 else planes[2],
            normal if count == 3 else planes[3],
            normal,
        )
        count += 1
        velocity, final, stopped = _deflect_all(velocity, final, planes, count)
        if stopped:
            return position, NOTHING, True
    return position, unhindered if timer > 0.0 else final if fall > 0.0 else velocity, bumped


@kernel
def _slide_or_step(
    shapes: Floats,
    movers: Floats,
    start: Triple,
    velocity: Triple,
    ground: Triple,
    top: float,
    fall: float,
    seconds: float,
    timer: float,
) -> tuple[Triple, Triple]:
    position, slid, bumped = _slide(shapes, movers, start, velocity, ground, top, fall, seconds, timer)
    if not bumped:
        return position, slid
    if slid[2] > 0.0 and sweep_player(shapes, movers, start, along(start, UP, -STEP_HEIGHT), top)[1][2] < FLOOR_NORMAL:
        return position, slid
    _, _, surface, raised = sweep_player(shapes, movers, start, along(start, UP, STEP_HEIGHT), top)
    if surface == TRAPPED:
        return position, slid
    position, slid, _ = _slide(shapes, movers, raised, velocity, ground, top, fall, seconds, timer)
    _, normal, _, position = sweep_player(shapes, movers, position, along(position, UP, start[2] - raised[2]), top)
    return position, _deflect(slid, normal)


@kernel
def _feel(shapes: Floats, movers: Floats, position: Triple, top: float) -> Underfoot:
    _, normal, surface, _ = sweep_player(shapes, movers, position, along(position, UP, -0.25), top)
    return normal, surface, top


@kernel
def _footing(underfoot: Underfoot, velocity: Triple) -> tuple[Triple, bool]:
    """Return the normal of the surface that bears a player, zero in the air, and whether it is slick."""
    normal, surface, _ = underfoot
    if velocity[2] > 0.0 and dot(velocity, normal) > 10.0:
        return NOTHING, False
    return normal, surface > 0 and surface & SLICK != 0


@kernel
def immersion(shapes: Floats, position: Triple, top: float) -> tuple[int, int]:
    """Return how deep a player is in liquid (1 feet, 2 waist, 3 eyes), and the contents at its feet."""
    eyes = 50.0 if top == STANDING else 36.0
    depth, liquid = 0, 0
    for height in (1.0, eyes / 2, eyes):
        contents = overlap(shapes, along(position, UP, FEET + height), NOTHING, LIQUID)[0]
        if contents == 0:
            break
        depth += 1
        liquid |= contents
    return depth, liquid


@kernel
def touch(shapes: Floats, position: Triple, top: float) -> tuple[int, int]:
    """Return the flags that a player gets from being here, and the effect of a pad or teleporter that it touches."""
    middle = (top + FEET) / 2
    half = (HALF_WIDTH, HALF_WIDTH, top - middle)
    contents, effect = overlap(shapes, along(position, UP, middle), half, LIQUID | HURT | LAUNCH)
    flags = HAZARD if contents & HURT or position[2] < shapes[2] - 64.0 else 0  # or below the whole map
    if contents & LIQUID:
        depth, liquid = immersion(shapes, position, top)
        flags |= HAZARD * (liquid & (LAVA | SLIME) != 0) | SWIMMING * (depth > 1) | SUBMERGED * (depth > 2)
    return flags, effect


@kernel
def _accelerate(velocity: Triple, wish: Triple, wish_speed: float, gain: float) -> Triple:
    direction = resized(wish, 1.0)
    return along(velocity, direction, max(0.0, min(gain * wish_speed, wish_speed - dot(velocity, direction))))


@kernel
def _brake(velocity: Triple, walking: bool, grip: float, depth: int, seconds: float) -> Triple:
    speed = math.hypot(velocity[0], velocity[1]) if walking else norm(velocity)
    if speed < 1.0:
        return 0.0, 0.0, velocity[2]
    loss = (max(speed, STOP_SPEED) * grip + speed * depth) * seconds
    return along(NOTHING, velocity, max(0.0, 1.0 - loss / speed))


@kernel
def command(
    shapes: Floats, movers: Floats, player: Player, rules: Rules, move: Triple, lift: float, seconds: float
) -> Player:
    """Run one command. `lift` is positive to jump, negative to crouch."""
    return next_command(shapes, movers, player, UNFELT, rules, move, lift, seconds)[0]


@kernel
def next_command(
    shapes: Floats,
    movers: Floats,
    player: Player,
    underfoot: Underfoot,
    rules: Rules,
    move: Triple,
    lift: float,
    seconds: float,
) -> tuple[Player, Underfoot]:
    """Run one of a series of commands. Each hands on what is underfoot, which saves the next a sweep."""
    position, velocity, flags, timer, _ = player
    speed, gravity, yaw = rules
    level = (move[0], move[1], 0.0)
    facing = resized(level, 1.0) if math.isnan(yaw) else (math.cos(yaw), math.sin(yaw), 0.0)
    depth = immersion(shapes, position, CROUCHING if flags & CROUCHED else STANDING)[0]
    crouched = lift < 0.0 or (
        flags & CROUCHED != 0 and sweep_player(shapes, movers, position, position, STANDING)[2] == TRAPPED
    )
    top = CROUCHING if crouched else STANDING
    jump_held = lift > 0.0 and flags & JUMP_HELD != 0
    ground, slick = _footing(underfoot if underfoot[2] == top else _feel(shapes, movers, position, top), velocity)
    walking = ground[2] >= FLOOR_NORMAL
    falling_speed = -velocity[2]
    timer = 0.0 if timer <= seconds + 1e-6 or (walking and flags & LEAVING_WATER) else timer - seconds
    timed = flags & (KNOCKED | LEAVING_WATER) if timer > 0.0 else 0
    fall = gravity * seconds
    wish_speed = speed * min(1.0, norm(level))

    if depth == 2 and timer == 0.0:
        bank = along(along(position, facing, 30.0), UP, 4.0)
        if (
            overlap(shapes, bank, NOTHING, SOLID)[0]
            and not overlap(shapes, along(bank, UP, 16.0), NOTHING, BLOCKS_PLAYER)[0]
        ):
            velocity, timed, timer = (facing[0] * 200.0, facing[1] * 200.0, 350.0), LEAVING_WATER, 2.0

    if depth > 1 and not timed & LEAVING_WATER:
        wish = along(move, UP, lift) if move[2] == 0.0 else move
        wish_speed = speed * min(0.5, norm(wish))
        if wish_speed == 0.0:
            wish, wish_speed = (0.0, 0.0, -1.0), 60.0
        velocity = _brake(velocity, walking, 0.0, depth, seconds)
        velocity = _accelerate(velocity, wish, wish_speed, WATER_ACCELERATION * seconds)
        if dot(velocity, ground) < 0.0:
            velocity = resized(_deflect(velocity, ground), norm(velocity))
        position, velocity, _ = _slide(shapes, movers, position, velocity, ground, top, 0.0, seconds, timer)
    else:
        if walking and lift > 0.0 and not jump_held and not timed & LEAVING_WATER:
            velocity, ground, walking, jump_held = (velocity[0], velocity[1], JUMP_SPEED), NOTHING, False, True
            flags &= ~ON_GROUND
        if timed & LEAVING_WATER:
            pass
        elif walking:
            skidding = slick or timed != 0
            velocity = _brake(velocity, walking, 0.0 if skidding else FRICTION, depth, seconds)
            left = (-facing[1], facing[0], 0.0)
            wish = resized(_deflect(facing, ground), dot(level, facing))
            wish = along(wish, resized(_deflect(left, ground), dot(level, left)), 1.0)
            wish_speed *= norm(wish) / max(norm(level), 1e-9)
            wish_speed = min(wish_speed, speed * (0.25 if crouched else 1.0 - depth / 6 if depth else 2.0))
            velocity = _accelerate(velocity, wish, wish_speed, (1.0 if skidding else GROUND_ACCELERATION) * seconds)
            velocity = along(velocity, UP, -fall if skidding else 0.0)
            velocity, fall = resized(_deflect(velocity, ground), norm(velocity)), 0.0
        else:
            velocity = _accelerate(_brake(velocity, walking, 0.0, depth, seconds), level, wish_speed, seconds)
            velocity = _deflect(velocity, ground)
        if fall > 0.0 or velocity[0] != 0.0 or velocity[1] != 0.0:
            position, velocity = _slide_or_step(shapes, movers, position, velocity, ground, top, fall, seconds, timer)
        if timed & LEAVING_WATER:
            velocity = along(velocity, UP, -fall)
            if velocity[2] < 0.0:
                timed, timer = 0, 0.0

    result, effect = touch(shapes, position, top)
    underfoot = _feel(shapes, movers, position, top)
    if _footing(underfoot, velocity)[0][2] >= FLOOR_NORMAL:
        result |= ON_GROUND
        if timed & LEAVING_WATER:
            timed, timer = 0, 0.0
        if not flags & ON_GROUND and falling_speed > 200.0:
            timer = 0.25
            result |= FALL_DAMAGE * (falling_speed > 620.0)
    if effect:
        velocity = (shapes[effect], shapes[effect + 1], shapes[effect + 2])
        if shapes[effect + TELEPORTS]:
            at = effect + DESTINATION
            position, timed, timer, result = (shapes[at], shapes[at + 1], shapes[at + 2]), KNOCKED, 0.16, 0
            underfoot = UNFELT
    return (position, velocity, result | timed | CROUCHED * crouched | JUMP_HELD * jump_held, timer, effect), underfoot
