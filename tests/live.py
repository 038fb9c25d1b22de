"""Small tools for tests on a real server."""

import asyncio
import contextlib
import math

from botclient import Bot, Brain, Intent, JoinOptions, LocalServer, Mode, ServerOptions, Vec3
from botclient.games.quake3.server.game_log import GameLog
from protocol.quake3.fields import PLAYER

PATIENCE_S = 240  # generous, because kernels may compile and the machine may be busy


class Scripted(Brain):
    """Keeps every event, and does what `script` says."""

    def setup(self):
        self.events = []
        self.world = None
        self.script = lambda world: None

    def step(self, world):
        self.world = world
        self.events += world.events
        return self.script(world)

    def seen(self, kind):
        return [event for event in self.events if isinstance(event, kind)]


@contextlib.asynccontextmanager
async def playing(address, brain, **options):
    """Yield a bot that is in the game. `bot.task` is its playing."""
    bot = Bot(brain, JoinOptions(**options))
    bot.task = asyncio.create_task(bot.play(address))
    try:
        await until(lambda: bot.steps, bot)
        yield bot
    finally:
        bot.task.cancel()
        await asyncio.gather(bot.task, return_exceptions=True)


async def until(condition, *bots):
    """Wait for a condition, and fail at once with the error of a bot that ends."""
    async with asyncio.timeout(PATIENCE_S):
        while not condition():
            for bot in bots:
                if bot.task.done():
                    bot.task.result()
            await asyncio.sleep(0.01)


async def play_on(bot, game_ms):
    end_ms = bot.played_ms + game_ms
    await until(lambda: bot.played_ms >= end_ms, bot)


def rest_before_the_end(match):
    """Hold our bots for the last second, so that they see all that is in the result.

    Otherwise a last kill may be within their reaction time, or come of their answer to the last snapshot.
    """

    def rest(world, intent):
        for seat in match.seats:
            seat.is_held = match.elapsed_ms >= match.plan.minutes * 60_000 - 1000

    match.seats[0].bot.listeners.append(rest)


def server_with(speed=10, mode=Mode.FFA, **cvars):
    return LocalServer(ServerOptions("aggressor", mode, speed, cvars=cvars))


def reported_speed(bot):
    """Return the speed over ground by the server's word. `world.me` is predicted, and moves even if we are ignored."""
    state = bot.link._observer.scene.myself.state
    return math.hypot(state[PLAYER["velocity[0]"]], state[PLAYER["velocity[1]"]]) if state else 0.0


async def runs_about(bot):
    """Return once the server has obeyed the bot's moves."""
    bot.brain.script = lambda world: Intent(move=Vec3.from_angles(world.time_ms / 10))
    await until(lambda: reported_speed(bot) > 200, bot)
    bot.brain.script = lambda world: None


def tallies(server):
    log = GameLog(server.log_path)
    log.refresh()
    return log.players
