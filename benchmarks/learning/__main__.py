"""Whether learning wins: `adaptive:human` in 10-minute duels from an empty memory, on maps that it was not tuned on."""

import argparse
import json
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.duels import HELD_OUT_MAPS, STRONGEST, parser, print_table
from benchmarks.learning.bouts import Bout, duels, play_bouts, play_series
from benchmarks.learning.chart import draw_gain
from botclient import Entrant, MatchPlan, Native
from botclient.arena.tournament.statistics import mean_interval, paired_test
from brains.sparring import LEAGUE
from characteristics import load_character

MINUTES = 10
LEARNER = Entrant("adaptive", "human")
FIXED = Entrant("adaptive", "human", {"learning": False})
LEARNERS = {"weapons": ("exchange",), "places": ("places", "hotspots"), "dodges": ("aim", "footwork")}
"""The groups of settings of each learner."""
MATCHES_OF_SERIES = 5
LEARNING_MINUTES = 3
FAVOURITES = ("rocket", "lightning")  # the one that it aims best, and the one that serves `human` best
_LOWEST_PREFERENCE, _HIGHEST_PREFERENCE = 20, 300
GAIN_CHART = Path("docs/images/learning-gain.png")
_FIGURES = ("Matches", "Kills", "Frag share", "Damage share")


def _frag_shares(bouts: Sequence[Bout]) -> list[float]:
    return [bout.frag_share() for bout in bouts]


def _damage_shares(bouts: Sequence[Bout]) -> list[float]:
    return [bout.damage_share() for bout in bouts]


def _figures(bouts: Sequence[Bout]) -> list[object]:
    kills = f"{sum(sum(bout.kills) for bout in bouts)}:{sum(sum(bout.deaths) for bout in bouts)}"
    return [len(bouts), kills, mean_interval(_frag_shares(bouts)), f"{mean_interval(_damage_shares(bouts)):.3f}"]


def _gains(bouts: Sequence[Bout], baseline: Sequence[Bout]) -> list[str]:
    frags = paired_test(_frag_shares(bouts), _frag_shares(baseline)).difference
    damage = paired_test(_damage_shares(bouts), _damage_shares(baseline)).difference
    return [f"{frags:+.2f}", f"{damage:+.3f}"]


def _duels(judged: Entrant, opponent: Entrant, count: int, arguments: argparse.Namespace) -> list[MatchPlan]:
    return duels(judged, opponent, arguments.matches or count, MINUTES, arguments.maps)


def mirror(arguments: argparse.Namespace) -> None:
    """Duel its own copy with learning off, and draw how the gain grows."""
    bouts = play_bouts(_duels(LEARNER, FIXED, 48, arguments), arguments)
    by_map = ([name, *_figures([bout for bout in bouts if bout.map == name])] for name in arguments.maps)
    print_table("Against its own copy with learning off", ("Map", *_FIGURES), [["all", *_figures(bouts)], *by_map])
    draw_gain(bouts, GAIN_CHART)


def alone(arguments: argparse.Namespace) -> None:
    """Duel the same copy with one learner at a time."""

    def row(name: str) -> list[object]:
        others = [group for learner, groups in LEARNERS.items() if learner != name for group in groups]
        judged = replace(LEARNER, settings={f"{group}.learn": False for group in others})
        return [name, *_figures(play_bouts(_duels(judged, FIXED, 48, arguments), arguments))]

    print_table("One learner alone, against learning off", ("Learner", *_FIGURES), map(row, arguments.learners))


def league(arguments: argparse.Namespace) -> None:
    """Duel each sparring opponent, with learning on and off. The two of a pair meet the same variant of its habit."""

    def rows() -> Iterator[list[object]]:
        all_on, all_off = [], []
        for habit in LEAGUE:
            member = Entrant("sparring", "human", {"habit": habit})
            on, off = (play_bouts(_duels(each, member, 12, arguments), arguments) for each in (LEARNER, FIXED))
            all_on += on
            all_off += off
            yield row(habit, on, off)
        yield row("all", all_on, all_off)

    def row(name: str, on: Sequence[Bout], off: Sequence[Bout]) -> list[object]:
        return [name, len(on), mean_interval(_frag_shares(on)), mean_interval(_frag_shares(off)), *_gains(on, off)]

    columns = ("Opponent", "Pairs", "Learning", "Learning off", "Gain in frag share", "In damage share")
    print_table("Against the league", columns, rows())


def memory(arguments: argparse.Namespace) -> None:
    """Play five duels in a row against the copy with learning off, on one map, with the memory kept."""
    firsts = _duels(LEARNER, FIXED, 12, arguments)
    seed_steps = [turn * len(firsts) for turn in range(MATCHES_OF_SERIES)]
    all_series = [[replace(plan, seed=plan.seed + step) for step in seed_steps] for plan in firsts]
    by_turn = list(zip(*play_series(all_series, arguments), strict=True))
    rows = ([turn, *_figures(bouts), *_gains(bouts, by_turn[0])] for turn, bouts in enumerate(by_turn, 1))
    print_table("With the memory kept", ("Match", *_FIGURES, "Gain over the first: frags", "Damage"), rows)


def _devoted_to(role: str, folder: Path) -> Entrant:
    """Return `misguided` with its love moved to another weapon, and no learning."""
    traits = load_character("misguided").model_dump(exclude_none=True)
    weapons = traits.pop("weapons")
    weapons["plasma"]["preference"] = _LOWEST_PREFERENCE
    weapons[role]["preference"] = _HIGHEST_PREFERENCE
    lines = [f"{key} = {json.dumps(value)}" for key, value in traits.items() if key != "items"]
    lines += [f"weapons.{name}.{key} = {value}" for name, each in weapons.items() for key, value in each.items()]
    path = folder / f"misguided-{role}.toml"
    path.write_text("\n".join(lines))
    return Entrant("adaptive", str(path), {"weapons": "fixed", "learning": False})


def misguided(arguments: argparse.Namespace) -> None:
    """Duel a built-in bot as `misguided`, beside each fixed favourite, and count from the fourth minute on."""

    def late_shares(judged: Entrant) -> list[float]:
        plans = duels(judged, Native(STRONGEST[0], 5), arguments.matches or 24, MINUTES, arguments.maps)
        return [bout.frag_share(LEARNING_MINUTES) for bout in play_bouts(plans, arguments)]

    def rows(folder: Path) -> Iterator[list[object]]:
        learned = late_shares(Entrant("adaptive", "misguided"))
        yield ["learns", len(learned), mean_interval(learned), ""]
        for role in FAVOURITES:
            fixed = late_shares(_devoted_to(role, folder))
            yield [role, len(fixed), mean_interval(fixed), f"{paired_test(learned, fixed).difference:+.2f}"]

    with tempfile.TemporaryDirectory() as scratch:
        columns = ("Favourite", "Matches", "Frag share", "Learning, less this")
        print_table(f"`misguided` after {LEARNING_MINUTES} minutes", columns, rows(Path(scratch)))


PARTS = {part.__name__: part for part in (mirror, league, alone, memory, misguided)}

if __name__ == "__main__":
    options = parser(__doc__, PARTS)
    options.add_argument("--maps", nargs="+", default=HELD_OUT_MAPS, help="default: %(default)s")
    options.add_argument("--learners", nargs="+", default=list(LEARNERS), choices=LEARNERS, help="for the part `alone`")
    given = options.parse_args()
    for part in given.parts:
        PARTS[part](given)
