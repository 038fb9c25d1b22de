"""What a player works out for itself, in any game: when items return, and how hurt its enemies are."""

import math

from botclient.world.events import Situation, TeamScored
from botclient.world.state import STEP_MS, World
from botclient.world.things import NEVER, Item, ItemKind, Player, Projectile, Team
from botclient.world.vector import Vec3

FIELD_OF_VIEW_DEG = 120.0
TOUCH_RANGE = 48.0  # anything this close is noticed, whichever way we face
VIEW_COSINE = math.cos(math.radians(FIELD_OF_VIEW_DEG / 2))
SIGHTING_GAP_MS = 500
SURVEY_INTERVAL_MS = 200  # looking at every item costs a trace for each
POSE_STEP_DEG = 15.0  # how finely a body shows where its player looks
DAMAGE_STEP_DEG = 45.0  # how finely a blow tells where it came from
_MUZZLE_SLACK = 64.0
_FRESH_MISSILE_S = 0.25  # one that has flown longer when it is first seen could be anyone's
_FULL_HEALTH = 100.0
_SURVIVORS_HEALTH = 10.0  # of one who outlives what we took for a killing blow
_TARGET_MEMORY_MS = 3000
_WAITED_SHARE_WHEN_OVERDUE = 0.75
_EARLIEST_GUESS_MS = 2000  # an item found missing is never expected back sooner


def is_turn(world: World, before_ms: int, interval_ms: int) -> bool:
    """Tell whether work that is done once in an interval falls in the step since a time. Players take turns."""
    shift_ms = world.me.id * STEP_MS
    return (world.time_ms + shift_ms) // interval_ms != (before_ms + shift_ms) // interval_ms


def is_in_view(world: World, place: Vec3) -> bool:
    """Tell whether a place lies within our field of view, whatever stands between."""
    offset = place - world.me.eye
    distance = offset.length
    return distance < TOUCH_RANGE or offset.dot(world.me.facing) >= VIEW_COSINE * distance


def to_step(angle_deg: float, step_deg: float) -> float:
    """Return the nearest multiple of a step, above -180 and up to 180."""
    nearest_deg = round(angle_deg / step_deg) * step_deg
    return 180.0 - (180.0 - nearest_deg) % 360.0


def only_opponent(world: World) -> Player | None:
    """Return the other player, if just one plays. What we did not do, it did."""
    others = [player for player in world.players_by_id.values() if player.team is not Team.SPECTATOR]
    return others[0] if len(others) == 1 else None


def shooter_of(world: World, missile: Projectile) -> int | None:
    """Return who fired a missile that is not ours and has just come into view, if we can tell."""
    flown = missile.velocity * _FRESH_MISSILE_S
    for player in world.players_by_id.values():
        if player.visible and player.weapon == missile.weapon:
            offset = missile.position - player.position
            along = min(max(0.0, offset.dot(flown.unit())), flown.length)
            if math.dist(offset, flown.unit() * along) < _MUZZLE_SLACK:
                return player.id
    opponent = only_opponent(world)
    return opponent.id if opponent else None


def note_present(item: Item, time_ms: int) -> None:
    item.available, item.timed, item.last_checked_ms = True, False, time_ms


def note_taken(item: Item, time_ms: int) -> None:
    """We saw or heard it go, so we know when it returns."""
    item.available = item.visible = False
    item.returns_at_ms, item.timed, item.last_checked_ms = time_ms + item.respawn_ms, True, time_ms


def note_missing(item: Item, time_ms: int) -> None:
    """Its place is empty. It went some time since we last knew it there, so guess the middle of that."""
    if item.available or item.returns_at_ms <= time_ms:
        earliest_taken_ms = max(item.last_checked_ms, item.returns_at_ms, time_ms - item.respawn_ms)
        just_due = item.returns_at_ms != NEVER and not item.timed and item.last_checked_ms < item.returns_at_ms
        if just_due:  # by a guess, which was then most likely too early
            taken_ms = time_ms - int(item.respawn_ms * _WAITED_SHARE_WHEN_OVERDUE)
        else:
            taken_ms = (earliest_taken_ms + time_ms) // 2
        item.returns_at_ms = max(taken_ms + item.respawn_ms, time_ms + _EARLIEST_GUESS_MS)
        item.timed = False
    item.available = item.visible = False
    item.last_checked_ms = time_ms


def note_sighting(player: Player, time_ms: int) -> None:
    if time_ms - player.last_seen_ms > SIGHTING_GAP_MS:
        player.in_view_since_ms = time_ms
    player.visible = True
    player.last_seen_ms = player.last_sensed_ms = time_ms


def note_death(player: Player, spawn_health: float) -> None:
    """Forget where a player was; it will come back fresh, somewhere else."""
    player.alive = player.visible = player.firing = False
    player.last_sensed_ms = NEVER
    player.health, player.armor, player.powerups = spawn_health, 0.0, frozenset()


def note_damage(player: Player, damage: float, armor_share: float) -> None:
    """We hurt a player, and it lives."""
    absorbed = min(player.armor, math.ceil(damage * armor_share))
    player.armor -= absorbed
    left = player.health - (damage - absorbed)
    player.health = left if left >= 1 else min(player.health, _SURVIVORS_HEALTH)


def note_pickup(player: Player, item: Item, chance: float = 1.0) -> None:
    """`chance` is how likely it is, from 0 to 1, that the player took the item in its present life."""
    amount = item.amount * chance
    if item.kind is ItemKind.ARMOR:
        player.armor = min(2 * _FULL_HEALTH, player.armor + amount)
    elif item.kind is ItemKind.HEALTH:
        ceiling = 2 * _FULL_HEALTH if item.exceeds_max else _FULL_HEALTH
        player.health = min(ceiling, player.health + amount)


def shot_situation(world: World, weapon: str) -> Situation:
    me, enemies = world.me, world.enemies
    eye, facing, ammo = me.eye, me.facing, me.ammo.get(weapon, 0)
    candidates = enemies.visible() or enemies.sensed_since(world.time_ms - _TARGET_MEMORY_MS)
    eye_depth = eye.dot(facing)

    def alignment(enemy: Player) -> float:
        return (enemy.position.dot(facing) - eye_depth) / (math.dist(enemy.position, eye) or 1.0)

    target = max(candidates, key=alignment, default=None)
    if target is None:
        return Situation(me.health, ammo)
    offset = target.position - me.position
    return Situation(
        me.health,
        ammo,
        target=target.id,
        distance=offset.length,
        height=offset.z,
        target_visible=target.visible,
        target_health=target.health,
    )


def note_team_score(world: World, team: Team, score: int) -> None:
    """Take a team's score as the server tells it."""
    gain = score - world.team_scores.get(team, score)
    world.team_scores[team] = score
    if gain > 0 and not world.mode.scores_frags:
        world.events.append(TeamScored(world.time_ms, team, gain))
