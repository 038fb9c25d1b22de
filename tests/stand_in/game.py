"""Enough of a deathmatch to move, pick up, shoot and die. All in Unreal's units."""

import itertools
import math
import random
from dataclasses import dataclass, field

from tests.stand_in.level import HALF_HEIGHT, RADIUS, STEP, WALK

TICK_S = 0.05
GRAVITY = 950.0
RUN = 440.0
JUMP_Z = 340.0
ACCELERATION = 2048.0
TURN = 65536


@dataclass(frozen=True)
class Fire:
    damage_type: str
    damage: int
    interval_s: float
    speed: float = 0
    radius: float = 0
    missile: str = ""
    ammo: int = 1
    reach: float = 10_000


# By class: the starting and the most ammunition, then the primary and any alternate fire.
GUNS = {
    "ShieldGun": (100, 100, Fire("ShieldImpact", 40, 0.6, ammo=0, reach=112)),
    "AssaultRifle": (100, 200, Fire("AssaultBullet", 7, 0.16)),
    "ShockRifle": (20, 50, Fire("ShockBeam", 45, 0.7), Fire("ShockBall", 45, 0.6, 1150, 150, "ShockProjectile")),
    "Minigun": (150, 300, Fire("MinigunBullet", 7, 0.07), Fire("MinigunAlt", 15, 0.2)),
    "LinkGun": (70, 220, Fire("LinkPlasma", 30, 0.2, 1800, 0, "LinkProjectile", 2)),
    "FlakCannon": (15, 35, Fire("FlakChunk", 65, 0.89, 2500, 0, "FlakChunk")),
    "RocketLauncher": (12, 30, Fire("Rocket", 90, 0.9, 1350, 220, "RocketProj")),
    "SniperRifle": (15, 40, Fire("SniperShot", 70, 1.6)),
}
AMOUNTS = {"HealthPack": 25, "ShieldPack": 50, "SuperShieldPack": 100, "AdrenalinePickup": 2, "MinigunAmmoPickup": 50}


def between(start, end, share):
    return tuple(a + (b - a) * share for a, b in zip(start, end, strict=True))


def toward(start, end, length):
    return between(start, end, length / (math.dist(start, end) or 1))


@dataclass(eq=False)
class Pickup:
    id: str
    node: object
    back_s: float = 0.0

    @property
    def kind(self):
        return self.node.item.partition(".")[2]

    @property
    def gun(self):
        name = self.kind.removesuffix("Pickup")
        return name if name in GUNS else None

    @property
    def amount(self):
        return GUNS[self.gun][0] if self.gun else AMOUNTS.get(self.kind, 0)

    @property
    def at(self):
        return (*self.node.at[:2], self.node.at[2] - 20)


@dataclass(eq=False)
class Missile:
    id: str
    owner: object
    fire: Fire
    at: tuple
    velocity: tuple


class NoListener:
    """Hears the events of a built-in bot, and does nothing."""

    def __getattr__(self, name):
        return lambda *arguments: None


@dataclass(eq=False)
class Pawn:
    id: str
    name: str
    listener: object
    team: int = 255
    alive: bool = False
    auto_spawn: bool = True
    turn_rate: float = 60_000
    score: int = 0
    deaths: int = 0
    died_s: float = -math.inf
    taken: list = field(default_factory=list)
    damage_dealt: int = 0
    shots: int = 0

    def reset(self, at):
        self.alive, self.at, self.velocity, self.falling, self.yaw = True, at, (0, 0, 0), False, 16095
        self.health, self.armor, self.doubled_until_s, self.crouched = 100, 0, 0.0, False
        self.ammo, self.guns, self.gun, self.next_gun = {}, [], "AssaultRifle", None
        self.goal = self.focus = self.target = self.second_jump_s = self.touching = None
        self.mode, self.ready_s, self.dodged_s = None, 0.0, -math.inf

    @property
    def eye(self):
        return (*self.at[:2], self.at[2] + 38)


