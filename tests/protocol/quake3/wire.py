"""A server's side of the wire, written apart from the decoder, for messages that real traffic lacks."""

import struct

from protocol.quake3 import message_kernel as op
from protocol.quake3.bits import pack, text_fields
from protocol.quake3.fields import END_OF_ENTITIES, ENTITY_FIELDS, FLOAT, PLAYER_FIELDS
from protocol.quake3.netchan import Framing, build_packets, scramble_server_message

CHALLENGE = -123456789


def message(*parts, acknowledged=0):
    return pack([(acknowledged, 32), *(field for part in parts for field in part), (op.END, 8)])


def command(sequence, text):
    return [(op.COMMAND, 8), (sequence, 32), *text_fields(text)]


def gamestate(configstrings, baselines=None, client=0, feed=0, command_sequence=0):
    fields = [(op.GAMESTATE, 8), (command_sequence, 32)]
    for number, text in configstrings.items():
        fields += [(op.CONFIGSTRING, 8), (number, 16), *text_fields(text)]
    for number, changes in (baselines or {}).items():
        fields += [(op.BASELINE, 8), *_entity(number, changes)]
    return [*fields, (op.END, 8), (client, 32), (feed, 32)]


def snapshot(time_ms, back=0, player=None, entities=None, flags=0):
    """`player` and each entity are their changed fields; an entity of None is removed."""
    fields = [(op.SNAPSHOT, 8), (time_ms, 32), (back, 8), (flags, 8), (0, 8), (len(PLAYER_FIELDS), 8)]
    for name, width in PLAYER_FIELDS.items():
        fields += [(1, 1), *_value(player[name], width)] if name in (player or {}) else [(0, 1)]
    fields.append((0, 1))
    for number, changes in sorted((entities or {}).items()):
        fields += _entity(number, changes)
    return [*fields, (END_OF_ENTITIES, 10)]


def block(number, data, file_bytes=None):
    """One block of a download. Block 0 must give `file_bytes`."""
    size = [] if file_bytes is None else [(file_bytes, 32)]
    return [(op.DOWNLOAD, 8), (number, 16), *size, (len(data), 16), *((byte, 8) for byte in data)]


def refused_download(words):
    return [(op.DOWNLOAD, 8), (0, 16), (-1, 32), *text_fields(words)]


def from_server(sequence, payload, framing=Framing.MODERN, client_command=""):
    if framing is Framing.LEGACY:
        payload = scramble_server_message(payload, sequence, CHALLENGE, client_command)
    return build_packets(sequence, payload, framing, CHALLENGE, None)


def _entity(number, changes):
    if changes is None:
        return [(number, 10), (1, 1)]
    fields = [(number, 10), (0, 1), (1, 1), (len(ENTITY_FIELDS), 8)]
    for name, width in ENTITY_FIELDS.items():
        if name not in changes:
            fields.append((0, 1))
        else:
            fields += [(1, 1), (1, 1), *_value(changes[name], width)] if changes[name] else [(1, 1), (0, 1)]
    return fields


def _value(value, width):
    if width != FLOAT:
        return [(value, abs(width))]
    if value == int(value) and -4096 <= value < 4096:
        return [(0, 1), (int(value) + 4096, 13)]
    return [(1, 1), (struct.unpack("<I", struct.pack("<f", value))[0], 32)]
