"""Each mode and mutator on a real server: the bots score, and the log and their own world agree that they did."""

import pytest

from botclient import (
    Entrant,
    ItemKind,
    Match,
    MatchPlan,
    Mode,
    Mutator,
    Native,
    ObjectiveKind,
    Pickup,
    ServerOptions,
    Team,
    TeamScored,
)
from tests.brains.matches import ENDLESS_MINUTES, play_until

pytestmark = pytest.mark.usefixtures("game_data")


def match_of(mode, map_name, bots=2, **cvars):
    """Return a match of champions against one weak bot, and a list that gets all that the first champion notices."""
    ours, theirs = (Team.RED, Team.BLUE) if mode.has_teams else (None, None)
    players = [*[Entrant("adaptive", "champion", team=ours)] * bots, Native("Sarge", 2, team=theirs)]
    match = Match(MatchPlan(players, ENDLESS_MINUTES, server=ServerOptions(map_name, mode, "max", cvars=cvars)))
    events = []
    match.seats[0].bot.listeners.append(lambda world, intent: events.extend(world.events))
    return match, events


def world_of(match):
    return match.seats[0].link.world if match.seats[0].started else None


@pytest.mark.parametrize(
    ("mode", "map_name", "kinds"),
    [
        (Mode.ONE_FLAG, "oa_ctf2", {"carry", "drop-off"}),
        (Mode.OVERLOAD, "oa_ctf2", {"destroy"}),
        (Mode.HARVESTER, "oa_ctf2", {"source", "drop-off"}),
        (Mode.DOUBLE_DOMINATION, "oa_ctf2", {"hold"}),
        (Mode.DOMINATION, "aggressor", {"hold"}),
        (Mode.ELIMINATION, "aggressor", set()),
        (Mode.CTF_ELIMINATION, "oa_ctf2", {"carry", "drop-off"}),
    ],
)
async def test_a_team_scores(mode, map_name, kinds):
    match, events = match_of(mode, map_name)

    def has_scored():
        world = world_of(match)
        match.standings()
        if not world or not match.team_scores().get(Team.RED) or match.team_scores() != world.team_scores:
            return False
        assert world.mode is mode
        assert {objective.kind for objective in world.objectives} >= set(map(ObjectiveKind, kinds))
        assert (world.round is not None) == mode.has_rounds
        return any(isinstance(event, TeamScored) and event.team is Team.RED for event in events)

    await play_until(match, has_scored)


async def test_the_last_man_standing_holds_fire_in_the_warm_up_and_wins_a_round():
    match, _ = match_of(Mode.LAST_MAN_STANDING, "aggressor", bots=1)
    warm_up_fire = []
    match.seats[0].bot.listeners.append(lambda world, intent: world.is_warm_up and warm_up_fire.append(intent.fire))
    await play_until(match, lambda: any(each.name != "Sarge" and each.score for each in match.standings()))
    assert warm_up_fire
    assert not any(warm_up_fire)


@pytest.mark.parametrize(
    ("cvars", "mutator"),
    [
        ({"g_instantgib": 1}, Mutator.INSTAGIB),
        ({"g_rockets": 1}, Mutator.ROCKETS),
        ({"g_vampire": 0.5}, Mutator.VAMPIRE),
        ({"g_regen": 5}, Mutator.REGENERATION),
    ],
)
async def test_a_mutator_is_known(cvars, mutator):
    match, _ = match_of(Mode.FFA, "aggressor", **cvars)

    def is_known():
        world = world_of(match)
        if not world or mutator not in world.mutators:
            return False
        assert world.mutators == {mutator}
        assert bool(world.items) == (mutator not in (Mutator.INSTAGIB, Mutator.ROCKETS))
        assert (world.weapons["railgun"].damage > 400) == (mutator is Mutator.INSTAGIB)
        return True

    await play_until(match, is_known)


async def test_a_bot_takes_a_rune():
    match, events = match_of(Mode.CTF, "am_lavactf", bots=1, g_runes=1)
    await play_until(
        match,
        lambda: any(isinstance(each, Pickup) and each.kind is ItemKind.RUNE and each.player == 0 for each in events),
    )
