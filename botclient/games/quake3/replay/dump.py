"""A Quake III recording packet by packet, for people to read. Passwords are left out."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from botclient.games.quake3.numbering import ET_EVENTS
from botclient.games.quake3.replay.messages import Entry
from protocol.quake3.captured_session import ConnectRequest, DecodedDatagram, Unread
from protocol.quake3.client_message import ClientMessage
from protocol.quake3.connectionless import TextPacket, without_secrets
from protocol.quake3.errors import MalformedData
from protocol.quake3.fields import ENTITY, PLAYER, STATS
from protocol.quake3.server_message import ServerMessage, Snapshot

_SECRET_IN_INFO = re.compile(r'(\\[^\\"]*(?:pass|guid)[^\\"]*\\)[^\\"]*', re.IGNORECASE)
_EVENT_MASK = 0xFF  # the bits above it tell one event from the next of its kind
_ORIGIN = [PLAYER[f"origin[{axis}]"] for axis in range(3)]


def dump(entries: Iterable[Entry]) -> Iterator[str]:
    """Yield one line for each packet, with what it holds indented below it."""
    start_s = None
    for entry in entries:
        clock = ""
        if entry.time_s is not None:
            if start_s is None:
                start_s = entry.time_s
            clock = f"{entry.time_s - start_s:9.3f} s  "
        sender = "server" if entry.from_server else "client"
        head = f"{clock}@{entry.offset:<9} {sender} {entry.size:5} B"
        if isinstance(entry.heard, MalformedData):
            yield f"{head}  damaged: {entry.heard}"
            continue
        title, *details = _describe(entry.heard)
        if entry.heard.sequence is not None:
            title = f"#{entry.heard.sequence} {title}"
        yield f"{head}  {title}"
        yield from (f"    {line}" for line in details)


def _describe(heard: DecodedDatagram) -> Iterator[str]:
    match content := heard.content:
        case Unread():
            yield content.value
        case ConnectRequest():
            yield f"connect {without_secrets(content.userinfo)!a}"
        case TextPacket(name="rcon"):
            yield "rcon"  # the rest starts with the password
        case TextPacket():
            yield _shown(f"{' '.join(content.words)}\n{content.body}".strip())
        case ClientMessage():
            yield f"has message {content.acknowledged_message} and command {content.acknowledged_command}"
            yield from (f"command {number}: {_shown(text)}" for number, text in content.commands)
            for move in content.moves:
                yield "move " + " ".join(f"{name}={value}" for name, value in move._asdict().items())
        case _:
            yield from _describe_message(content.message)


def _describe_message(message: ServerMessage) -> Iterator[str]:
    yield f"has command {message.acknowledged_command}"
    yield from (f"command {number}: {_shown(text)}" for number, text in message.commands)
    if gamestate := message.gamestate:
        yield f"gamestate for client {gamestate.client_number}: {gamestate.baselines.any(axis=1).sum()} baselines"
        yield from (f"configstring {number}: {_shown(text)}" for number, text in gamestate.configstrings.items())
    if message.snapshot:
        yield _describe_snapshot(message.snapshot)
    elif message.base_missing:
        yield "snapshot on a missing base"


def _describe_snapshot(snapshot: Snapshot) -> str:
    base = f"{snapshot.delta_distance} back" if snapshot.delta_distance else "none"
    place = " ".join(f"{number:.0f}" for number in snapshot.player.view(np.float32)[_ORIGIN].tolist())
    rows = snapshot.entities[:, [ENTITY["number"], ENTITY["eType"], ENTITY["event"]]].tolist()
    events = []
    for number, kind, attached_event in rows:
        event = kind - ET_EVENTS if kind > ET_EVENTS else attached_event
        if event & _EVENT_MASK:
            events.append(f"{number}:{event & _EVENT_MASK}")
    listed = f", events {' '.join(events)}" if events else ""
    return (
        f"snapshot at {snapshot.time_ms} ms, base {base}, flags {snapshot.flags}; "
        f"player {snapshot.player[PLAYER['clientNum']]} at ({place}), health {snapshot.player[STATS]}; "
        f"{len(rows)} entities{listed}"
    )


def _hide_value(pair: re.Match[str]) -> str:
    key = pair[1]
    return pair[0] if "needpass" in key else f"{key}(hidden)"


def _shown(text: str) -> str:
    hidden = _SECRET_IN_INFO.sub(_hide_value, text)
    return re.sub(r"[^ -~]", lambda found: f"\\x{ord(found[0]):02x}", hidden)
