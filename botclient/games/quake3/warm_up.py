"""Compiling the wire's kernels ahead of time. Their first call takes seconds, which a session cannot spare."""

from functools import cache

import numpy as np

from botclient.games.quake3.digest import Digester
from protocol.quake3.bits import pack
from protocol.quake3.client_message import ClientMessage, ClientMessageFormat
from protocol.quake3.fields import ENTITY_WORDS
from protocol.quake3.message_kernel import END
from protocol.quake3.netchan import scramble_client_message
from protocol.quake3.server_message import ServerMessageFormat


@cache
def warm_up() -> None:
    ServerMessageFormat().decode(pack([(0, 32), (END, 8)]), 1)
    scramble_client_message(ClientMessageFormat(str).encode(ClientMessage(0, 0, 0)), 0, str)
    Digester().digest(np.zeros((1, ENTITY_WORDS), np.int32), 0)
