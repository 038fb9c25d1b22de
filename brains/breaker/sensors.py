"""Breaker's senses: the world, boiled down to symbols."""

from botclient import STEP_MS, Item, ItemKind, Player, Vec3, World
from brains.attacks import attack_direction
from brains.breaker.settings import BreakerSettings
from brains.game_time import life_started

ITEM_SYMBOLS = {
    ItemKind.HEALTH: "health_item",
    ItemKind.ARMOR: "armor_item",
    ItemKind.WEAPON: "weapon_item",
    ItemKind.AMMO: "ammo_item",
    ItemKind.POWERUP: "powerup_item",
}
"""The symbol that tells of an item of each kind."""
TRUTHS = (
    "true", "obstacle_left", "obstacle_front", "obstacle_right", "collision", "stuck", "in_air", "enemy", "threat",
    "distance_close", "distance_far", "health_full", "health_low", "armor_full", "armor_low", "ammo_low",
    *ITEM_SYMBOLS.values(),
)  # fmt: skip
"""What is sensed as true or false."""
NUMBERS = ("health", "armor", "ammo", "distance", "enemy_health", "speed")
"""What is sensed as a number: points, rounds, game units, and game units a second."""

_RAY_TURNS_DEG = {"obstacle_left": 45.0, "obstacle_front": 0.0, "obstacle_right": -45.0}
_TOUCH_DISTANCE = 28.0  # a step's run, and a little
_STUCK_DISTANCE = 40.0  # a bot that moves less than this...
_STUCK_MS = 700  # ...for this long is stuck
_LEAST_WALL_NORMAL = 0.1  # the level part of a surface's normal; with less, it is a floor or there is none
_FREE_FALL_S = 0.04  # a step in free fall gains at least this much of gravity's speed
_FULL_ARMOR_FACTOR = 2  # times full health
_ITEM_STAND_HEIGHT = 9.0  # of a player's position above that of an item on the same floor
_PLENTY_FACTOR = 2  # times the ammunition that a weapon comes with
_TABOO_MS = 10_000
_NO_ENEMY_DISTANCE = 99_999.0


