"""The seat of a player whose controls come from outside, a step at a time: a learning agent, a tour, a benchmark."""

import asyncio
from dataclasses import dataclass

from botclient.arena.plan import Entrant
from botclient.arena.seats.bot import BotSeat, IdleBrain
from botclient.arena.seats.seat import OutsideEntrant
from botclient.bot.brain_runner import BrainRunner
from botclient.bot.characters import find_character
from botclient.games.hosting import ServerOptions
from botclient.world.brain import Brain
from botclient.world.intent import Controls, Intent
from botclient.world.state import World


@dataclass(frozen=True)
class Driven(OutsideEntrant):
    """The entry in a plan that makes a `DrivenSeat`."""

    brain: str = "agent"
    """What results show in place of a brain's name."""

    def make_seat(self, index: int, server: ServerOptions) -> "DrivenSeat":
        return DrivenSeat(self, server, index)


class _WaitingRunner(BrainRunner):
    """In place of thinking, it sets `arrived` and waits to be given its controls."""

    world: World

    def __init__(self, brain: Brain, name: str, arrived: asyncio.Event) -> None:
        super().__init__(brain, name, seed=0)
        self.wanted: asyncio.Future[Controls] | None = None
        self._arrived = arrived
        self._no_intent = Intent()

    async def decide(self, world: World) -> tuple[Intent, Controls]:
        self.world = world
        self.wanted = asyncio.Future()
        self._arrived.set()
        return self._no_intent, await self.wanted


class DrivenSeat(BotSeat):
    """A player that stops at each frame until `send` gives it its controls. `arena.driving` runs such seats."""

    def __init__(self, entrant: Entrant, server: ServerOptions, index: int) -> None:
        self.character = find_character(entrant.character, server.data)
        """The limits that its driver should keep to."""
        super().__init__(entrant, IdleBrain(character=self.character), server, index=index)
        self._runner = _WaitingRunner(self.bot.brain, self.name, self.stepped)
        self.bot.mind = self._runner

    @property
    def world(self) -> World:
        """What it knows. While it `wants_controls` this stands still, and its `events` are the latest frame's."""
        return self._runner.world

    @property
    def wants_controls(self) -> bool:
        """Whether it has a frame that `send` has not answered."""
        return self._runner.wanted is not None and not self._runner.wanted.done()

    def send(self, controls: Controls) -> None:
        """Answer the frame. The controls leave before the match's next frame."""
        assert self._runner.wanted, "the match has not started"
        self.stepped.clear()
        self._runner.wanted.set_result(controls)

    def expect_restart(self) -> None:
        super().expect_restart()
        if self.wants_controls:
            self.send(Controls(yaw_deg=self.world.me.yaw_deg))

    async def before_frame(self) -> bool:
        if self.bot.thinking and self.playing:  # until the controls have left
            await self.stepped.wait()
        return not self.wants_controls and await super().before_frame()
