"""Other frame rates and movement settings on the real server."""

from itertools import pairwise

import pytest

from benchmarks import movement
from botclient.arena.driving import alone, drive
from botclient.errors import UsageError
from botclient.games.hosting import ServerOptions
from botclient.games.quake3.server.frames import frame_settings
from botclient.world.intent import Controls
from botclient.world.state import STEP_MS
from protocol.quake3.fields import PLAYER
from tests.live import Scripted, playing, server_with, until

pytestmark = pytest.mark.usefixtures("game_data")

STEPS = 100


@pytest.mark.parametrize("fps", [25, 30, 125])
async def test_lockstep_runs_the_frames_and_one_command_of_each_step(fps):
    frames_ms, commands_ms = [], []
    async with alone(ServerOptions("aggressor", speed="max", cvars={"sv_fps": fps})) as (match, seat):
        for _ in range(STEPS):
            await drive(match, Controls())
            frames_ms.append(seat.world.time_ms)
            commands_ms.append(seat.link._observer.scene.myself.state[PLAYER["commandTime"]])
    frame_ms = 1000 // fps
    fewest_frames = STEP_MS // frame_ms
    assert {(later - earlier) / frame_ms for earlier, later in pairwise(frames_ms)} == {
        fewest_frames,
        fewest_frames + 1,
    }
    assert {later - earlier for earlier, later in pairwise(commands_ms)} == {STEP_MS}


@pytest.mark.parametrize("fps", [25, 30, 125])
async def test_a_running_server_has_its_frame_rate_and_a_step_in_every_50_ms(monkeypatch, fps):
    async with server_with(speed=5, sv_fps=fps) as server, playing(server.address, Scripted()) as bot:
        clock, due_ms = bot.link._observer.clock, []
        tick = clock.tick

        def noting(time_ms, command_ms):  # a busy machine may keep the brain from a step that falls due
            is_due = tick(time_ms, command_ms)
            if is_due:
                due_ms.append(time_ms)
            return is_due

        monkeypatch.setattr(clock, "tick", noting)
        await until(lambda: len(due_ms) > STEPS, bot)
    assert clock.frame_ms == 1000 // fps
    assert due_ms[STEPS] - due_ms[0] == pytest.approx(STEPS * STEP_MS, abs=STEP_MS)


@pytest.mark.parametrize(
    "cvars",
    [{"pmove_fixed": 1}, {"pmove_fixed": 1, "pmove_msec": 33, "pmove_float": 0, "g_speed": 400}],
    ids=["fixed", "fixed, rounded and fast"],
)
async def test_the_movement_model_follows_the_settings(cvars):
    errors = await movement.frame_errors("aggressor", 600, seed=1, cvars=cvars)
    assert len(errors) > 500
    assert sum(error <= movement.TOLERANCE for error in errors) >= 0.97 * len(errors)


@pytest.mark.parametrize("fps", [19, 126, "30.5", "fast"])
def test_a_frame_rate_out_of_range_is_refused(fps):
    with pytest.raises(UsageError, match="from 20 to 125"):
        frame_settings(ServerOptions("aggressor", cvars={"SV_FPS": fps}))
