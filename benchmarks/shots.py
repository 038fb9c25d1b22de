"""Shot tracking against the server's own damage report, and what `accuracy` means in hits."""

import argparse
import re
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from benchmarks.duels import duels, ours, parser, play_watched, print_table
from benchmarks.wandering import share
from botclient import Entrant, Intent, Match, MatchPlan, MatchResult, ShotResolved, World
from botclient.arena.tournament.pool import play_matches
from botclient.arena.tournament.statistics import ratio_interval

_DAMAGE = re.compile(r"([0-9]+): client:([0-9]+) health:(-?[0-9]+) damage:([0-9]+) armor:([0-9]+)")


def judge_shots(plan: MatchPlan) -> tuple[MatchResult, dict[str, Counter[str]]]:
    """Play a duel, and compare each of our shots with what the server says the enemy lost in that frame.

    The server's report names no attacker, so the opponent is kept from hurting itself: self-damage and falls are off.
    What lava does to it in the frame of a shot still counts against us.
    """
    cvars = {"g_debugDamage": 1, "dmflags": 1024 + 8}
    match = Match(replace(plan, server=replace(plan.server, cvars=cvars)))
    lost: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    frames: defaultdict[tuple[int, int], list[ShotResolved]] = defaultdict(list)

    def hear(line: str) -> None:
        if (hit := _DAMAGE.fullmatch(line)) and int(hit[3]) > 0 and (amount := int(hit[4]) + int(hit[5])):
            lost[int(hit[1]), int(hit[2])].append(amount)

    def watch(world: World, intent: Intent) -> None:
        for shot in world.events_of(ShotResolved):
            # An instant shot strikes between two frames, and is stamped with the earlier one.
            struck_ms = shot.time_ms - 50 * world.weapons[shot.weapon].is_hitscan
            frames[struck_ms, next(iter(world.players_by_id))].append(shot)

    match.server.listeners.append(hear)
    result = play_watched(match, watch)
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for key, shots in frames.items():
        amounts = sorted(lost[key], reverse=True)
        for index, shot in enumerate(sorted(shots, key=lambda shot: -shot.damage)):
            true_damage = sum(amounts[index:] if index == len(shots) - 1 else amounts[index : index + 1])
            tallies[shot.weapon].update(
                shots=1, right=shot.hit == bool(true_damage), ours=round(shot.damage), true=true_damage
            )
    return result, tallies


def tracking(arguments: argparse.Namespace) -> None:
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    count = (arguments.matches or 12) // 3
    for character in ("human", "misguided", "brawler"):
        for plan in duels(Entrant("sqlitebot", character), count, 5):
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
    print_table(f"Shot tracking in {3 * count} duels", columns, rows)


def calibration(arguments: argparse.Namespace) -> None:
    def row(folder: Path, accuracy: float) -> list[object]:
        path = folder / f"accuracy-{accuracy}.toml"
        path.write_text(f"reaction_ms = 200\nturn_rate_deg_s = 360\naccuracy = {accuracy}\n")
        plans = duels(Entrant("sqlitebot", str(path)), arguments.matches or 12, 3)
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
