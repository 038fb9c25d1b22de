"""Running a brain so that it cannot harm the other bots of the process, by being slow, hanging or raising."""

import asyncio
import math
import sys
import threading
import time
import traceback
from collections.abc import Callable
from functools import partial

from botclient.body.body import Body
from botclient.bot.brain_thread import BrainThread
from botclient.bot.watchdog import HOLD_UP_S, BrokenOff, Watch, is_excused, place_of, raise_in
from botclient.errors import BrainError
from botclient.logs import log
from botclient.world.brain import Brain
from botclient.world.intent import Controls, Intent, Keys
from botclient.world.state import World
from botclient.world.vector import Vec3
from characteristics import Character

SLOW_STEP_S = 0.025
SLOW_STEPS_APART = 20
STEPS_OFF_THE_LOOP = 100  # after two slow ones no further apart
MAX_FAILURES_IN_A_ROW = 200
_MAX_TRACEBACKS_LOGGED = 20
_POLL_S = 0.5
_CLOSING_WAIT_S = 2.0


class BrainRunner:
    """Steps a brain and its body. A step that raises is logged, and the bot stands still for it."""

    def __init__(self, brain: Brain, name: str, seed: int) -> None:
        self.brain = brain
        self.failures = 0
        """How many steps have raised."""
        self.amenders: list[Callable[[World, Intent], None]] = []
        """Each may change an intent before the body gets it."""
        self._name = name
        self._body = Body(brain.character, seed)
        self._failures_in_a_row = 0
        self._logged: set[tuple[str, int | None]] = set()
        self._steps_off_the_loop = 0
        self._steps_since_slow = SLOW_STEPS_APART
        self._thread: BrainThread | None = None
        self._watch = Watch()
        self._has_hung = False

    async def decide(self, world: World) -> tuple[Intent, Controls]:
        """Take one step: on the event loop, or in a thread while the brain is slow. Raises BrainError."""
        if self._steps_off_the_loop:
            self._steps_off_the_loop -= 1
            return await self._decide_in_thread(world)
        watch = self._watch
        if not watch.step:
            watch.begin()
        watch.step += 1
        try:
            watch.thread = threading.get_ident() if self.brain.step_timeout_s < math.inf else None
            return self._decide(world)
        except BrokenOff as error:
            watch.thread = None
            self._steps_off_the_loop = sys.maxsize
            frame = [each for each in traceback.extract_tb(error.__traceback__) if each.name != "_break_off"][-1]
            log.warning(
                f"a step held up all bots for {HOLD_UP_S:g} s and was broken off; the brain now has its own thread",
                bot=self._name,
                brain=type(self.brain).__name__,
                at=f"{frame.filename}:{frame.lineno}",
            )
            return _standing_still(world, "the brain hung")
        finally:
            watch.thread = None

    def become(self, character: Character) -> None:
        """Have the body keep to another character's limits."""
        self._body.become(character)

    def close(self) -> None:
        """Let the brain finish, unless a step that is under way does not end."""
        if self._thread and not self._thread.ends_within(0 if self._has_hung else _CLOSING_WAIT_S):
            raise_in(self._thread.ident)
            return
        self.brain.finish()

    async def _decide_in_thread(self, world: World) -> tuple[Intent, Controls]:
        thread = self._thread = self._thread or BrainThread(f"brain of {self._name}")
        step, waited_s = asyncio.wrap_future(thread.submit(partial(self._decide, world))), 0.0
        try:
            while not (await asyncio.wait([step], timeout=_POLL_S))[0]:
                waited_s += 0 if is_excused(thread.ident) else _POLL_S
                if waited_s >= self.brain.step_timeout_s:
                    self._has_hung = True
                    raise BrainError(
                        f"The brain {type(self.brain).__name__} of {self._name} hangs at {place_of(thread.ident)}: "
                        f"a step has taken {waited_s:g} s. If it needs so long, raise its step_timeout_s."
                    )
            return step.result()
        finally:
            step.cancel()

    def _decide(self, world: World) -> tuple[Intent, Controls]:
        started = time.perf_counter()
        self._body.hide_aim_error(world)
        try:
            intent = self._step_brain(world)
            _check(intent)
            self._note_duration(time.perf_counter() - started)
            for amend in self.amenders:
                amend(world, intent)
            controls = self._body.drive(world, intent)
        except Exception as error:
            self._note_failure(error)
            return _standing_still(world, "the brain failed")
        self._failures_in_a_row = 0
        return intent, controls

    def _step_brain(self, world: World) -> Intent:
        """Undo what the brain writes to the fields that the hand starts from, or it could turn at once and not err."""
        me = world.me
        true_state = me.alive, me.yaw_deg, me.pitch_deg, me.velocity, me.weapon
        try:
            return self.brain.step(world) or Intent()
        finally:
            world.me = me
            me.alive, me.yaw_deg, me.pitch_deg, me.velocity, me.weapon = true_state

    def _note_duration(self, seconds: float) -> None:
        self._steps_since_slow += 1
        if seconds > SLOW_STEP_S:
            # One alone is usually the machine's doing, and threads would only make a busy process busier.
            if self._steps_since_slow <= SLOW_STEPS_APART:
                self._steps_off_the_loop = max(self._steps_off_the_loop, STEPS_OFF_THE_LOOP)
            self._steps_since_slow = 0

    def _note_failure(self, error: Exception) -> None:
        self.failures += 1
        self._failures_in_a_row += 1
        frame = traceback.extract_tb(error.__traceback__)[-1]
        line = (frame.filename, frame.lineno)
        if line not in self._logged and len(self._logged) < _MAX_TRACEBACKS_LOGGED:
            self._logged.add(line)
            log.error("the brain raised", bot=self._name, exc_info=error)
        if self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
            message = f"The brain of {self._name} raised in {MAX_FAILURES_IN_A_ROW} steps in a row: {error!r:.200}"
            raise BrainError(message) from error


def _standing_still(world: World, reason: str) -> tuple[Intent, Controls]:
    return Intent(reason=reason), Controls(yaw_deg=world.me.yaw_deg, pitch_deg=world.me.pitch_deg)


def _check(intent: object) -> None:
    if not isinstance(intent, Intent):
        raise TypeError(f"step must return an Intent or None, not {intent!r:.60}")
    if not math.isfinite(intent.lead):
        raise ValueError(f"an Intent's lead must be a finite number, not {intent.lead}")
    if intent.keys is not None and not (isinstance(intent.keys, Keys) and math.isfinite(sum(intent.keys))):
        raise ValueError(f"an Intent's keys must be Keys of finite numbers, not {intent.keys!r:.60}")
    for point in (intent.goal, intent.move, intent.aim):
        if not isinstance(point, tuple | list):
            continue
        if not isinstance(point, Vec3) or not math.isfinite(sum(point)):
            raise ValueError(f"an Intent's places must be Vec3s of finite numbers, not {point!r:.60}")
