import asyncio
import threading

import pytest

from botclient import BrainError, Intent, Vec3, World
from botclient.bot import brain_runner
from botclient.bot.brain_runner import MAX_FAILURES_IN_A_ROW, BrainRunner
from tests.live import PATIENCE_S, Scripted


def runner_with(script):
    brain = Scripted()
    brain.script = script
    return BrainRunner(brain, "test", 0)


@pytest.mark.parametrize(
    "script",
    [
        lambda world: 1 / 0,
        lambda world: "north",
        lambda world: Intent(move=Vec3(float("nan"), 0, 0)),
        lambda world: Intent(lead=float("nan")),
    ],
)
async def test_a_failing_step_stands_still_and_a_hopeless_brain_is_given_up(script):
    runner = runner_with(script)
    for _ in range(MAX_FAILURES_IN_A_ROW - 1):
        _, controls = await runner.decide(World())
        assert controls.move.length == 0
    with pytest.raises(BrainError):
        await runner.decide(World())


async def test_a_slow_brain_leaves_the_loop_to_the_others(monkeypatch):
    monkeypatch.setattr(brain_runner, "SLOW_STEP_S", -1.0)  # so that every step is slow
    runner = runner_with(lambda world: None)
    for _ in range(2):
        await runner.decide(World())
    loop_ran = threading.Event()
    runner.brain.script = lambda world: Intent(reason=str(loop_ran.wait(PATIENCE_S)))
    asyncio.get_running_loop().call_soon(loop_ran.set)
    intent, _ = await runner.decide(World())
    runner.close()
    assert intent.reason == "True"
