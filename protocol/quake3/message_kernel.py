"""The kernel that takes a server message apart and applies its deltas. It checks every index itself.

Its results go into arrays that `server_message.py` owns:

    report    the words named REPORT_*, then four words for each text: kind, number, start, end
    text      the bytes of those texts
    frames    a ring of snapshots, each a header (FRAME_*), the player's words, then entity rows
    baselines two tables of entity rows: the one in force, and one for an incoming gamestate
"""

import numpy as np
from numpy.typing import NDArray

from protocol.kernels import kernel, unsigned
from protocol.quake3.bits import Bytes, overran, read_bits
from protocol.quake3.fields import (
    END_OF_ENTITIES,
    ENTITY_WIDTHS,
    ENTITY_WORDS,
    FLOAT,
    MAX_CONFIGSTRINGS,
    MAX_ENTITIES,
    PLAYER_WIDTHS,
    PLAYER_WORDS,
    POWERUPS,
    STATS,
)

Words = NDArray[np.int32]

NOP, GAMESTATE, CONFIGSTRING, BASELINE, COMMAND, DOWNLOAD, SNAPSHOT, END, VOIP_SPEEX, VOIP_OPUS = range(1, 11)

ENDS_EARLY, BAD_OPCODE, BAD_FIELD_COUNT, BAD_ENTITY_ORDER, BAD_CONFIGSTRING, TOO_MANY_TEXTS = range(-1, -7, -1)
FAILURES = {
    ENDS_EARLY: "the message ends early",
    BAD_OPCODE: "unknown or misplaced opcode",
    BAD_FIELD_COUNT: "more fields than a state has",
    BAD_ENTITY_ORDER: "entities out of order",
    BAD_CONFIGSTRING: "configstring index out of range",
    TOO_MANY_TEXTS: "more text than a message may hold",
}

REPORT_ACKNOWLEDGED, REPORT_SNAPSHOT, REPORT_TEXTS, REPORT_GAMESTATE = range(4)
REPORT_COMMAND_SEQUENCE, REPORT_CLIENT, REPORT_FEED, REPORT_END_BIT, REPORT_WORDS = range(4, 9)
NO_SNAPSHOT, GOOD_SNAPSHOT, ORPHAN_SNAPSHOT = range(3)

FRAME_SEQUENCE, FRAME_TIME, FRAME_FLAGS, FRAME_DELTA, FRAME_COUNT, FRAME_PLAYER = range(6)
FRAME_ENTITIES = FRAME_PLAYER + PLAYER_WORDS
FRAME_WORDS = FRAME_ENTITIES + MAX_ENTITIES * ENTITY_WORDS
NO_FRAME = -1

_SMALL_FLOAT_BITS = (np.arange(8192, dtype=np.float32) - 4096).view(np.int32)


@kernel
def _read_float(data: Bytes, at: int) -> tuple[int, int]:
    is_full, at = read_bits(data, at, 1)
    if is_full:
        return read_bits(data, at, 32)
    biased, at = read_bits(data, at, 13)
    return int(_SMALL_FLOAT_BITS[biased]), at


@kernel
def _read_signed(data: Bytes, at: int, width: int) -> tuple[int, int]:
    value, at = read_bits(data, at, width)
    return value - ((value >> (width - 1)) << width), at


@kernel
def _copy(source: Words, start: int, target: Words, to: int, count: int) -> None:
    for index in range(count):
        target[unsigned(to) + unsigned(index)] = source[unsigned(start) + unsigned(index)]


@kernel
def _patch_entity(data: Bytes, at: int, words: Words, row: int) -> int:
    changed, at = read_bits(data, at, 1)
    if not changed:
        return at
    count, at = read_bits(data, at, 8)
    if count > len(ENTITY_WIDTHS):
        return BAD_FIELD_COUNT
    for field in range(count):
        changed, at = read_bits(data, at, 1)
        if changed:
            value, at = read_bits(data, at, 1)  # 0 stands for the value zero
            if value and ENTITY_WIDTHS[field] == FLOAT:
                value, at = _read_float(data, at)
            elif value:
                value, at = read_bits(data, at, ENTITY_WIDTHS[field])
            words[row + 1 + field] = value
    return at


@kernel
def _patch_player(data: Bytes, at: int, frame: Words) -> int:
    count, at = read_bits(data, at, 8)
    if count > len(PLAYER_WIDTHS):
        return BAD_FIELD_COUNT
    for field in range(count):
        changed, at = read_bits(data, at, 1)
        if changed:
            width = PLAYER_WIDTHS[field]
            if width == FLOAT:
                value, at = _read_float(data, at)
            elif width < 0:
                value, at = _read_signed(data, at, -width)
            else:
                value, at = read_bits(data, at, width)
            frame[FRAME_PLAYER + field] = value
    any_array, at = read_bits(data, at, 1)
    if not any_array:
        return at
    for array in range(STATS, PLAYER_WORDS, 16):
        slots, at = read_bits(data, at, 1)
        if slots:
            slots, at = read_bits(data, at, 16)
        for slot in range(16):
            if slots >> slot & 1:
                value, at = _read_signed(data, at, 32 if array == POWERUPS else 16)
                frame[FRAME_PLAYER + array + slot] = value
    return at


