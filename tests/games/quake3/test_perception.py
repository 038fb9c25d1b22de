"""What the world shows, against the real server."""

import time

import pytest

from botclient import (
    DamageTaken,
    Entrant,
    Kill,
    Match,
    MatchPlan,
    Native,
    Pickup,
    ServerOptions,
    ShotFired,
    ShotResolved,
    Sound,
)
from botclient.games.knowledge import FIELD_OF_VIEW_DEG, TOUCH_RANGE
from botclient.games.quake3.senses import HEARING_RANGE
from botclient.games.quake3.server.game_log import GameLog
from tests.live import rest_before_the_end

pytestmark = pytest.mark.usefixtures("game_data")


async def watch(listener, entrant, minutes, folder=None):
    players = [entrant, Native("Sarge", 4), Native("Major", 4), Native("Grunt", 4)]
    match = Match(MatchPlan(players, minutes, server=ServerOptions("aggressor", speed="max")))
    rest_before_the_end(match)
    seat = match.seats[0]
    seat.bot.listeners.append(lambda world, intent: seat.started and listener(world))
    return await match.play(folder)


def is_behind(world, player):
    offset = player.position - world.me.eye
    return offset.length > 2 * TOUCH_RANGE and offset.unit().dot(world.me.facing) < 0


@pytest.mark.parametrize("omniscient", [False, True])
async def test_only_the_omniscient_see_behind_their_backs_and_through_walls(omniscient):
    assert FIELD_OF_VIEW_DEG < 180
    counts = {"seen": 0, "behind": 0, "walled": 0}

    def count(world):
        for player in world.enemies.visible():
            counts["seen"] += 1
            counts["behind"] += is_behind(world, player)
            lines = (world.terrain.line_of_sight(world.me.eye, player.position.raised(z)) for z in (-20, 8, 28))
            counts["walled"] += not any(lines)

    # A character with a reaction believes for a moment that it still sees one who has left its view.
    await watch(count, Entrant("breaker", "champion", omniscient=omniscient), minutes=1)
    assert counts["seen"] > 0
    assert (counts["behind"] > 0, counts["walled"] > 0) == (omniscient, omniscient)


async def test_events_agree_with_the_servers_log(tmp_path):
    events, ids = [], {}

    def keep(world):
        events.extend(world.events)
        ids.update({world.name_of(player): player for player in world.scores})
        for sound in world.events_of(Sound):
            assert sound.position.distance_to(world.me.eye) < HEARING_RANGE + 128

    result = await watch(keep, Entrant("breaker"), minutes=3, folder=tmp_path)
    log = GameLog(tmp_path / "games.log")
    log.refresh()
    kills = [event for event in events if isinstance(event, Kill)]
    assert kills
    for name, tally in log.players.items():
        assert sum(kill.victim == ids[name] for kill in kills) == tally.deaths
        assert sum(kill.killer == ids[name] != kill.victim for kill in kills) == tally.kills

    ours = next(player for player in result.players if player.brain)
    pickups = [event for event in events if isinstance(event, Pickup) and event.player == ids[ours.name]]
    assert 0.8 * sum(ours.items.values()) <= len(pickups) <= sum(ours.items.values())  # a state holds two events
    assert any(isinstance(event, DamageTaken) and event.attacker not in (None, ids[ours.name]) for event in events)

    fired = [event.shot for event in events if isinstance(event, ShotFired)]
    resolved = [event.shot for event in events if isinstance(event, ShotResolved)]
    assert len(set(resolved)) == len(resolved) > 0
    assert set(resolved) <= set(fired)
    assert len(fired) - len(resolved) < 20  # those still in flight at the end


RUNNER = """
from botclient import Brain, Intent, TripStatus
class Runner(Brain):
    def step(self, world):
        trip, navigation = world.trip, world.navigation
        goes_on = trip and trip.status is TripStatus.MOVING
        return Intent(goal=trip.goal if goes_on else navigation.position(navigation.random_point(self.rng)))
class Sniper(Brain):
    def step(self, world):
        enemy = world.enemies.nearest()
        if enemy:
            in_sight = world.terrain.line_of_sight(world.me.eye, enemy.position)
            crossing = abs(enemy.velocity.dot((enemy.position - world.me.position).unit().left()))
            return Intent(goal=None if in_sight else enemy, aim=enemy, fire=crossing > 450)
"""


@pytest.mark.parametrize("lag_compensation", [0, 1])
async def test_a_perfect_aim_hits_a_fast_runner_with_or_without_lag_compensation(tmp_path, lag_compensation):
    """The runner moves more than its half width in a frame, so aiming a frame off would mostly miss."""
    (tmp_path / "duel.py").write_text(RUNNER)
    players = [
        Entrant(f"{tmp_path}/duel.py:Sniper", "champion", omniscient=True),
        Entrant(f"{tmp_path}/duel.py:Runner"),
    ]
    cvars = {"g_delagHitscan": lag_compensation, "g_instantgib": 1, "g_speed": 600, "g_spawnprotect": 0}
    match = Match(MatchPlan(players, 4, server=ServerOptions("oa_rpg3dm2", speed="max", cvars=cvars)))
    stepped_at, hits = [], []

    def judge(world, intent):
        # Without compensation the server's rewind follows the wall clock, so a shot that a stall held up says nothing.
        stepped_at.append(time.monotonic())
        if lag_compensation or stepped_at[-1] - stepped_at[-3:][0] < 0.015:
            hits.extend(shot.hit for shot in world.events_of(ShotResolved))

    match.seats[0].bot.listeners.append(judge)
    await match.play()
    assert len(hits) >= 8
    assert sum(hits) >= 0.7 * len(hits)
