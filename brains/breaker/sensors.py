"""Breaker's senses: the world, boiled down to symbols."""

from botclient import DamageTaken, Item, ItemKind, MapStarted, Player, Spawned, Vec3, World
from brains.breaker.settings import BreakerSettings

ITEM_SYMBOLS = {
    ItemKind.HEALTH: "health_item",
    ItemKind.ARMOR: "armor_item",
    ItemKind.WEAPON: "weapon_item",
    ItemKind.AMMO: "ammo_item",
    ItemKind.POWERUP: "powerup_item",
}
TRUTHS = (
    "true", "obstacle_left", "obstacle_front", "obstacle_right", "collision", "stuck", "in_air", "enemy", "threat",
    "distance_close", "distance_far", "health_full", "health_low", "armor_full", "armor_low", "ammo_low",
    *ITEM_SYMBOLS.values(),
)  # fmt: skip
NUMBERS = ("health", "armor", "ammo", "distance", "enemy_health", "speed")

_RAYS = {"obstacle_left": 45.0, "obstacle_front": 0.0, "obstacle_right": -45.0}
_TOUCH = 28.0  # a step's run, and a little
_STUCK_DISTANCE, _STUCK_MS = 40.0, 700
_TABOO_MS = 10_000
_NO_ENEMY = 99_999.0


class Sensors:
    """After `read`, the attributes hold what the symbols refer to, for the actions to use."""

    enemy: Player | None
    _pursued: Item | None

    def __init__(self, settings: BreakerSettings) -> None:
        self._settings = settings
        self._forget()

    def read(self, world: World, last_move: Vec3 | None) -> dict[str, float]:
        if any(isinstance(event, (MapStarted, Spawned)) for event in world.events):
            self._forget()
        me, settings = world.me, self._settings
        self.enemy = self.enemy if self.enemy and self.enemy.visible else world.enemies.visible().nearest()
        distance = me.position.distance_to(self.enemy.position) if self.enemy else _NO_ENEMY
        ammo, weapon = me.ammo.get(me.weapon, 0), world.weapons.get(me.weapon)
        return {
            "true": True,
            "in_air": not me.on_ground and self._is_falling_free(world),
            "enemy": self.enemy is not None,
            "threat": self._sense_threat(world),
            "distance_close": distance < settings.close_distance,
            "distance_far": settings.far_distance < distance < _NO_ENEMY,
            "health_full": me.health >= me.max_health,
            "health_low": me.health < settings.low_share * me.max_health,
            "armor_full": me.armor >= 2 * me.max_health,
            "armor_low": me.armor < settings.low_share * me.max_health,
            "ammo_low": weapon is not None and ammo < settings.low_share * weapon.pickup_ammo,
            "health": me.health,
            "armor": me.armor,
            "ammo": ammo,
            "distance": distance,
            "enemy_health": self.enemy.health if self.enemy else 0.0,
            "speed": me.velocity.length,
            **self._sense_obstacles(world, last_move),
            **self._sense_items(world),
        }

    def pursue(self, item: Item, time_ms: int) -> None:
        """Give up on an item that we have looked at for too long without getting it."""
        if item is not self._pursued:
            self._pursued, self._pursued_since_ms = item, time_ms
        elif time_ms - self._pursued_since_ms > self._settings.item_patience_ms:
            self._taboo_until_ms[item.id], self._pursued = time_ms + _TABOO_MS, None

    def _forget(self) -> None:
        self.enemy = None
        self.threat: Vec3 | None = None
        self.away_from_obstacle: Vec3 | None = None
        self.items: dict[str, Item] = {}
        self._threat_until_ms = self._pursued_since_ms = 0
        self._pursued = None
        self._taboo_until_ms: dict[int, int] = {}
        self._anchor: tuple[Vec3, int] | None = None

    def _is_falling_free(self, world: World) -> bool:
        """A swimmer, or someone wedged on a slope, is off the ground but must still steer."""
        after = world.terrain.simulate(world.motion, Vec3(0.0, 0.0, 0.0), 50).motion
        return after.velocity.z < world.me.velocity.z - world.motion.gravity * 0.04

    def _sense_obstacles(self, world: World, last_move: Vec3 | None) -> dict[str, bool]:
        me, terrain, length, drop = world.me, world.terrain, self._settings.ray_length, self._settings.safe_drop
        symbols = {
            name: terrain.clearance(me.position, Vec3.from_angles(me.yaw_deg + turn), length, drop) < length
            for name, turn in _RAYS.items()
        }
        self.away_from_obstacle = None
        if last_move and me.on_ground and terrain.clearance(me.position, last_move, _TOUCH, drop) < _TOUCH:
            normal = terrain.trace_player(me.position, me.position + last_move * _TOUCH).normal.flat()
            self.away_from_obstacle = normal.unit() if normal.length > 0.1 else -last_move
        # Dead reckoning catches what the rays miss: low ledges, slanted ceilings, other players.
        if self._anchor is None or not last_move or me.position.distance_to(self._anchor[0]) > _STUCK_DISTANCE:
            self._anchor = me.position, world.time_ms
        stuck = world.time_ms - self._anchor[1] > _STUCK_MS
        if stuck:
            self._anchor = None
        return symbols | {"collision": self.away_from_obstacle is not None, "stuck": stuck}

    def _sense_threat(self, world: World) -> bool:
        """Tell of an enemy that we do not see: it hurt us, was just lost, or makes noise with no wall between."""
        me, now = world.me, world.time_ms
        for enemy in world.enemies.sensed_since(now):
            if enemy.visible or world.terrain.line_of_sight(me.eye, enemy.position):
                self.threat, self._threat_until_ms = enemy.position, now + self._settings.threat_memory_ms
        for hurt in world.events_of(DamageTaken):
            if hurt.direction and hurt.attacker not in (None, me.id) and not self.enemy:
                self.threat = me.eye + hurt.direction.flat() * self._settings.far_distance
                self._threat_until_ms = now + self._settings.threat_memory_ms
        if now >= self._threat_until_ms:
            self.threat = None
        return self.threat is not None and self.enemy is None

    def _sense_items(self, world: World) -> dict[str, bool]:
        """Find the nearest visible item of each kind that we can use and can walk straight to."""
        me, self.items = world.me, {}
        candidates = world.items.visible().within(self._settings.item_distance)
        for item in sorted(candidates, key=lambda item: me.position.distance_to(item.position)):
            symbol = ITEM_SYMBOLS.get(item.kind)
            if not symbol or symbol in self.items or world.time_ms < self._taboo_until_ms.get(item.id, 0):
                continue
            if _is_useful(item, world) and world.terrain.can_walk(me.position, item.position.raised(9.0)):
                self.items[symbol] = item
        return {symbol: symbol in self.items for symbol in ITEM_SYMBOLS.values()}


def _is_useful(item: Item, world: World) -> bool:
    if item.weapon is None or item.weapon not in world.weapons:
        return True
    held, enough = world.me.ammo.get(item.weapon), world.weapons[item.weapon].pickup_ammo
    if item.kind is ItemKind.WEAPON:
        return held is None or held < enough / 2
    return held is not None and held < 2 * enough