class Sensors:
    """Boils the world down to symbols. After `read`, the attributes hold what those refer to, for the effectors."""

    enemy: Player | None
    """The one being fought."""
    threat: Vec3 | None
    """Where an unseen enemy seems to be."""
    away_from_obstacle: Vec3 | None
    """The direction away from what we are running into."""
    items: dict[str, Item]
    """The item behind each of `ITEM_SYMBOLS` that holds."""
    _pursued: Item | None

    def __init__(self, settings: BreakerSettings) -> None:
        self._settings = settings
        self._forget()

    def read(self, world: World, last_move: Vec3 | None) -> dict[str, float]:
        """Return the value of every symbol in `TRUTHS` and `NUMBERS`."""
        if life_started(world):
            self._forget()
        me, settings = world.me, self._settings
        if self.enemy is None or not self.enemy.visible:
            self.enemy = world.enemies.visible().nearest()
        distance = me.position.distance_to(self.enemy.position) if self.enemy else _NO_ENEMY_DISTANCE
        ammo = me.ammo.get(me.weapon, 0)
        weapon = world.weapons.get(me.weapon)
        self.away_from_obstacle = self._sense_collision(world, last_move)
        return {
            "true": True,
            "in_air": not me.on_ground and self._is_falling_free(world),
            "enemy": self.enemy is not None,
            "threat": self._sense_threat(world),
            "distance_close": distance < settings.close_distance,
            "distance_far": settings.far_distance < distance < _NO_ENEMY_DISTANCE,
            "health_full": me.health >= me.max_health,
            "health_low": me.health < settings.low_share * me.max_health,
            "armor_full": me.armor >= _FULL_ARMOR_FACTOR * me.max_health,
            "armor_low": me.armor < settings.low_share * me.max_health,
            "ammo_low": weapon is not None and ammo < settings.low_share * weapon.pickup_ammo,
            "health": me.health,
            "armor": me.armor,
            "ammo": ammo,
            "distance": distance,
            "enemy_health": self.enemy.health if self.enemy else 0.0,
            "speed": me.velocity.length,
            "collision": self.away_from_obstacle is not None,
            "stuck": self._sense_being_stuck(world, last_move),
            **self._sense_obstacles(world),
            **self._sense_items(world),
        }

    def pursue(self, item: Item, time_ms: int) -> None:
        """Give up on an item that we have looked at for too long without getting it."""
        if item is not self._pursued:
            self._pursued, self._pursued_since_ms = item, time_ms
        elif time_ms - self._pursued_since_ms > self._settings.item_patience_ms:
            self._taboo_until_ms[item.id] = time_ms + _TABOO_MS
            self._pursued = None

    def _forget(self) -> None:
        self.enemy = None
        self.threat = None
        self.away_from_obstacle = None
        self.items = {}
        self._threat_until_ms = self._pursued_since_ms = 0
        self._pursued = None
        self._taboo_until_ms: dict[int, int] = {}
        self._spot: Vec3 | None = None
        self._on_spot_since_ms = 0

    def _is_falling_free(self, world: World) -> bool:
        """A swimmer, or someone wedged on a slope, is off the ground but must still steer."""
        after = world.terrain.simulate(world.motion, Vec3(0.0, 0.0, 0.0), STEP_MS).motion
        return after.velocity.z < world.me.velocity.z - world.motion.gravity * _FREE_FALL_S

    def _is_blocked(self, world: World, direction: Vec3, distance: float) -> bool:
        return world.terrain.clearance(world.me.position, direction, distance, self._settings.safe_drop) < distance

    def _sense_obstacles(self, world: World) -> dict[str, bool]:
        return {
            name: self._is_blocked(world, Vec3.from_angles(world.me.yaw_deg + turn), self._settings.ray_length)
            for name, turn in _RAY_TURNS_DEG.items()
        }

    def _sense_collision(self, world: World, last_move: Vec3 | None) -> Vec3 | None:
        """Return the direction away from what the last move is about to run into, if anything."""
        here = world.me.position
        if last_move is None or not world.me.on_ground or not self._is_blocked(world, last_move, _TOUCH_DISTANCE):
            return None
        normal = world.terrain.trace_player(here, here + last_move * _TOUCH_DISTANCE).normal.flat()
        return normal.unit() if normal.length > _LEAST_WALL_NORMAL else -last_move

    def _sense_being_stuck(self, world: World, last_move: Vec3 | None) -> bool:
        """Catch what the rays miss, by getting nowhere: low ledges, slanted ceilings, other players."""
        here = world.me.position
        if self._spot is None or last_move is None or here.distance_to(self._spot) > _STUCK_DISTANCE:
            self._spot, self._on_spot_since_ms = here, world.time_ms
        is_stuck = world.time_ms - self._on_spot_since_ms > _STUCK_MS
        if is_stuck:
            self._spot = None
        return is_stuck

    def _sense_threat(self, world: World) -> bool:
        """Tell of an enemy that we do not see: it hurt us, was just lost, or makes noise with no wall between."""
        me, now = world.me, world.time_ms
        for enemy in world.enemies.sensed_since(now):
            if enemy.visible or world.terrain.line_of_sight(me.eye, enemy.position):
                self._note_threat(enemy.position, now)
        for event in world.events:
            direction = attack_direction(world, event)
            if direction and self.enemy is None:
                self._note_threat(me.eye + direction.flat() * self._settings.far_distance, now)
        if now >= self._threat_until_ms:
            self.threat = None
        return self.threat is not None and self.enemy is None

    def _note_threat(self, position: Vec3, time_ms: int) -> None:
        self.threat = position
        self._threat_until_ms = time_ms + self._settings.threat_memory_ms

    def _sense_items(self, world: World) -> dict[str, bool]:
        """Find the nearest visible item of each kind that we can use and can walk straight to."""
        me = world.me
        self.items = {}
        candidates = world.items.visible().within(self._settings.item_distance)
        for item in sorted(candidates, key=lambda item: me.position.distance_to(item.position)):
            symbol = ITEM_SYMBOLS.get(item.kind)
            if not symbol or symbol in self.items or world.time_ms < self._taboo_until_ms.get(item.id, 0):
                continue
            if _is_useful(item, world) and world.terrain.can_walk(
                me.position, item.position.raised(_ITEM_STAND_HEIGHT)
            ):
                self.items[symbol] = item
        return {symbol: symbol in self.items for symbol in ITEM_SYMBOLS.values()}


def _is_useful(item: Item, world: World) -> bool:
    if item.weapon is None or item.weapon not in world.weapons:
        return True
    held = world.me.ammo.get(item.weapon)
    enough = world.weapons[item.weapon].pickup_ammo
    if item.kind is ItemKind.WEAPON:
        return held is None or held < enough / 2
    return held is not None and held < _PLENTY_FACTOR * enough
