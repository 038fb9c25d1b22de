"""Shot tracking against the server's own damage report, and what `accuracy` means in hits."""

import argparse
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.duels import duels, ours, parser, play_watched, print_table
from benchmarks.wandering import share
from botclient import STEP_MS, Entrant, Intent, Match, MatchPlan, MatchResult, ShotResolved, World
from botclient.arena.tournament.pool import play_matches
from botclient.arena.tournament.statistics import ratio_interval

_DAMAGE = re.compile(
    r"(?P<time_ms>[0-9]+): client:(?P<victim>[0-9]+) health:(?P<health>-?[0-9]+)"
    r" damage:(?P<damage>[0-9]+) armor:(?P<armor>[0-9]+)"
)
_NO_FALLING_DAMAGE = 8  # bits of `dmflags`
_NO_SELF_DAMAGE = 1024
_TRACKED_CHARACTERS = ("human", "misguided", "brawler")


def judge_shots(plan: MatchPlan) -> tuple[MatchResult, dict[str, Counter[str]]]:
    """Play a duel, and compare each of our shots with what the server says the enemy lost in that frame.

    The server's report names no attacker, so the opponent is kept from hurting itself: self-damage and falls are off.
    What lava does to it in the frame of a shot still counts against us.
    """
    cvars = {"g_debugDamage": 1, "dmflags": _NO_SELF_DAMAGE | _NO_FALLING_DAMAGE}
    match = Match(replace(plan, server=replace(plan.server, cvars=cvars)))
    lost: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    frames: defaultdict[tuple[int, int], list[ShotResolved]] = defaultdict(list)

    def hear(line: str) -> None:
        hit = _DAMAGE.fullmatch(line)
        if hit is None or int(hit["health"]) <= 0:  # a corpse can be shot too
            return
        amount = int(hit["damage"]) + int(hit["armor"])
        if amount:
            lost[int(hit["time_ms"]), int(hit["victim"])].append(amount)

    def watch(world: World, intent: Intent) -> None:
        for shot in world.events_of(ShotResolved):
            struck_ms = shot.time_ms
            if world.weapons[shot.weapon].is_hitscan:  # it strikes between two frames, and is stamped with the earlier
                struck_ms -= STEP_MS
            opponent = next(iter(world.players_by_id))
            frames[struck_ms, opponent].append(shot)

    match.server.listeners.append(hear)
    result = play_watched(match, watch)
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for key, shots in frames.items():
        for shot, true_damage in _pair_off(shots, lost[key]):
            is_right = shot.hit == bool(true_damage)
            tallies[shot.weapon].update(shots=1, right=is_right, ours=round(shot.damage), true=true_damage)
    return result, tallies


def _pair_off(shots: list[ShotResolved], amounts: list[int]) -> Iterator[tuple[ShotResolved, int]]:
    """Pair a frame's shots with its losses, the largest first. The last shot gets all that are left."""
    *others, last = sorted(shots, key=lambda shot: -shot.damage)
    left = sorted(amounts)
    for shot in others:
        yield shot, left.pop() if left else 0
    yield last, sum(left)


def tracking(arguments: argparse.Namespace) -> None:
    """Compare our count of hits and damage with the server's, by weapon."""
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    count = (arguments.matches or 12) // len(_TRACKED_CHARACTERS)
    for character in _TRACKED_CHARACTERS:
        for plan in duels(Entrant("sqlitebot", character), count, minutes=5):
            result, tallies = judge_shots(plan)
            for name, record in ours(result).weapons.items():
                for key in (name, "all"):
                    totals[key].update(tallies[name], hits=record.hits, server_hits=record.server_hits or 0)
    rows = (
        [
            name,
            each["shots"],
            share(each["right"], each["shots"]),
            each["hits"],
            each["server_hits"],
            each["ours"],
            each["true"],
            f"{each['ours'] / max(each['true'], 1) - 1:+.1%}",
        ]
        for name, each in sorted(totals.items(), key=lambda pair: pair[1]["shots"])
        if each["shots"]
    )
    columns = ("Weapon", "Shots", "Hit or miss right", "Our hits", "`acc` hits", "Our damage", "Server's", "Error")
    print_table(f"Shot tracking in {len(_TRACKED_CHARACTERS) * count} duels", columns, rows)


def calibration(arguments: argparse.Namespace) -> None:
    """Measure the railgun's hits at several values of `accuracy`."""

    def row(folder: Path, accuracy: float) -> list[object]:
        path = folder / f"accuracy-{accuracy}.toml"
        path.write_text(f"reaction_ms = 200\nturn_rate_deg_s = 360\naccuracy = {accuracy}\n")
        plans = duels(Entrant("sqlitebot", str(path)), arguments.matches or 12, minutes=3)
        plans = [replace(plan, server=replace(plan.server, cvars={"g_instantgib": 1})) for plan in plans]
        results = play_matches(plans, arguments.out, jobs=arguments.jobs)
        rails = [rail for result in results if (rail := ours(result).weapons.get("railgun"))]
        shots = [rail.server_shots or 0 for rail in rails]
        return [accuracy, sum(shots), ratio_interval([rail.server_hits or 0 for rail in rails], shots)]

    with tempfile.TemporaryDirectory() as folder:
        rows = (row(Path(folder), accuracy) for accuracy in (0.1, 0.5, 0.9, 1.0))
        print_table("Railgun hits by the server's count", ("`accuracy`", "Shots", "Hit"), rows)


PARTS = {part.__name__: part for part in (tracking, calibration)}

if __name__ == "__main__":
    given = parser(__doc__, PARTS).parse_args()
    for part in given.parts:
        PARTS[part](given)
