"""Compiling the wire's kernels ahead of time. Their first call takes seconds, which a session cannot spare."""

from functools import cache

from botclient.games.quake3.digest import Digester
from botclient.games.quake3.senses import Senses
from botclient.world.state import World
from protocol.quake3.client_message import ClientMessage, ClientMessageFormat
from protocol.quake3.netchan import scramble_client_message
from protocol.quake3.server_message import ServerMessageFormat


@cache
def warm_up() -> None:
    ServerMessageFormat()
    scramble_client_message(ClientMessageFormat(str).encode(ClientMessage(0, 0, 0)), 0, str)
    Digester()
    Senses(World(), None, omniscient=False)
