"""Every combination of parts plays on the real server."""

import itertools
from functools import partial

import pytest

from benchmarks.duels import duels, ours
from benchmarks.shots import judge_shots
from botclient import Entrant, Kill, Match, MatchPlan, Mode, Pickup, ServerOptions
from brains.assembled import FIGHTERS, SELECTORS, WAYFINDERS
from tests.brains.matches import ENDLESS_MINUTES, play_until

pytestmark = pytest.mark.usefixtures("game_data")


def note_deeds(deeds, world, intent):
    if any(pickup.player == world.me.id for pickup in world.events_of(Pickup)):
        deeds.add("collected")
    if any(kill.is_by(world.me) and kill.weapon for kill in world.events_of(Kill)):
        deeds.add("killed")


@pytest.mark.parametrize(("mode", "half"), [(Mode.FFA, 0), (Mode.TDM, 1)])
@pytest.mark.parametrize("fighter", FIGHTERS)
async def test_every_combination_of_parts_collects_and_kills(fighter, mode, half):
    """Each plays in one of the two modes, and each part in both."""
    players = [
        Entrant("adaptive", "champion", {"weapons": selector, "navigation": wayfinder, "combat": fighter})
        for (row, selector), (column, wayfinder) in itertools.product(enumerate(SELECTORS), enumerate(WAYFINDERS))
        if (row + column) % 2 == half
    ]
    match = Match(MatchPlan(players, ENDLESS_MINUTES, server=ServerOptions("aggressor", mode, "max")))
    deeds_by_bot = [set() for _ in players]
    for seat, deeds in zip(match.seats, deeds_by_bot, strict=True):
        seat.bot.listeners.append(partial(note_deeds, deeds))
    await play_until(match, lambda: all(deeds == {"collected", "killed"} for deeds in deeds_by_bot))
    assert [seat.bot.brain_failures for seat in match.seats] == [0] * len(players)


def test_tracked_shots_agree_with_the_servers_damage_report():
    (plan,) = duels(Entrant("sqlitebot", "brawler"), count=1, minutes=12, maps=["aggressor"], skill=3)
    result, tallies = judge_shots(plan)

    def total(key):
        return sum(tally[key] for tally in tallies.values())

    assert total("shots") == sum(record.shots for record in ours(result).weapons.values())
    assert total("shots") > 20
    assert total("right") >= 0.9 * total("shots")
    assert total("ours") == pytest.approx(total("true"), rel=0.15)
