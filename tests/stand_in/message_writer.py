"""What the stand-in says, with the keys in the order of the mod's source."""

import math

from tests.stand_in.game import GUNS, TURN, between

FLAGS = "{Flaming False} {DirectDamage False} {BulletHit False} {VehicleHit False}"
ITEM_CONE, PLAYER_CONE = math.cos(math.radians(42.5)), -0.3
_NAV_KINDS = {"PlayerStart": "PlayerStart", "UTJumpPad": "JumpPad", "Teleporter": "Teleporter", "LiftExit": "LiftExit"}
_UT3_TYPES = {"AssaultRifle": "Enforcer", "ShieldGun": "ImpactHammer", "Minigun": "Stinger"}
_UT3_PICKUPS = {
    "HealthPack": "MediumHealth.HealthPickup",
    "ShieldPack": "Vest.ArmorPickup",
    "SuperShieldPack": "ShieldBelt.ArmorPickup",
    "MinigunAmmoPickup": "StingerAmmo.AmmoPickup",
    "UDamagePack": "UDamage.Pickup",
}


def text(vector):
    return ",".join(f"{part:.2f}" for part in vector)


class MessageWriter:
    """Writes the messages of one connection. The game calls the methods that are named after events."""

    def __init__(self, server, send):
        self.server, self.game, self.send, self.pawn = server, server.game, send, None
        self.map = self.game.level.name
        self.is_ut3 = server.dialect == "UT3"
        self._heard = []

    def info(self):
        paused = f"{{WeaponStay False}} {{GamePaused {self.server.paused}}} {{BotsPaused False}} {{Level {self.map}}}"
        if self.server.teams:
            limits = "{GoalTeamScore 60} {MaxTeams 2} {TimeLimit 1190}"
            self.send(f"NFO {{Gametype {self.server.gametype}}} {paused} {limits}")
        else:
            self.send(f"NFO {{Gametype BotDeathMatch}} {paused} {{FragLimit 25}} {{TimeLimit 120}}")

    def handshake(self, with_nav_points):
        send, game = self.send, self.game
        send("SHS")
        self.info()
        send("SMUT", f"MUT {{Id {self.map}.DMMutator}} {{Name DMMutator}}", "EMUT", "SITC")
        for pickup in game.pickups:
            send(f"ITC {{InventoryType None}} {{PickupType {self._type(pickup)}}} {{ItemCategory Other}}")
        send("EITC")
        if with_nav_points:
            send("SNAV")
            for node in game.level.nodes.values():
                self._nav_point(node)
            send("ENAV")
        send("SMOV", "EMOV", "SINV")
        for pickup in game.pickups:
            send(f"{self._item(pickup)} {{Visible false}} {{NavPointId {self.map}.{pickup.node.name}}}")
        send("EINV")
        self.players()
        send("EHS")

    def players(self):
        rows = (f"PLR {{Id {p.id}}} {{Spectator False}} {{Name {p.name}}} {{Team {p.team}}}" for p in self.game.pawns)
        self.send("SPLR", *rows, "EPLR")

    def batch(self, rays):
        send, game, me = self.send, self.game, self.pawn
        send(f"BEG {{Time {game.time_s:.2f}}}")
        if round(game.time_s * 20) % 10 == 0:
            send(*(f"PLS {{Id {p.id}}} {{Score {p.score}}} {{Deaths {p.deaths}}}" for p in game.pawns))
            send(*(f"TES {{Id {team}}} {{Team {team}}} {{Score {7 + team}}}" for team in (0, 1) if self.server.teams))
        held = "UDamage" if me.doubled_until_s > game.time_s else None
        powerup = (
            f"{{PowerUp {held}}}" if self.is_ut3 else f"{{UDamageTime {me.doubled_until_s:.2f}}} {{SecondaryAmmo 4}}"
        )
        send(
            f"SLF {{Id SELF_{me.id}}} {{BotId {me.id}}} {{Vehicle False}} {self._body(me)} {{Health {me.health}}} "
            f"{{Weapon {self.gun_id(me.gun)}}} {{Shooting {me.mode is not None}}} {{Armor {me.armor}}} "
            f"{{Crouched {me.crouched}}} {powerup} {{PrimaryAmmo {me.ammo[me.gun]}}} {{AltFiring {me.mode == 1}}}"
        )
        for other in game.living():
            if other is not me and game.sees(me, other.at, PLAYER_CONE):
                weapon = (
                    f"{{Weapon {self._gun_type(other.gun)}}} {{Firing {0 if other.mode is None else other.mode + 1}}}"
                )
                send(f"PLR {{Id {other.id}}} {{Spectator False}} {self._body(other)} {{Crouched False}} {weapon}")
        spots = [pickup for pickup in game.pickups if game.sees(me, pickup.at, ITEM_CONE)]
        send(*(f"{self._item(pickup)} {{Visible True}}" for pickup in spots if pickup.back_s <= game.time_s))
        for missile in game.missiles:
            if game.sees(me, missile.at, ITEM_CONE):
                send(
                    f"PRJ {{Id {missile.id}}} {{Velocity {text(missile.velocity)}}} {{Location {text(missile.at)}}} "
                    f"{{Origin {text(missile.owner.at)}}} {{Type XWeapons.{missile.fire.missile}}}"
                )
        for pickup in spots:
            spawned = pickup.back_s <= game.time_s
            send(f"NAV {{Id {self.map}.{pickup.node.name}}} {{Visible True}} {{ItemSpawned {spawned}}}")
        for name, team in game.holders.items():
            send(f"NAV {{Id {self.map}.{name}}} {{Visible False}} {{DomPointController {team}}}")
        lift = (*game.level.lift_at[:2], game.level.lift_z + 50)
        if math.dist(me.at, lift) <= 500:
            send(f"NAV {{Id {self.map}.LiftCenter0}} {{Location {text(lift)}}} {{Visible True}}")
        send(*self._heard)
        self._heard = []
        for name, (turn, length) in rays.items():
            yaw = me.yaw * math.tau / TURN + turn
            end = me.at[0] + length * math.cos(yaw), me.at[1] + length * math.sin(yaw), me.at[2]
            self.trace("ATR", name, me.at, end)
        send(f"END {{Time {game.time_s:.2f}}}")

    def pose(self):
        me = self.pawn
        self.send(f"UPD {{Loc {text(me.at)}}} {{Rot 0,{me.yaw},0}} {{Vel {text(me.velocity)}}}")

    def trace(self, kind, name, start, end):
        level = self.game.level
        hit = level.trace(start, end)
        place, normal = (between(start, end, hit[0]), hit[1]) if hit else ((0, 0, 0), (0, 0, 0))
        if not hit:
            thing = "None"
        elif hit[2] == len(level.boxes):
            thing = f"{self.map}.Mover0"
        else:
            thing = f"{self.map}.LevelInfo0"
        key = "HitID" if self.is_ut3 else "HitId"
        self.send(
            f"{kind} {{Id {name}}} {{From {text(start)}}} {{To {text(end)}}} {{Result {bool(hit)}}} "
            f"{{{key} {thing}}} {{HitLocation {text(place)}}} {{HitNormal {text(normal)}}}"
        )

    def gun_id(self, gun):
        return f"UTWeap_{_UT3_TYPES.get(gun, gun)}_3" if self.is_ut3 else f"{self.map}.{gun}"

    def joined(self, pawn):
        if self.pawn and not self.is_ut3:
            self.send(f"JOIN {{Id {pawn.id}}} {{Name {pawn.name}}}")

    def left(self, pawn):
        if not self.is_ut3:
            self.send(f"LEFT {{Id {pawn.id}}} {{Name {pawn.name}}}")

    def spawned(self):
        self.send("SPW")

    def got(self, gun):
        self.send(f"AIN {{Id {self.gun_id(gun)}}} {{Type {self._gun_type(gun)}}} {{PickupType XWeapons.{gun}Pickup}}")

    def started_with(self, gun):
        self.send(
            f"IPK {{Id {self.map}.{gun}Pickup9}} {{InventoryId {self.gun_id(gun)}}} {{Location {text(self.pawn.at)}}} "
            f"{{Dropped False}} {{Type {self._gun_type(gun)}Pickup}} {{Amount {GUNS[gun][0]}}} {{AmountSec 4}}"
        )

    def picked_up(self, taker, pickup):
        if taker is self.pawn:
            name, kind = pickup.id, self._type(pickup)
            if self.is_ut3:
                name, kind = "UTPickupFactory_7", " " + kind.partition(".")[0]
            self.send(f"IPK {{Id {name}}} {{Location {text(pickup.at)}}} {{Amount {pickup.amount}}} {{Type {kind}}}")
            if self.is_ut3 and pickup.gun:
                self.send(f"IPK {{Id {self.gun_id(pickup.gun)}}} {{Type {kind}}} {{Amount {pickup.amount}}}")
        if (distance := math.dist(self.pawn.at, pickup.at)) < 1000:
            self._heard.append(f"HRP {{Source {pickup.id}}} {{Rotation 0,0,0}} {{Distance {distance:.2f}}}")

    def lowered(self):
        me = self.pawn
        self.send(f"WUP {{Id {self.gun_id(me.gun)}}} {{PrimaryAmmo {me.ammo[me.gun]}}} {{SecondaryAmmo 0}}")

    def raised(self):
        me = self.pawn
        self.send(f"CWP {{Id {self.gun_id(me.gun)}}} {{PrimaryAmmo {me.ammo[me.gun]}}} {{SecondaryAmmo 0}}")

    def damaged(self, attacker, damage, damage_type):
        seen = (
            f" {{Instigator {attacker.id}}}" if attacker and self.game.sees(self.pawn, attacker.at, ITEM_CONE) else ""
        )
        self.send(f"DAM {{Damage {damage}}} {{DamageType {damage_type}}} {FLAGS}{seen}")

    def hit(self, victim, damage, damage_type):
        self.send(f"HIT {{Id {victim.id}}} {{Damage {damage}}} {{DamageType {damage_type}}} {{WeaponName }} {FLAGS}")

    def death(self, victim, killer, damage_type):
        by, how = (
            f"{{Killer {killer.id if killer else None}}}",
            f"{{DamageType {damage_type}}} {{DeathString %o died.}}",
        )
        if victim is self.pawn:
            self.send(f"DIE {by} {how} {FLAGS}")
        else:
            is_seen = self.pawn.alive and self.game.sees(self.pawn, victim.at, PLAYER_CONE)
            details = f" {how} {FLAGS}" if is_seen else ""
            self.send(f"KIL {{Id {victim.id}}} {{KilledPawn {self.map}.GBxPawn}} {by}{details}")

    def _body(self, pawn):
        pose = f"{{Rotation 0,{pawn.yaw},0}} {{Location {text(pawn.at)}}} {{Velocity {text(pawn.velocity)}}}"
        return f"{pose} {{Name {pawn.name}}} {{Team {pawn.team}}}"

    def _gun_type(self, gun):
        return _UT3_TYPES.get(gun, gun) if self.is_ut3 else f"XWeapons.{gun}"

    def _type(self, pickup):
        if not self.is_ut3:
            return pickup.node.item
        return f"{self._gun_type(pickup.gun)}.WeaponPickup" if pickup.gun else _UT3_PICKUPS.get(pickup.kind, "X.Pickup")

    def _item(self, pickup):
        place = f"{{Location {text(pickup.at)}}} {{Amount {pickup.amount}}}"
        return f"INV {{Id {pickup.id}}} {place} {{Dropped False}} {{Type {self._type(pickup)}}}"

    def _nav_point(self, node):
        line = f"NAV {{Id {self.map}.{node.name}}} {{Location {text(node.at)}}}"
        line += " {Velocity 0.00,0.00,0.00}" if self.is_ut3 else " {Visible false}"
        if pickup := next((each for each in self.game.pickups if each.node is node), None):
            line += f" {{InvSpot True}} {{Item {pickup.id}}} {{ItemClass {self._type(pickup)}}} {{ItemSpawned True}}"
        elif node.name in self.game.holders:
            line += f" {{DomPoint True}} {{DomPointController {self.game.holders[node.name]}}}"
        elif self.is_ut3 and node.kind == "UTJumpPad":
            line += " {JumpSpot True}"
        elif node.kind != "PathNode":
            line += f" {{{_NAV_KINDS.get(node.kind, node.kind)} True}}"
        self.send(line, "SNGP")
        for end, flags in node.edges.items():
            is_jump = flags == 256 and node.kind == "PathNode"
            jump = " {ForceDoubleJump False} {NeededJump 440.00,0.00,520.00}" if is_jump else ""
            self.send(f"INGP {{Id {self.map}.{end}}} {{Flags {flags}}} {{CollisionR 72}} {{CollisionH 100}}{jump}")
        self.send("ENGP")
