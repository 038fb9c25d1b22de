"""How soon the view answers a dodge, by the server's word on both players."""

import itertools

import pytest

from botclient import STEP_MS, Entrant, Intent, Match, MatchPlan, ServerOptions, turn_deg

pytestmark = pytest.mark.usefixtures("game_data")

ROOM = 300  # to either side: the run, and the prediction beyond its end
RUNS_MS = (600, 600, 750, 750, 550, 550)
ARRIVED = 30
TURNS = 14


def shooting_range(world):
    """Return a place to watch from, a level place to run at, and the direction across the line between them."""
    navigation, terrain = world.navigation, world.terrain
    places = [navigation.position(point) for point in navigation.roamable.nonzero()[0][::7]]
    for stand, track in itertools.product(places, places):
        if 400 < stand.distance_to(track) < 700 and abs(stand.z - track.z) < 100:
            across = (track - stand).flat().unit().left()
            has_room = all(terrain.clearance(track, side, ROOM, max_drop=1) == ROOM for side in (across, -across))
            if has_room and all(terrain.line_of_sight(stand, track + across * at) for at in range(-ROOM, ROOM, 20)):
                return stand, track, across
    raise AssertionError("the map has no such place")


@pytest.mark.parametrize(("reaction_ms", "aims_at_point"), [(0, False), (200, False), (200, True)])
async def test_the_view_answers_a_dodge_no_sooner_than_the_reaction(tmp_path, reaction_ms, aims_at_point):
    (tmp_path / "slow.toml").write_text(f"reaction_ms = {reaction_ms}")
    players = [Entrant(character=str(tmp_path / "slow.toml")), Entrant(character="champion")]
    match = Match(MatchPlan(players, 10, server=ServerOptions("oa_shouse", speed="max")))
    watcher, runner = (seat.bot for seat in match.seats)
    watcher.brain.step = runner.brain.step = lambda world: None
    yaws_deg, turns_shown_ms = {}, []

    async def play_until(condition):
        while not condition():
            assert match.elapsed_ms < 180_000
            await match.step()

    def watch(world):
        yaws_deg[world.time_ms] = watcher.link.world.me.yaw_deg
        enemy = world.enemies.visible().nearest()
        return Intent(aim=enemy.position if enemy and aims_at_point else enemy or track)

    async with match.running():
        stand, track, across = shooting_range(watcher.link.world)
        for bot, place in ((runner, track), (watcher, stand)):
            bot.brain.step = lambda world, place=place: Intent(goal=place, aim=track)
            await play_until(lambda bot=bot, place=place: bot.link.world.me.position.distance_to(place) < ARRIVED)
        watcher.brain.step = watch
        for run_ms in itertools.islice(itertools.chain([RUNS_MS[0] // 2], itertools.cycle(RUNS_MS)), TURNS):
            across, now_ms = -across, runner.link.world.time_ms
            runner.brain.step = lambda world, move=across: Intent(move=move)
            turns_shown_ms.append(now_ms + 2 * STEP_MS)  # this frame is answered already, and the next shows its move
            await play_until(lambda end_ms=now_ms + run_ms: runner.link.world.time_ms >= end_ms)

    def rate_deg(time_ms):
        return turn_deg(yaws_deg[time_ms - STEP_MS], yaws_deg[time_ms])

    answers_ms = []
    for shown_ms in turns_shown_ms[3:-1]:
        later = range(shown_ms, shown_ms + 500, STEP_MS)
        answers_ms.append(next(time_ms for time_ms in later if rate_deg(time_ms) / rate_deg(shown_ms) < 0.7) - shown_ms)
    assert reaction_ms <= min(answers_ms) <= max(answers_ms) <= reaction_ms + 2 * STEP_MS
