"""The service on a real server, and stand-ins for the people who visit it."""

import asyncio
import contextlib

from botclient import Address, JoinOptions, Team
from botclient.fill.roster import read_roster
from botclient.fill.service import Service
from botclient.world.plain_memory import PlainMemory
from tests.live import Scripted, playing, tallies, until


@contextlib.asynccontextmanager
async def filling(address: Address, tmp_path, memory=None, joining=None, **options):
    """Yield the running service. Its bots have a light brain, so that the machine keeps up."""
    path = tmp_path / "roster.toml"
    path.write_text("".join(f'[[bots]]\nname = "[bot]{name}"\nbrain = "sqlitebot"\n' for name in "ABCDEF"))
    service = Service(address, read_roster(path, options), joining or JoinOptions(), memory or PlainMemory())
    service.task = asyncio.create_task(service.run())
    try:
        yield service
    finally:
        service.task.cancel()
        await asyncio.gather(service.task, return_exceptions=True)


def person(server, name, **options):
    """A stand-in who only stands there. A full server would refuse it, and the test would fail."""
    return playing(server.address, Scripted(), name=name, connect_timeout_s=2.5, **options)


def in_game(server):
    """Return the team of each who plays, by the server's own log."""
    players = tallies(server)
    return {name: each.team for name, each in players.items() if each.in_game and each.team is not Team.SPECTATOR}


def bots_in(server):
    return [name for name in in_game(server) if name.startswith("[bot]")]


async def settles(service, server, bots, players=None):
    def is_right():
        is_steady = len(service.seats) == bots and all(seat.link for seat in service.seats)
        return is_steady and len(bots_in(server)) == bots and players in (None, len(in_game(server)))

    try:
        await until(is_right, service)
    except TimeoutError:
        raise AssertionError(f"{in_game(server)} play; ours are {[seat.seated for seat in service.seats]}") from None


def heard(server, words):
    return sum(words in line for line in list(server.console))
