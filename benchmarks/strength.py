"""How strong the shipped brains are against the game's own bots. Fair perception, and an empty memory in each match."""

import argparse
import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from benchmarks.duels import (
    HELD_OUT_MAPS,
    STRONGEST,
    duels,
    ours,
    parser,
    print_table,
    share_interval,
    shares,
    side_total,
)
from benchmarks.relay import Faults, Relay
from benchmarks.wandering import DEVELOPMENT_MAPS, share
from botclient import STEP_MS, Bot, Entrant, Match, MatchPlan, MatchResult, Mode, Native, ServerOptions
from botclient.arena.tournament.pool import play_matches
from botclient.arena.tournament.statistics import mean_interval, ratio_interval, welch_test
from botclient.games.address import Address

MATCHES = 48  # for each figure
ROUND_TRIP_MS = 80
LATE_MS = 100  # a starved machine shows in the steps that are further behind
REAL_TIME_MATCHES_AT_ONCE = 16  # they and their relays share one process, which needs half a core
SERVER_DEFAULTS = {"g_delagHitscan": 0, "sv_floodProtect": 1, "sv_pure": 1}
PARTS_OFF = {
    "item timing": {"control.timing": False},
    "judging the odds": {"control.judge_odds": False},
    "hunting": {"control.hunting": False},
    "cutting off": {"control.cutting_off": False},
    "learning": {"learning": False},
    "weapons by the exchange": {"weapons": "fixed"},
    "hearing": {"hearing": False},
    "lookout": {"predictive.lookout": False},
    "dodging": {"predictive.dodging": False},
    "strafing": {"predictive.strafing": False},
    "holding range": {"predictive.hold_range": False},
    "cover": {"predictive.cover": False},
    "leading and splash at the feet": {"predictive.lead": 0, "predictive.at_feet": False},
    "avoiding self-damage": {"predictive.avoid_self_damage": False},
}


def _play(plans: Sequence[MatchPlan], arguments: argparse.Namespace) -> list[MatchResult]:
    return play_matches(plans, arguments.out, jobs=arguments.jobs)


def _summary(results: Sequence[MatchResult]) -> list[object]:
    by_map = {
        name: mean_interval(shares(each for each in results if each.map == name)).mean
        for name in dict.fromkeys(each.map for each in results)
    }
    rails = [record for each in results if (record := ours(each).weapons.get("railgun"))]
    worst = min(by_map, key=lambda name: by_map[name])
    return [
        len(results),
        f"{share_interval(results):.3f}",
        f"{by_map[worst]:.2f} on {worst}",
        f"{mean_interval(ours(each).kills / each.minutes for each in results).mean:.1f}",
        f"{mean_interval(ours(each).suicides / each.minutes for each in results):.3f}",
        ratio_interval([each.server_hits or 0 for each in rails], [each.server_shots or 0 for each in rails]),
    ]


_SUMMARY = ("Matches", "Frag share", "Worst map", "Kills a minute", "Suicides a minute", "Railgun accuracy")


def headline(arguments: argparse.Namespace) -> None:
    """Duel on the maps that the brain was tuned on, and on others."""

    def rows() -> Iterator[list[object]]:
        for label, maps in (("held out", HELD_OUT_MAPS), ("development", DEVELOPMENT_MAPS)):
            for character in ("human", "champion"):
                plans = duels(Entrant("adaptive", character), arguments.matches or MATCHES, minutes=10, maps=maps)
                yield [character, label, *_summary(_play(plans, arguments))]

    print_table("10-minute duels against skill 5", ("Character", "Maps", *_SUMMARY), rows())


def _has_won(result: MatchResult) -> bool:
    return all(ours(result).score > rival.score for rival in result.players if not rival.brain)


def crowd(arguments: argparse.Namespace) -> None:
    """Play free-for-alls against five built-in bots."""
    plans = []
    for seed in range(arguments.matches or MATCHES):
        players: list[Entrant | Native] = [Native(name, 5) for name in (*STRONGEST, "Neko", "Rai")]
        turn, index = divmod(seed, len(DEVELOPMENT_MAPS))
        players.insert((turn + index) % (len(players) + 1), Entrant("adaptive", "champion"))
        plans.append(MatchPlan(players, 5, seed, ServerOptions(DEVELOPMENT_MAPS[index], Mode.FFA, "max")))
    results = _play(plans, arguments)
    wins = sum(map(_has_won, results))
    print_table(
        "5-minute free-for-alls against five of skill 5",
        ("Won", *_SUMMARY),
        [[share(wins, len(results)), *_summary(results)]],
    )


