"""The control connection, by which a server's owner adds built-in bots, changes the map and sets the speed."""

import asyncio
from typing import Self

from botclient.errors import Disconnected, ServerError, TimedOut, UsageError
from botclient.games.address import Address
from botclient.games.link import JoinOptions
from botclient.games.unreal.connection import Connection
from botclient.games.unreal.roster import clean_name
from characteristics.toml_files import nearest_name
from protocol.gamebots import commands, exports, messages
from protocol.gamebots.line import Line, sendable
from protocol.gamebots.records import Record
from protocol.gamebots.session import Role
from protocol.gamebots.stream import MAX_BATCH_LINES, Batch, Update

SPEEDS = 0.01, 50.0
"""The lowest and highest game speed, as multiples of the normal one."""
SKILLS = 0.0, 7.0
"""The lowest and highest skill of a built-in bot."""

_END_OF_PLAYERS, _END_OF_MAPS = "EPLR", "EMAP"


class Control:
    """Gives orders to a server through its control port. Use it with `async with`.

    The server acknowledges nothing, so each order is followed by a question.
    """

    def __init__(self, address: Address, password: str = "", timeout_s: float = 10.0) -> None:
        self._address = address
        self._timeout_s = timeout_s
        self._connection = Connection(address, Role.CONTROL, JoinOptions(password=password))
        self.info = exports.GameInfo()
        """The map and the match, as last reported."""

    async def __aenter__(self) -> Self:
        try:
            await self._open(self._timeout_s)
        except BaseException:
            self._connection.close()
            raise
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._connection.close()

    async def players(self) -> list[exports.Player]:
        """Return everyone on the server."""
        answer = await self._ask(commands.GetPlayers(), _END_OF_PLAYERS)
        return [each for each in answer if isinstance(each, exports.Player)]

    async def maps(self) -> list[str]:
        """Return the names of the server's maps."""
        answer = await self._ask(commands.GetMaps(), _END_OF_MAPS)
        return [each.name for each in answer if isinstance(each, exports.MapName)]

    async def add_bot(self, name: str, skill: float, team: int | None = None) -> None:
        """Add a built-in bot. `team` is 0 for red and 1 for blue."""
        before = {player.id for player in await self.players()}
        self._connection.send(commands.AddBot(name=sendable(name), skill=skill, team=team))
        if all(player.id in before for player in await self.players()):
            raise ServerError(f"{self._address} did not add the bot {name!r}; check the server's log.")

    async def kick(self, name: str) -> None:
        """Remove the player of this name."""
        players = await self.players()
        names = [clean_name(player.name) for player in players]
        if name not in names:
            raise UsageError(f"There is no player {name!r}. {nearest_name(name, names)}")
        await self._order(commands.Kick(id=players[names.index(name)].id))

    async def set_speed(self, speed: float) -> None:
        """Set the game's speed, as a multiple of the normal one."""
        await self._order(commands.SetGameSpeed(speed=speed))

    async def set_paused(self, paused: bool) -> None:
        """Pause the game, or resume it."""
        await self._order(commands.Pause(pause_all=paused, pause_bots=None if paused else False))

    async def change_map(self, name: str, timeout_s: float = 120.0) -> None:
        """Return once the new map runs. The server ignores a name that differs even in case."""
        maps = await self.maps()
        exact = next((each for each in maps if each.lower() == name.lower()), None)
        if exact is None:
            raise UsageError(f"The server has no map {name!r}. {nearest_name(name, list(map(clean_name, maps)))}")
        await self._ask(commands.ChangeMap(map_name=exact), messages.Finished)
        await self._open(timeout_s)

    async def _open(self, timeout_s: float) -> None:
        self.info = (await self._connection.open(timeout_s)).info
        self._connection.send(commands.EndPlayers())

    async def _order(self, command: Record) -> None:
        self._connection.send(command)
        await self._ask(commands.GetPlayers(), _END_OF_PLAYERS)

    async def _ask(self, command: Record, last: str | type[Record]) -> list[Update]:
        """Return what the server sends up to a line, which is given by its name or its class."""
        self._connection.send(command)
        answer: list[Update] = []
        try:
            async with asyncio.timeout(self._timeout_s):
                while True:
                    update = await self._connection.next_update()
                    kind = update.name if isinstance(update, Line) else type(update)
                    if kind == last:
                        return answer
                    if isinstance(update, messages.Finished):
                        raise Disconnected(f"{self._address} is changing its map; try again in a moment.")
                    if isinstance(update, exports.GameInfo):
                        self.info = update
                    elif not isinstance(update, Batch) and len(answer) < MAX_BATCH_LINES:
                        answer.append(update)
        except TimeoutError:
            raise TimedOut(f"{self._address} did not answer in {self._timeout_s:g} s; raise --timeout.") from None
