"""Targets in which a server's words go all the way: through the world, a brain and its body, to our answer."""

import gzip
from contextlib import suppress
from functools import cache

from botclient import Chat, Intent, World
from botclient.body.body import Body
from botclient.bot.registry import make_brain
from botclient.games.quake3.maps.level import Level
from botclient.games.quake3.observer import Observer
from botclient.games.quake3.user_commands import CommandWriter
from botclient.games.unreal import command_writer as gamebots_writer
from botclient.games.unreal import observer as gamebots_observer
from botclient.world.intent import Controls
from brains.teams.radio import read_order
from fuzzing import samples
from protocol.gamebots.errors import PeerError
from protocol.gamebots.session import Session
from protocol.quake3.client_message import ClientMessage, ClientMessageFormat
from protocol.quake3.errors import MalformedData
from protocol.quake3.server_message import Gamestate
from protocol.quake3.stream import ServerStream

_SETTINGS = {"tactics": "tap", "commander": "sap"}


class _Player:
    def __init__(self) -> None:
        self._brain = make_brain("adaptive", "champion", 0, _SETTINGS)
        self._body = Body(self._brain.character)

    def step(self, world: World) -> Controls:
        controls = self._body.drive(world, self._brain.step(world) or Intent())
        world.events = []
        return controls


@cache
def small_level() -> Level:
    level = Level("small", samples.small_map())
    level.graph()
    return level


def quake3(data: bytes) -> None:
    stream, observer, player = ServerStream(), Observer(), _Player()
    pilot = CommandWriter(observer.world)
    for piece in samples.split(data):
        try:
            updates = stream.feed(piece[4:], int.from_bytes(piece[:4], "little", signed=True))
        except MalformedData:
            continue
        for update in updates:
            if isinstance(update, Gamestate):
                observer.start_map(update, small_level())
            elif observer.apply(update) and observer.scene:
                state = observer.scene.myself.state
                pilot.predict(state, observer.server_info, True, 1.0)
                moves = pilot.commands(player.step(observer.world), state)
                ClientMessageFormat(str).encode(ClientMessage(1, 2, 3, (), moves))


def quake3_samples() -> list[bytes]:
    pieces = [sequence.to_bytes(4, "little") + payload for sequence, payload in samples.messages()]
    return [samples.join(pieces[:count]) for count in (8, 40)]


def gamebots(data: bytes) -> None:
    session, observer, player = Session(password="sesame"), gamebots_observer.Observer(), _Player()
    with suppress(PeerError):
        for update in session.receive(data):
            if observer.apply(update) and observer.map_state:
                pilot = gamebots_writer.CommandWriter(observer.world, observer.map_state)
                for command in pilot.commands(player.step(observer.world)):
                    session.send(command)


def transcript_samples() -> list[bytes]:
    """Each has the handshake, and five batches."""
    lines = gzip.decompress((samples.RECORDINGS / "stand-in.gamebots.gz").read_bytes()).splitlines(keepends=True)
    starts = [number for number, line in enumerate(lines) if line.startswith(b"< BEG")]
    return [b"".join(lines[: starts[0]] + lines[starts[at] : starts[at + 5]]) for at in range(0, len(starts) - 5, 5)]


def gamebots_samples() -> list[bytes]:
    transcripts = (each.splitlines() for each in transcript_samples())
    return [b"".join(line[2:] + b"\r\n" for line in lines if line.startswith(b"< ")) for lines in transcripts]


def orders(data: bytes) -> None:
    read_order(Chat(0, 1, "mate", data.decode("latin-1"), True))
