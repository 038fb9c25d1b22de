"""Driving one bot on the stand-in, step by step."""

from contextlib import asynccontextmanager

from botclient import Intent, JoinOptions, connect
from botclient.body.body import Body
from characteristics import load_character
from tests.stand_in.server import StandIn


class Driver:
    def __init__(self, server, link):
        self.server, self.link, self.world, self.events = server, link, link.world, []
        self._body = Body(load_character("champion"))

    @property
    def pawn(self):
        return self.server.bots[0].pawn

    async def step(self, intent=None, times=1):
        for _ in range(times):
            await self.link.act(self._body.drive(self.world, intent or Intent()))
            self.events += self.world.events
            self.world.events = []
            await self.link.advance()

    async def until(self, condition, intent=None, steps=600):
        for _ in range(steps):
            if condition():
                return
            await self.step(intent)
        raise AssertionError(f"not within {steps} steps; the bot is at {self.pawn.at}, on {self.world.trip}")

    async def put(self, x, y):
        self.pawn.at = x, y, self.server.game.level.floor(x, y) + 44
        await self.step(times=4)

    def seen(self, kind):
        return [event for event in self.events + self.world.events if isinstance(event, kind)]


@asynccontextmanager
async def driving(options=None, **server_options):
    """It ends by checking that the server had to ignore nothing."""
    async with StandIn(**server_options) as server, connect(server.address, options or JoinOptions()) as link:
        await link.advance()
        yield Driver(server, link)
        assert server.ignored == []