class Game:
    def __init__(self, level, seed=0):
        self.level, self.rng, self.time_s = level, random.Random(seed), 12.0
        self.pawns, self.missiles, self._numbers = [], [], itertools.count()
        self.pickups = []
        for number, node in enumerate(node for node in level.nodes.values() if node.item):
            kind = node.item.partition(".")[2]
            name = f"xWeaponBase{number}" if kind.removesuffix("Pickup") in GUNS else f"{kind}{number}id{number}"
            self.pickups.append(Pickup(f"{level.name}.{name}", node))
        self._lift_rises = False
        self.holders = {}  # the team that holds each domination point, by the name of its node

    def add(self, name, listener=None, team=255):
        kind = "ObservedRemoteBot" if listener else "GBxBot"
        pawn = Pawn(f"{self.level.name}.{kind}{next(self._numbers)}", name, listener or NoListener(), team)
        self.pawns.append(pawn)
        for each in self.pawns:
            each.listener.joined(pawn)
        return pawn

    def remove(self, pawn):
        if pawn in self.pawns:
            self.pawns.remove(pawn)
            for each in self.pawns:
                each.listener.left(pawn)

    def living(self):
        return [pawn for pawn in self.pawns if pawn.alive]

    def spawn(self, pawn):
        pawn.reset(self.rng.choice([node.at for node in self.level.nodes.values() if node.kind == "PlayerStart"]))
        pawn.listener.spawned()
        for gun in ("AssaultRifle", "ShieldGun"):
            self.give(pawn, gun)
            pawn.listener.started_with(gun)

    def give(self, pawn, gun):
        pawn.ammo[gun] = min(pawn.ammo.get(gun, 0) + GUNS[gun][0], GUNS[gun][1])
        if gun not in pawn.guns:
            pawn.guns.append(gun)
            pawn.listener.got(gun)

    def sees(self, pawn, place, least_cosine):
        distance, yaw = math.dist(pawn.at, place), pawn.yaw * math.tau / TURN
        ahead = (place[0] - pawn.at[0]) * math.cos(yaw) + (place[1] - pawn.at[1]) * math.sin(yaw)
        return (distance < 300 or ahead > least_cosine * distance) and not self.level.trace(pawn.eye, place)

    def tick(self):
        self.time_s += TICK_S
        self._run_lift()
        for pawn in list(self.pawns):
            if not pawn.alive and pawn.auto_spawn and self.time_s > pawn.died_s + 0.2:
                self.spawn(pawn)
            elif pawn.alive:
                if isinstance(pawn.listener, NoListener):
                    self._patrol(pawn)
                self._use_gun(pawn)
                self._move(pawn)
                self._touch(pawn)
                for name in self.holders:
                    if math.dist(pawn.at, self.level.nodes[name].at) < 60:
                        self.holders[name] = pawn.team
        for missile in list(self.missiles):
            end = tuple(part + speed * TICK_S for part, speed in zip(missile.at, missile.velocity, strict=True))
            if self._strike(missile.owner, missile.fire, missile.at, end) or math.dist(end, (0, 0, 0)) > 9000:
                self.missiles.remove(missile)
            missile.at = end

    def hurt(self, victim, attacker, damage, damage_type):
        if not victim.alive:
            return
        damage *= 2 if attacker and attacker.doubled_until_s > self.time_s else 1
        absorbed = min(victim.armor, damage // 2)
        victim.armor, victim.health = victim.armor - absorbed, victim.health - damage + absorbed
        victim.listener.damaged(attacker, damage - absorbed, damage_type)
        if attacker:
            if attacker is not victim:
                attacker.damage_dealt += damage - absorbed
            attacker.listener.hit(victim, damage - absorbed, damage_type)
        if victim.health <= 0:
            self.kill(victim, attacker, damage_type)

    def kill(self, victim, killer, damage_type):
        victim.alive, victim.died_s, victim.deaths = False, self.time_s, victim.deaths + 1
        (killer or victim).score += 1 if killer and killer is not victim else -1
        for pawn in self.pawns:
            pawn.listener.death(victim, killer, damage_type)

    def _run_lift(self):
        level = self.level
        is_ridden = any(math.dist(pawn.at[:2], level.lift_at[:2]) < 90 and not pawn.falling for pawn in self.living())
        if level.lift_z in (0, level.lift_top):
            self._lift_rises = is_ridden
        level.lift_z = min(max(level.lift_z + (12 if self._lift_rises else -12), 0), level.lift_top)

    def _patrol(self, pawn):
        nodes = self.level.nodes
        if pawn.goal is None:
            here = min(nodes.values(), key=lambda node: math.dist(node.at, pawn.at))
            ends = [nodes[end] for end, flags in here.edges.items() if flags == WALK and end[0] in "PI"]
            pawn.goal = self.rng.choice(ends or [here]).at
        seen = [other for other in self.living() if other is not pawn and self.sees(pawn, other.at, 0.5)]
        pawn.focus, pawn.mode = (seen[0].at, 0) if seen else (pawn.goal, None)
        pawn.target = tuple(part + self.rng.gauss(0, 70) for part in pawn.focus)

    def _move(self, pawn):
        (x, y, z), (speed_x, speed_y, speed_z) = pawn.at, pawn.velocity
        if pawn.focus:
            wanted = math.atan2(pawn.focus[1] - y, pawn.focus[0] - x) * TURN / math.tau
            limit = pawn.turn_rate * TICK_S
            pawn.yaw = round(pawn.yaw + min(max(math.remainder(wanted - pawn.yaw, TURN), -limit), limit)) % TURN
        distance = math.dist((x, y), pawn.goal[:2]) if pawn.goal else 0
        if distance > 12:
            speed, turn = math.hypot(speed_x, speed_y), 0 if pawn.falling else 8 * TICK_S
            push = (turn * speed + ACCELERATION * TICK_S * (0.35 if pawn.falling else 1)) / distance
            speed_x = speed_x * (1 - turn) + (pawn.goal[0] - x) * push
            speed_y = speed_y * (1 - turn) + (pawn.goal[1] - y) * push
            share = min(1, (max(RUN, speed) if pawn.falling else RUN) / (math.hypot(speed_x, speed_y) or 1))
            speed_x, speed_y = speed_x * share, speed_y * share
        elif not pawn.falling:
            pawn.goal, speed_x, speed_y = None, 0, 0
        highest = z - HALF_HEIGHT + (12 if pawn.falling else STEP)
        if self.level.floor(x + speed_x * TICK_S, y) > highest:
            speed_x = 0.0
        x += speed_x * TICK_S
        if self.level.floor(x, y + speed_y * TICK_S) > highest:
            speed_y = 0.0
        y += speed_y * TICK_S
        if pawn.second_jump_s and self.time_s >= pawn.second_jump_s:
            pawn.second_jump_s, pawn.falling, speed_z = None, True, 415.0
        standing = self.level.floor(x, y) + HALF_HEIGHT
        if pawn.falling or standing < z - STEP:
            z, speed_z = z + (speed_z - GRAVITY * TICK_S / 2) * TICK_S, speed_z - GRAVITY * TICK_S
            pawn.falling = z > standing or speed_z > 0
        pawn.at = x, y, z if pawn.falling else standing
        pawn.velocity = speed_x, speed_y, speed_z if pawn.falling else 0
        if z < -1200:
            self.kill(pawn, None, "Engine.Fell")

    def _touch(self, pawn):
        nodes = self.level.nodes
        near = next((node for node in nodes.values() if math.dist(node.at, pawn.at) < 55), None)
        is_new, pawn.touching = near is not pawn.touching, near
        if near and is_new and near.kind == "Teleporter":
            pawn.touching = next(nodes[end] for end in near.edges if nodes[end].kind == "Teleporter")
            pawn.at, pawn.goal = pawn.touching.at, None
        elif near and near.kind == "UTJumpPad" and not pawn.falling:
            run = [(end - start) / 1.3 for start, end in zip(pawn.at, nodes[next(iter(near.edges))].at, strict=True)]
            pawn.velocity, pawn.falling = (*run[:2], run[2] + GRAVITY * 0.65), True
        for pickup in self.pickups:
            if pickup.node is near and pickup.back_s <= self.time_s and pawn.alive and self._apply(pawn, pickup):
                pickup.back_s = self.time_s + 30
                pawn.taken.append(pickup.kind)
                for each in self.living():
                    each.listener.picked_up(pawn, pickup)

    def _apply(self, pawn, pickup):
        if pickup.gun:
            self.give(pawn, pickup.gun)
        elif pickup.kind == "HealthPack":
            if pawn.health >= 100:
                return False
            pawn.health = min(100, pawn.health + pickup.amount)
        elif "Shield" in pickup.kind:
            pawn.armor = min(150, pawn.armor + pickup.amount)
        elif pickup.kind == "MinigunAmmoPickup":
            pawn.ammo["Minigun"] = min(pawn.ammo.get("Minigun", 0) + pickup.amount, GUNS["Minigun"][1])
        elif pickup.kind == "UDamagePack":
            pawn.doubled_until_s = self.time_s + 27
        return True

    def _use_gun(self, pawn):
        if self.time_s < pawn.ready_s - 1e-6:
            return
        if pawn.next_gun:
            pawn.gun, pawn.next_gun, pawn.ready_s = pawn.next_gun, None, self.time_s + 0.3
            pawn.listener.raised()
        elif pawn.mode is not None and pawn.target:
            fire = GUNS[pawn.gun][2:][-pawn.mode]
            if pawn.ammo[pawn.gun] < fire.ammo:
                return
            pawn.ammo[pawn.gun] -= fire.ammo
            pawn.ready_s, pawn.shots = self.time_s + fire.interval_s, pawn.shots + bool(fire.ammo)
            if fire.speed:
                velocity = tuple(
                    a - b for a, b in zip(toward(pawn.eye, pawn.target, fire.speed), pawn.eye, strict=True)
                )
                name = f"{self.level.name}.{fire.missile}ProID{next(self._numbers)}"
                self.missiles.append(Missile(name, pawn, fire, pawn.eye, velocity))
            else:
                self._strike(pawn, fire, pawn.eye, toward(pawn.eye, pawn.target, fire.reach))

    def _strike(self, owner, fire, start, end):
        wall = self.level.trace(start, end)
        nearest, struck = wall[0] if wall else 1.0, None
        run_x, run_y = end[0] - start[0], end[1] - start[1]
        for pawn in self.living():
            share = ((pawn.at[0] - start[0]) * run_x + (pawn.at[1] - start[1]) * run_y) / (run_x**2 + run_y**2 or 1)
            point = between(start, end, share)
            is_met = math.dist(point[:2], pawn.at[:2]) < RADIUS and abs(point[2] - pawn.at[2]) < HALF_HEIGHT
            if pawn is not owner and is_met and 0 <= share < nearest:
                nearest, struck = share, pawn
        if not (wall or struck):
            return False
        for pawn in self.living():
            gap = max(0, math.dist(between(start, end, nearest), pawn.at) - RADIUS)
            damage = fire.damage if pawn is struck else fire.radius and int(fire.damage * (1 - gap / fire.radius))
            if damage > 0:
                self.hurt(pawn, owner, damage, f"XWeapons.DamType{fire.damage_type}")
        return True