def _join_through_relay(bot: Bot) -> None:
    """Make a bot reach whatever server it is sent to by way of a relay that delays its packets."""
    play_directly = bot.play

    async def play(address: Address, *arguments: Any, **options: Any) -> None:
        async with Relay(address, Faults(delay_ms=ROUND_TRIP_MS / 2)) as relay:
            await play_directly(relay.address, *arguments, **options)

    bot.play = play


def latency(arguments: argparse.Namespace) -> None:
    """Duel in real time over a slow link, with the server's own defaults."""
    lags_ms: Counter[int] = Counter()

    async def play_all(plans: Sequence[MatchPlan]) -> list[MatchResult]:
        room = asyncio.Semaphore(arguments.jobs or REAL_TIME_MATCHES_AT_ONCE)

        async def play(plan: MatchPlan) -> MatchResult:
            async with room:
                match = Match(replace(plan, server=replace(plan.server, speed=1, cvars=SERVER_DEFAULTS)))
                bot = match.seats[0].bot
                _join_through_relay(bot)
                bot.listeners.append(lambda world, intent: lags_ms.update([world.latency.command_ms]))
                return await match.play(record=None)

        return await asyncio.gather(*map(play, plans))

    results = asyncio.run(play_all(duels(Entrant("adaptive", "champion"), arguments.matches or MATCHES, minutes=10)))
    steps = sum(each.minutes for each in results) * 60_000 / STEP_MS
    missed = sum(ours(each).missed_steps for each in results) / steps
    late = sum(count for lag_ms, count in lags_ms.items() if lag_ms > LATE_MS) / lags_ms.total()
    title = f"Real time, {ROUND_TRIP_MS} ms of round trip, no lag compensation"
    print_table(
        title,
        (*_SUMMARY, "Steps missed", f"Steps over {LATE_MS} ms behind"),
        [[*_summary(results), f"{missed:.2%}", f"{late:.2%}"]],
    )


def skills(arguments: argparse.Namespace) -> None:
    """Duel each shipped brain against each skill."""

    def cell(brain: str, skill: int) -> object:
        return share_interval(
            _play(duels(Entrant(brain), arguments.matches or MATCHES, minutes=3, skill=skill), arguments)
        )

    rows = ([brain, *(cell(brain, skill) for skill in range(1, 6))] for brain in ("adaptive", "sqlitebot", "breaker"))
    print_table(
        "Frag share of `human` in 3-minute duels", ("Brain", *(f"Skill {skill}" for skill in range(1, 6))), rows
    )


def parts(arguments: argparse.Namespace) -> None:
    """Duel with one part switched off at a time."""

    def play(settings: dict[str, object], count: int) -> tuple[list[float], list[float], list[float]]:
        results = _play(duels(Entrant("adaptive", settings=settings), count, minutes=5), arguments)
        kills_a_minute = [ours(each).kills / each.minutes for each in results]
        deaths_a_minute = [ours(each).deaths / each.minutes for each in results]
        return shares(results), kills_a_minute, deaths_a_minute

    def rows() -> Iterator[list[object]]:
        count = arguments.matches or MATCHES
        whole = play({}, 3 * count)  # more, as every row is compared with it
        yield ["(nothing: the figures themselves)", *map(mean_interval, whole)]
        for name, settings in PARTS_OFF.items():
            without = play(dict(settings), count)
            yield [name, *(f"{welch_test(a, b).difference:+.2f}" for a, b in zip(without, whole, strict=True))]

    columns = ("Switched off", "Frag share", "Kills a minute", "Deaths a minute")
    print_table("The change in `adaptive:human`, in 5-minute duels against skill 5", columns, rows())


def breaker(arguments: argparse.Namespace) -> None:
    """Duel the rule-based brain against a weak built-in bot."""
    maps = [name for name in DEVELOPMENT_MAPS if name != "wrackdm17"]
    plans = duels(Entrant("breaker"), arguments.matches or 10, minutes=5, maps=maps, opponents=["Sarge"], skill=2)
    results = _play(plans, arguments)
    kills = side_total(results, "kills", is_ours=True), side_total(results, "kills", is_ours=False)
    print_table(
        "`breaker:human` against Sarge at skill 2", ("Kills", "Sarge's", *_SUMMARY), [[*kills, *_summary(results)]]
    )


PARTS = {part.__name__: part for part in (headline, crowd, latency, skills, parts, breaker)}

if __name__ == "__main__":
    given = parser(__doc__, PARTS).parse_args()
    for part in given.parts:
        PARTS[part](given)
