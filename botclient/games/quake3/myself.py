"""Reading our own player state: who we are now, and what happened to us since the last snapshot."""

import math
import struct
from dataclasses import dataclass, field
from functools import lru_cache
from operator import itemgetter
from typing import Any

from botclient.games import knowledge
from botclient.games.quake3 import numbering as game
from botclient.games.quake3.rules.choice import RulesetChoice
from botclient.games.quake3.rules.ruleset import StatSlots
from botclient.games.quake3.tables import FULL_HEALTH, WEAPON_NAMES
from botclient.world.events import DamageTaken, Spawned
from botclient.world.mode import Mode
from botclient.world.state import World
from botclient.world.terrain import RUN_SPEED, Motion
from botclient.world.things import UNLIMITED, Team
from botclient.world.vector import ZERO, Vec3, new_tuple
from protocol.quake3.fields import AMMO, FLOAT, PERSISTANT, PLAYER, PLAYER_FIELDS, POWERUPS, STATS
from protocol.quake3.server_message import Snapshot

State = tuple[Any, ...]  # a player's words: floats where `fields.py` says so, and otherwise ints

_STATE = struct.Struct("".join("f" if width == FLOAT else "i" for width in PLAYER_FIELDS.values()) + "16i" * 4)
_position_of, _velocity_of = (
    itemgetter(*(PLAYER[f"{name}[{axis}]"] for axis in range(3))) for name in ("origin", "velocity")
)
_view_of = itemgetter(PLAYER["viewangles[0]"], PLAYER["viewangles[1]"])
_DAMAGE = slice(PLAYER["damageEvent"], PLAYER["damageCount"] + 1)
_body_of = itemgetter(*(PLAYER[name] for name in ("pm_flags", "pm_time", "groundEntityNum", "speed", "gravity")))
# All that changes only when something happens to us, and so stays as it is in most snapshots.
_TELLING = ("clientNum", "pm_type", "weapon", "generic1", "eventSequence", "externalEvent")
_doings_of = itemgetter(*(PLAYER[name] for name in _TELLING), _DAMAGE, slice(STATS, None))
_FROM_THE_WORLD = [255, 255]  # in place of the damage's yaw and pitch
_FREE, _SPECTATOR = Team.FREE, Team.SPECTATOR  # Python 3.11 is slow to find a member
_HARVESTER = Mode.HARVESTER
_FLAGS = frozenset({"red_flag", "blue_flag", "neutral_flag"})
_KEPT_EVENTS = 2
_SLOTS = 16  # in each of the state's four arrays
_SHORT = 0xFFFF  # counters wrap at 16 bits
_MOST_HITS_AT_ONCE = 255
_MOST_SHOTS_AT_ONCE = 20
_FAR = 1e7
_DEG_PER_BYTE = 360 / 256
_USUAL_GRAVITY = 800.0


@dataclass(slots=True)
class OwnNews:
    """The difference between two of our player states."""

    shots: int = 0
    hits: int = 0  # at most 1 unless omniscient, as the game beeps once for all the hits of a frame
    damage_taken: int = 0
    victim_health: int = 0  # of the last one we hit, just before that hit; 0 unless omniscient
    victim_armor: int = 0
    died: bool = False
    is_healed: bool = False  # other than by a medkit
    picked_up: list[int] = field(default_factory=list)  # items, by their numbers on the wire


_NO_NEWS = OwnNews()


@lru_cache(maxsize=256)
def powerup_names(bits: int) -> frozenset[str]:
    return frozenset(name for slot, name in enumerate(game.POWERUP_NAMES) if name and bits >> slot & 1)


def things_carried(powerups: frozenset[str], skulls: int, world: World) -> int:
    """Mods put the field that counts skulls to other uses."""
    return skulls if world.mode is _HARVESTER else int(not powerups.isdisjoint(_FLAGS))


