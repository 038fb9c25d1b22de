"""Playing a match a frame at a time, with the controls of some players given from outside."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Sequence
from operator import attrgetter

from botclient.arena.match import Match
from botclient.arena.plan import Entrant, PracticePlan
from botclient.arena.seats.bot import BotSeat
from botclient.arena.seats.driven import Driven, DrivenSeat
from botclient.bot.bot import Bot
from botclient.games.hosting import Lockstep, Server, ServerOptions
from botclient.games.link import DEFAULT_NAME
from botclient.world.intent import Controls

_wants_controls = attrgetter("wants_controls")


def driven_seats(match: Match) -> list[DrivenSeat]:
    """Return the seats of the plan's `Driven` players, in its order."""
    return [seat for seat in match.seats if isinstance(seat, DrivenSeat)]


async def drive(match: Match, *controls: Controls) -> None:
    """Give each driven seat of a running match its controls, and return when each has the world that follows.

    At speed "max" that is exactly one frame later. Raises what has put the server or any seat out of the match.
    """
    seats = driven_seats(match)
    match.check()
    for seat, own_controls in zip(seats, controls, strict=True):
        seat.send(own_controls)
    if seats:
        await play_frame(match, seats)


async def play_frame(match: Match, seats: Sequence[DrivenSeat]) -> None:
    """The second half of `drive`, for seats that have been sent their controls."""
    while True:
        await match.step()
        match.check()
        if all(map(_wants_controls, seats)):
            return


@contextlib.asynccontextmanager
async def alone(server: ServerOptions) -> AsyncIterator[tuple[Match, DrivenSeat]]:
    """Run a match with one driven player and nobody else, in any mode."""
    match = Match(PracticePlan([Driven(name=DEFAULT_NAME)], server=server))
    async with match.running():
        yield match, driven_seats(match)[0]


async def play_in_lockstep(bot: Bot, server: Server, lockstep: Lockstep, minutes: float) -> None:
    """Play a bot on a gated server that is no match's, which runs each frame when the bot has answered the last."""
    seat = BotSeat(Entrant(name=bot.options.name), bot.brain, server.options)
    bot.listeners.append(lambda world, intent: seat.stepped.set())
    seat.bot = bot
    seat.join(server.address, minutes)
    try:
        while seat.playing:
            is_in = await seat.before_frame()
            await lockstep.step()
            await (seat.wait_for_frame(lockstep) if is_in else asyncio.sleep(seat.entry_poll_s))
        if seat.failure:
            raise seat.failure
    finally:
        await seat.leave()
