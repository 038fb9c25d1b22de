"""What a player works out for itself, in any game: when items return, and how hurt its enemies are."""

import math

from botclient.world.events import Situation
from botclient.world.state import World
from botclient.world.things import NEVER, Item, ItemKind, Player

FIELD_OF_VIEW_DEG = 120.0
SIGHTING_GAP_MS = 500
_TARGET_MEMORY_MS = 3000
_WAITED_SHARE_WHEN_OVERDUE = 0.75
_EARLIEST_GUESS_MS = 2000  # an item found missing is never expected back sooner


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
    absorbed = min(player.armor, math.ceil(damage * armor_share))
    player.armor -= absorbed
    player.health = max(1.0, player.health - (damage - absorbed))


def note_pickup(player: Player, item: Item, max_health: float = 100.0) -> None:
    if item.kind is ItemKind.ARMOR:
        player.armor = min(2 * max_health, player.armor + item.amount)
    elif item.kind is ItemKind.HEALTH:
        ceiling = 2 * max_health if item.exceeds_max else max_health
        player.health = min(ceiling, min(player.health, ceiling - 1) + item.amount)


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
