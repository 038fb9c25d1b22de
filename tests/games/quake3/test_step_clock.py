"""Steps, commands and latency at any frame rate, against a server that is only a clock."""

from collections import defaultdict
from itertools import pairwise

import pytest

from botclient.games.quake3.step_clock import StepClock
from botclient.games.quake3.user_commands import CommandWriter
from botclient.world.intent import Controls
from botclient.world.state import STEP_MS, Latency, World
from protocol.quake3.fields import PLAYER

PLAY_MS = 10_000
FRAME_RATES = range(20, 126)


def play(frame_ms, lag_frames=0, start_ms=400, delag="0"):
    """Return the times of all commands, and the last latency. Each arrives `lag_frames` after its snapshot."""
    world, clock, state = World(), StepClock(), defaultdict(int)
    writer = CommandWriter(world, clock)
    times_ms, arrivals = [], {}
    for world.time_ms in range(start_ms, start_ms + PLAY_MS, frame_ms):
        done_ms = state[PLAYER["commandTime"]] = arrivals.get(world.time_ms, state[PLAYER["commandTime"]])
        if clock.tick(world.time_ms, done_ms):
            writer.predict(state, {"g_delaghitscan": delag}, is_unlagged=True, game_speed=1.0)
            times_ms.append(writer.commands(Controls(), state)[-1].time_ms)
            arrivals[world.time_ms + (lag_frames + 1) * frame_ms] = times_ms[-1]
    return times_ms, world.latency


def test_each_step_has_a_command_of_one_step_at_every_frame_rate():
    for fps in FRAME_RATES:
        times_ms, _ = play(1000 // fps)
        assert {later - earlier for earlier, later in pairwise(times_ms)} == {STEP_MS}, fps
        assert len(times_ms) == pytest.approx(PLAY_MS / STEP_MS, abs=1), fps


def test_where_frames_are_steps_a_command_is_one_step_after_its_snapshot():
    times_ms, _ = play(STEP_MS, start_ms=417)
    assert times_ms[1:4] == [517, 567, 617]


def test_the_last_frame_of_each_step_is_due_when_only_those_are_sent():
    for fps in FRAME_RATES:
        clock, frame_ms = StepClock(), 1000 // fps
        times_ms = [400 + elapsed_ms // frame_ms * frame_ms for elapsed_ms in range(0, PLAY_MS, STEP_MS)]
        assert all(clock.tick(time_ms, 0) for time_ms in times_ms), fps


def test_a_clock_that_goes_back_steps_at_once_and_one_that_stands_does_not():
    clock = StepClock()
    assert [clock.tick(time_ms, 0) for time_ms in (9000, 9000, 400, 400)] == [True, False, True, False]


@pytest.mark.parametrize(
    ("frame_ms", "lag_frames", "delag", "latency"),
    [
        (50, 0, "0", Latency(0, -50, -50)),
        (50, 2, "0", Latency(100, 75, 75)),
        (50, 3, "1", Latency(150, 50, 100)),
        (25, 0, "0", Latency(0, -25, -25)),
        (8, 0, "0", Latency(0, -8, -8)),
        (8, 4, "0", Latency(32, 28, 28)),
        (8, 4, "1", Latency(32, 32, 32)),
    ],
)
def test_instant_shots_lead_by_the_real_frames(frame_ms, lag_frames, delag, latency):
    assert play(frame_ms, lag_frames, delag=delag)[1] == latency
