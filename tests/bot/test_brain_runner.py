import asyncio
import threading
from types import SimpleNamespace

import pytest

from botclient import BrainError, Intent, Vec3, World
from botclient.bot import brain_runner, punctuality, watchdog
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


def spin(world):
    while True:
        try:  # noqa: SIM105
            sum(range(100))
        except Exception:
            pass


@pytest.mark.parametrize("script", [spin, lambda world: threading.Event().wait()], ids=["busy", "waiting"])
async def test_a_brain_that_hangs_frees_the_loop_and_is_named(script, monkeypatch):
    monkeypatch.setattr(watchdog, "HOLD_UP_S", 0.5)
    runner = runner_with(script)
    runner.brain.step_timeout_s = 1.0
    intent, _ = await runner.decide(World())
    assert intent.reason == "the brain hung"
    with pytest.raises(BrainError, match=r"Scripted of test hangs at .*\.py:\d+"):
        await runner.decide(World())
    runner.close()


async def test_a_brain_that_was_broken_off_once_plays_on(monkeypatch):
    monkeypatch.setattr(watchdog, "HOLD_UP_S", 0.5)
    runner = runner_with(lambda world: threading.Event().wait())
    await runner.decide(World())
    runner.brain.script = lambda world: Intent(reason="well again")
    intent, _ = await runner.decide(World())
    runner.close()
    assert (intent.reason, runner.failures) == ("well again", 0)


@pytest.mark.parametrize(("skipped", "is_warned"), [(0, False), (1, True)])
def test_a_bot_that_falls_behind_is_warned_of_once(skipped, is_warned, monkeypatch):
    warnings = []
    monkeypatch.setattr(punctuality, "WINDOW_S", 0.0)
    monkeypatch.setattr(punctuality.Punctuality, "_warned_s", float("-inf"))
    monkeypatch.setattr(punctuality, "log", SimpleNamespace(warning=lambda _, **details: warnings.append(details)))
    counter = punctuality.Punctuality("late")
    for step in range(1, 5):
        counter.note_step(step * skipped)
    assert warnings == [{"bot": "late", "skipped": "50%"}] * is_warned