class Myself:
    """Keeps `world.me` current for one map. `state` is the latest player state."""

    def __init__(self, world: World, rules: RulesetChoice, omniscient: bool) -> None:
        self._world = world
        self._rules = rules
        self._omniscient = omniscient
        self._read_stats: StatSlots | None = None
        self._doings: State = ()
        self.state: State = ()

    def update(self, snapshot: Snapshot, restarted: bool, own_id: int | None) -> OwnNews:
        """`own_id` is our slot, or None to take whoever's eyes we look through for ourselves."""
        before, now = self.state, _STATE.unpack_from(snapshot.words)
        self.state = now
        world, me = self._world, self._world.me
        self._read_view(now)
        if own_id is not None and now[PLAYER["clientNum"]] != own_id:
            self._follow_another()
            return _NO_NEWS
        was_alive, earlier_doings, self._doings = me.alive, self._doings, _doings_of(now)
        is_changed = restarted or self._doings != earlier_doings
        self._read_standing(now)
        self._read_body(now)
        if me.alive and me.weapon:
            self._rules.check_stats(now[STATS:PERSISTANT], now[PLAYER["weapon"]])
        if not is_changed and self._read_stats is self._rules.ruleset.stats:
            return _NO_NEWS
        if now[STATS:] != before[STATS:] or self._read_stats is not self._rules.ruleset.stats:
            self._read_inventory(now)
        me.carrying = things_carried(me.powerups, now[PLAYER["generic1"]], world)
        return self._news(before, now, restarted, was_alive)

    def _news(self, before: State, now: State, restarted: bool, was_alive: bool) -> OwnNews:
        news = OwnNews()
        same_player = bool(before) and not restarted and before[PLAYER["clientNum"]] == now[PLAYER["clientNum"]]
        spawns = PERSISTANT + game.PERS_SPAWN_COUNT
        if same_player:
            self._read_hits(before, now, news)
        if same_player and before[spawns] == now[spawns]:
            self._read_events(before, now, news)
            if was_alive:
                self._read_damage(before, now, news)
                holdable = STATS + game.STAT_HOLDABLE
                news.is_healed = now[STATS] > before[STATS] and now[holdable] == before[holdable]
                news.died = now[PLAYER["pm_type"]] == game.PM_DEAD
        elif self._world.me.alive:
            self._world.events.append(Spawned(self._world.time_ms, self._world.me.position))
        return news

    def _follow_another(self) -> None:
        """The state is that of the player whom we watch while we wait for the next round. Only the view is ours."""
        me = self._world.me
        self._world.playing = me.alive = False
        me.health, me.armor = min(me.health, 0), 0
        me.powerups, me.carrying = frozenset(), 0
        self._read_stats, self._doings = None, ()

    def _read_view(self, now: State) -> None:
        me = self._world.me
        position, velocity, view = _position_of(now), _velocity_of(now), _view_of(now)
        if not math.hypot(*position, *velocity, *view) < _FAR:  # a damaged recording can hold NaN
            position, velocity, view = ZERO, ZERO, (0.0, 0.0)
        me.position, me.velocity = new_tuple(Vec3, position), new_tuple(Vec3, velocity)
        me.pitch_deg, me.yaw_deg = -math.remainder(view[0], 360.0), math.remainder(view[1], 360.0)
        me.eye_height = now[PLAYER["viewheight"]]

    def _read_standing(self, now: State) -> None:
        me = self._world.me
        me.id = now[PLAYER["clientNum"]]
        me.team = game.TEAMS.get(now[PERSISTANT + game.PERS_TEAM], _FREE)
        me.health, me.score = now[STATS], now[PERSISTANT + game.PERS_SCORE]
        me.alive = now[PLAYER["pm_type"]] == game.PM_NORMAL and me.health > 0 and me.team is not _SPECTATOR
        me.weapon = WEAPON_NAMES.get(now[PLAYER["weapon"]], "")

    def _read_body(self, now: State) -> None:
        world, me = self._world, self._world.me
        flags, timer_ms, ground, speed, gravity = _body_of(now)
        me.on_ground = ground != game.NO_ENTITY
        is_watching = me.team is _SPECTATOR or flags & game.PMF_FOLLOW
        world.playing = now[PLAYER["pm_type"]] in (game.PM_NORMAL, game.PM_DEAD) and not is_watching
        motion = (
            me.position,
            me.velocity,
            me.on_ground,
            flags & game.PMF_DUCKED != 0,
            flags & game.PMF_JUMP_HELD != 0,
            timer_ms if flags & game.PMF_TIME_KNOCKBACK else 0,
            timer_ms if flags & game.PMF_TIME_LAND else 0,
            timer_ms if flags & game.PMF_TIME_WATERJUMP else 0,
            float(speed or RUN_SPEED),  # both are 0 until our first command has run
            float(gravity or _USUAL_GRAVITY),
            None,
            0,
        )
        world.exact_motion = new_tuple(Motion, motion)
        raising_ms = game.WEAPON_RAISE_MS if now[PLAYER["weaponstate"]] == game.WEAPON_DROPPING else 0
        me.weapon_ready_in_ms = max(0, now[PLAYER["weaponTime"]]) + raising_ms

    def _read_inventory(self, now: State) -> None:
        me, ruleset = self._world.me, self._rules.ruleset
        slots = self._read_stats = ruleset.stats
        me.armor = now[STATS + slots.armor]
        max_health = 0 if slots.max_health is None else now[STATS + slots.max_health]
        me.max_health = max_health or FULL_HEALTH
        owned = now[STATS + slots.weapons]
        me.ammo = {
            name: now[AMMO + number] if now[AMMO + number] >= 0 else UNLIMITED
            for number, name in WEAPON_NAMES.items()
            if owned >> number & 1
        }
        timers = now[POWERUPS:]
        held = sum(1 << slot for slot, end_ms in enumerate(timers) if end_ms) if any(timers) else 0
        me.powerups = powerup_names(held)
        holdable = ruleset.items.get(now[STATS + game.STAT_HOLDABLE])
        me.holdable = holdable.name if holdable else None

    def _read_hits(self, before: State, now: State, news: OwnNews) -> None:
        hits = (now[PERSISTANT + game.PERS_HITS] - before[PERSISTANT + game.PERS_HITS]) & _SHORT
        if not 0 < hits <= _MOST_HITS_AT_ONCE:  # it falls when we hurt a team-mate
            return
        news.hits = 1
        if self._omniscient:
            news.hits = hits
            news.victim_health, news.victim_armor = divmod(now[PERSISTANT + game.PERS_ATTACKEE_ARMOR] & _SHORT, 256)

    def _read_events(self, before: State, now: State, news: OwnNews) -> None:
        last = now[PLAYER["eventSequence"]]
        if last == before[PLAYER["eventSequence"]] and now[PLAYER["externalEvent"]] == before[PLAYER["externalEvent"]]:
            return
        count = min((last - before[PLAYER["eventSequence"]]) & _SHORT, _KEPT_EVENTS)
        slots = [(last - age) % _KEPT_EVENTS for age in range(count, 0, -1)]
        events = [(now[PLAYER[f"events[{slot}]"]], now[PLAYER[f"eventParms[{slot}]"]]) for slot in slots]
        external = now[PLAYER["externalEvent"]]
        if external and external != before[PLAYER["externalEvent"]]:
            events.append((external & game.EVENT_BITS, now[PLAYER["externalEventParm"]]))
        for event, parm in events:
            common_event = self._rules.ruleset.common_event(event)
            if common_event == game.EV_FIRE_WEAPON:
                news.shots += 1
            elif common_event == game.EV_ITEM_PICKUP:
                news.picked_up.append(parm)
        # The state keeps only two events, so count the ammunition too.
        slot = AMMO + now[PLAYER["weapon"]] % _SLOTS
        spent = before[slot] - now[slot]
        if now[slot] >= 0 and self._world.me.alive and 0 < spent <= _MOST_SHOTS_AT_ONCE:
            news.shots = max(news.shots, spent)

    def _read_damage(self, before: State, now: State, news: OwnNews) -> None:
        me = self._world.me
        health, armor = before[STATS], before[STATS + self._rules.ruleset.stats.armor]
        decay = (health > me.max_health) + (armor > me.max_health)  # what is above the maximum ticks away
        lost = health + armor - me.health - me.armor
        _, yaw, pitch, count = now[_DAMAGE]
        # The damage fields stay as they were after an equal hit, and after a killing one.
        is_reported = now[_DAMAGE] != before[_DAMAGE] and count > 0
        if not is_reported and lost <= decay:
            return
        repeats_last_hit = 0 <= lost - count <= decay
        news.damage_taken = max(count, lost - decay) if is_reported or repeats_last_hit else lost
        attacker = now[PERSISTANT + game.PERS_ATTACKER]
        direction = None
        if me.health > 0 and [yaw, pitch] != _FROM_THE_WORLD:
            step_deg = _DEG_PER_BYTE if self._omniscient else knowledge.DAMAGE_STEP_DEG
            yaw_deg = knowledge.to_step(yaw * _DEG_PER_BYTE, step_deg)
            pitch_deg = knowledge.to_step(pitch * _DEG_PER_BYTE, step_deg)
            direction = -Vec3.from_angles(yaw_deg, -pitch_deg)
        by_whom = attacker if 0 <= attacker < game.MAX_CLIENTS else None
        self._world.events.append(DamageTaken(self._world.time_ms, news.damage_taken, by_whom, direction))
