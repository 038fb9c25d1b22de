"""How strong each sparring opponent is, and whether its habit shows: `python -m benchmarks.sparring`.

Each member duels `adaptive`, both as `human`. The signs of a habit are taken from where the member's player went and
what it took and fired, and not from what its brain meant to do. All are taken of every member, for comparison.
"""

import argparse
import asyncio
import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import pairwise

import numpy as np
from scipy.spatial import KDTree

from benchmarks.wandering import DEVELOPMENT_MAPS
from botclient import STEP_MS, Entrant, Intent, ItemKind, Match, MatchPlan, Mode, Pickup, ServerOptions, World
from botclient.arena.tournament.statistics import frag_share, mean_interval
from brains.sparring import LEAGUE

SPOT_RADIUS = 250.0
BIG_ITEM = 50
SIDEWAYS_SPEED = 100.0  # game units a second; anything slower is no dodge
LONGEST_BEAT_MS = 1000


class Signs:
    """Listens to a bot's steps, and gathers the signs of habits."""

    def __init__(self) -> None:
        self._places: list[tuple[float, float, float]] = []
        self._pickups: list[str] = []
        self._distances: list[float] = []
        self._sides: dict[int, bool] = {}  # by game time: whether it moved to its left
        self._airborne: list[bool] = []
        self._closing_speeds: list[float] = []
        self._holds_rifle: list[bool] = []

    def __call__(self, world: World, intent: Intent) -> None:
        me = world.me
        if not me.alive:
            return
        self._places.append(me.position)
        for pickup in world.events_of(Pickup):
            item = world.items.where(lambda each, name=pickup.item: each.name == name).nearest()
            is_major = item and not item.dropped and (item.kind is ItemKind.WEAPON or item.amount >= BIG_ITEM)
            if pickup.player == me.id and is_major and item.kind is not ItemKind.AMMO:
                self._pickups.append(item.name)
        if enemy := world.enemies.visible().nearest():
            offset = enemy.position - me.position
            self._distances.append(offset.length)
            self._airborne.append(not me.on_ground)
            self._closing_speeds.append(me.velocity.dot(offset.unit()))
            self._holds_rifle.append(me.weapon == "railgun")
            leftward = me.velocity.dot(offset.flat().unit().left())
            if abs(leftward) > SIDEWAYS_SPEED:
                self._sides[world.time_ms] = leftward > 0

    def figures(self) -> dict[str, float]:
        """Return each sign, by its column's heading."""
        left_share = _mean(self._sides.values())
        return {
            "at one spot": self._spot_share(),
            "usual next item": self._usual_next_share(),
            "one side": max(left_share, 1 - left_share),
            "on a beat": self._beat_share(),
            "in the air": _mean(self._airborne),
            "closing speed": _mean(self._closing_speeds),
            "railgun": _mean(self._holds_rifle),
            "distance": statistics.median(self._distances) if self._distances else math.nan,
        }

    def _spot_share(self) -> float:
        """Return the share of its life that it spent around its most frequented place."""
        places = np.array(self._places[:: 500 // STEP_MS])
        return KDTree(places).query_ball_point(places, SPOT_RADIUS, return_length=True).max() / len(places)

    def _usual_next_share(self) -> float:
        """Return how often a major item was followed by the one that most often follows it."""
        following: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for first, second in pairwise(self._pickups):
            following[first][second] += 1
        usual = sum(max(counts.values()) for counts in following.values())
        return usual / (len(self._pickups) - 1) if following else math.nan

    def _beat_share(self) -> float:
        """Return how often it moved the other way one beat later, for the beat that fits best."""
        shares = []
        for beat_ms in range(STEP_MS, LONGEST_BEAT_MS + 1, STEP_MS):
            later = [(side, self._sides.get(time_ms + beat_ms)) for time_ms, side in self._sides.items()]
            turned = [side != other for side, other in later if other is not None]
            shares += [statistics.fmean(turned)] if turned else []
        return max(shares, default=math.nan)


def _mean(values: Collection[float]) -> float:
    return statistics.fmean(values) if values else math.nan


def duel(habit: str, map_name: str, minutes: float, seed: int, settings: dict[str, str]) -> dict[str, float]:
    """Play one match, and return the member's figures."""
    member = Entrant("sparring", "human", {"habit": habit, **settings}, name="member")
    players = [member, Entrant("adaptive", "human")]
    server = ServerOptions(map_name, Mode.DUEL, "max")
    match = Match(MatchPlan(players if seed % 2 else players[::-1], minutes, seed, server))
    signs = Signs()
    next(seat for seat in match.seats if seat.name == "member").bot.listeners.append(signs)
    result = asyncio.run(match.play(record=None))
    own = next(player for player in result.players if player.name == "member")
    if own.brain_failures:
        raise SystemExit(f"The {habit} raised in {own.brain_failures} steps.")
    frags = sum(player.kills for player in result.players)
    return {"frag share": frag_share(result, "member"), "frags": frags, **signs.figures()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--habits", nargs="+", default=LEAGUE, choices=LEAGUE)
    parser.add_argument("--maps", nargs="+", default=DEVELOPMENT_MAPS)
    parser.add_argument("--minutes", type=float, default=4.0)
    parser.add_argument("--seed", type=int, default=0, help="that of the first map's match; the next has one more")
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE", help="settings for the member")
    arguments = parser.parse_args()
    settings = dict(pair.split("=", 1) for pair in arguments.set)
    for habit in arguments.habits:
        rows = []
        for seed, map_name in enumerate(arguments.maps, arguments.seed):
            rows.append(duel(habit, map_name, arguments.minutes, seed, settings))
            print(f"  {habit} on {map_name}:", ", ".join(f"{k} {v:.2f}" for k, v in rows[-1].items()), flush=True)
        means = (f"{name} {mean_interval(row[name] for row in rows)}" for name in rows[0])
        print(f"{habit}, {len(rows)} matches:", ", ".join(means), flush=True)


if __name__ == "__main__":
    main()
