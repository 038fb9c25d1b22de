import asyncio
import threading
import time

import pytest

from botclient import BrainError, Intent, Vec3, World
from botclient.bot.brain_runner import MAX_FAILURES_IN_A_ROW, BrainRunner
from tests.live import Scripted


def mind_with(script):
    brain = Scripted()
    brain.script = script
    return BrainRunner(brain, "test", 0)


@pytest.mark.parametrize(
    "script", [lambda world: 1 / 0, lambda world: "north", lambda world: Intent(move=Vec3(float("nan"), 0, 0))]
)
async def test_a_failing_step_stands_still_and_a_hopeless_brain_is_given_up(script):
    mind = mind_with(script)
    for _ in range(MAX_FAILURES_IN_A_ROW - 1):
        _, controls = await mind.decide(World())
        assert controls.move.length == 0
    with pytest.raises(BrainError):
        await mind.decide(World())


async def test_a_slow_brain_leaves_the_loop_to_the_others():
    mind = mind_with(lambda world: time.sleep(0.05))
    for _ in range(2):
        await mind.decide(World())
    loop_ran = threading.Event()
    mind.brain.script = lambda world: Intent(reason=str(loop_ran.wait(10)))
    asyncio.get_running_loop().call_soon(loop_ran.set)
    intent, _ = await mind.decide(World())
    mind.close()
    assert intent.reason == "True"