@kernel
def _merge_entities(data: Bytes, at: int, base: Words, base_count: int, frame: Words, baselines: Words) -> int:
    """Merge the base's entities with the listed changes. Numbers rise strictly, which bounds the output."""
    old, old_end, new, previous = FRAME_ENTITIES, FRAME_ENTITIES + base_count * ENTITY_WORDS, FRAME_ENTITIES, -1
    while True:
        number, at = read_bits(data, at, 10)
        if overran(data, at):
            return ENDS_EARLY
        if number <= previous:
            return BAD_ENTITY_ORDER
        previous = number
        unchanged = old
        while old < old_end and base[old] < number:
            old += ENTITY_WORDS
        _copy(base, unchanged, frame, new, old - unchanged)
        new += old - unchanged
        if number == END_OF_ENTITIES:
            frame[FRAME_COUNT] = (new - FRAME_ENTITIES) // ENTITY_WORDS
            return at
        if old < old_end and base[old] == number:
            _copy(base, old, frame, new, ENTITY_WORDS)
            old += ENTITY_WORDS
        else:
            _copy(baselines, number * ENTITY_WORDS, frame, new, ENTITY_WORDS)
        removed, at = read_bits(data, at, 1)
        if not removed:
            frame[new] = number
            at = _patch_entity(data, at, frame, new)
            if at < 0:
                return at
            new += ENTITY_WORDS


@kernel
def _read_snapshot(
    data: Bytes, at: int, sequence: int, frames: Words, slot: int, baselines: Words, report: Words
) -> int:
    frame = frames[slot]
    frame[FRAME_TIME], at = read_bits(data, at, 32)
    frame[FRAME_DELTA], at = read_bits(data, at, 8)
    frame[FRAME_FLAGS], at = read_bits(data, at, 8)
    area_bytes, at = read_bits(data, at, 8)
    for _ in range(area_bytes):
        _, at = read_bits(data, at, 8)

    wanted = sequence - frame[FRAME_DELTA] if frame[FRAME_DELTA] else 0
    base, base_count = frame, 0
    frame[FRAME_PLAYER:FRAME_ENTITIES] = 0
    report[REPORT_SNAPSHOT] = ORPHAN_SNAPSHOT if wanted > 0 else GOOD_SNAPSHOT
    for age in range(1, len(frames) if wanted > 0 else 0):
        older = (slot + len(frames) - age) % len(frames)
        if frames[older, FRAME_SEQUENCE] == wanted:
            base, base_count = frames[older], frames[older, FRAME_COUNT]
            _copy(base, FRAME_PLAYER, frame, FRAME_PLAYER, PLAYER_WORDS)
            report[REPORT_SNAPSHOT] = GOOD_SNAPSHOT
            break
    at = _patch_player(data, at, frame)
    return at if at < 0 else _merge_entities(data, at, base, base_count, frame, baselines)


@kernel
def _read_text(data: Bytes, at: int, kind: int, number: int, report: Words, text: Bytes) -> int:
    record = REPORT_WORDS + 4 * report[REPORT_TEXTS]
    if record + 4 > len(report):
        return TOO_MANY_TEXTS
    start = end = report[record - 1] if report[REPORT_TEXTS] else 0
    while True:
        byte, at = read_bits(data, at, 8)
        if byte == 0:
            break
        if end >= len(text):
            return TOO_MANY_TEXTS
        text[end] = byte
        end += 1
    report[record], report[record + 1], report[record + 2], report[record + 3] = kind, number, start, end
    report[REPORT_TEXTS] += 1
    return at


@kernel
def _read_gamestate(data: Bytes, at: int, baselines: Words, report: Words, text: Bytes) -> int:
    report[REPORT_GAMESTATE] = 1
    report[REPORT_COMMAND_SEQUENCE], at = read_bits(data, at, 32)
    baselines[:] = 0
    while at >= 0:
        opcode, at = read_bits(data, at, 8)
        if overran(data, at):
            return ENDS_EARLY
        if opcode == END:
            report[REPORT_CLIENT], at = read_bits(data, at, 32)
            report[REPORT_FEED], at = read_bits(data, at, 32)
            break
        if opcode == CONFIGSTRING:
            index, at = read_bits(data, at, 16)
            if index >= MAX_CONFIGSTRINGS:
                return BAD_CONFIGSTRING
            at = _read_text(data, at, CONFIGSTRING, index, report, text)
        elif opcode == BASELINE:
            number, at = read_bits(data, at, 10)
            removed, at = read_bits(data, at, 1)
            if not removed:
                baselines[number * ENTITY_WORDS] = number
                at = _patch_entity(data, at, baselines, number * ENTITY_WORDS)
        else:
            return BAD_OPCODE
    return at


@kernel
def read_message(
    data: Bytes, sequence: int, frames: Words, slot: int, baselines: Words, report: Words, text: Bytes
) -> int:
    """Decode one message, putting any snapshot into `frames[slot]`. Return 0, or a key of FAILURES."""
    report[:REPORT_WORDS] = 0
    frames[slot, FRAME_SEQUENCE] = NO_FRAME
    report[REPORT_ACKNOWLEDGED], at = read_bits(data, 0, 32)
    while at >= 0:
        opcode, at = read_bits(data, at, 8)
        if overran(data, at):
            return ENDS_EARLY
        is_first_state = not report[REPORT_SNAPSHOT] and not report[REPORT_GAMESTATE]
        if opcode in (END, VOIP_SPEEX, VOIP_OPUS, DOWNLOAD):  # voice and downloads come last, and we want neither
            report[REPORT_END_BIT] = at
            return 0
        if opcode == COMMAND:
            number, at = read_bits(data, at, 32)
            at = _read_text(data, at, COMMAND, number, report, text)
        elif opcode == SNAPSHOT and is_first_state:
            at = _read_snapshot(data, at, sequence, frames, slot, baselines[0], report)
        elif opcode == GAMESTATE and is_first_state:
            at = _read_gamestate(data, at, baselines[1], report, text)
        elif opcode != NOP:
            return BAD_OPCODE
    return at
