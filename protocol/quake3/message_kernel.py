"""The kernel that takes a server message apart and applies its deltas. It checks every index itself.

It works in one array of words, its `memory`, which `server_message.py` owns. The parts of that are:

    report    the words named REPORT_*, then a record (RECORD_*) for each text
    text      the bytes of those texts
    baselines two tables of entity rows: the one in force, and one for an incoming gamestate
    frames    a ring of snapshots, each a header (FRAME_*), the player's words, then entity rows

`at` is a position in the message, in bits. Readers return the next position, or a key of FAILURES, which is negative.
"""

import numpy as np
from numpy.typing import NDArray

from protocol.kernels import inlined_kernel, kernel, unsigned
from protocol.quake3.bits import Bytes, next_set_flag, overran, read_bits
from protocol.quake3.fields import (
    ARRAY_SLOTS,
    END_OF_ENTITIES,
    ENTITY_NUMBER_BITS,
    ENTITY_WIDTHS,
    ENTITY_WORDS,
    FLOAT,
    MAX_CONFIGSTRINGS,
    MAX_ENTITIES,
    MAX_MESSAGE_BYTES,
    PLAYER_WIDTHS,
    PLAYER_WORDS,
    POWERUPS,
    STATS,
)

Words = NDArray[np.int32]
WORD_BYTES = 4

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

NO_STATE, GOOD_SNAPSHOT, ORPHAN_SNAPSHOT, NEW_GAMESTATE = range(4)  # what a sound message held

KEPT_SNAPSHOTS = 34  # the engine deltas from up to 32 back; one more slot is being written
_NO_SLOT = -1
_MAX_COMMANDS = 256  # in one message
MAX_TEXTS = MAX_CONFIGSTRINGS + _MAX_COMMANDS
MAX_TEXT_BYTES = 4 * MAX_MESSAGE_BYTES  # the shortest code has two bits

REPORT_ACKNOWLEDGED, REPORT_STATE, REPORT_TEXTS, REPORT_COMMAND_SEQUENCE, REPORT_CLIENT, REPORT_FEED = range(6)
# BASELINE_WORDS and _INCOMING_WORDS count each table's words up to its last entity. Beyond lie untouched zeros.
REPORT_END_BIT, REPORT_LAST_OPCODE, _NEXT_SLOT, BASELINE_WORDS, _INCOMING_WORDS, REPORT_WORDS = range(6, 12)

# A text's kind is COMMAND or CONFIGSTRING. Its start and end count bytes from TEXT.
RECORD_KIND, RECORD_NUMBER, RECORD_START, RECORD_END, RECORD_WORDS = range(5)

FRAME_TIME, FRAME_FLAGS, FRAME_DELTA, FRAME_COUNT, FRAME_PLAYER = range(5)
FRAME_ENTITIES = FRAME_PLAYER + PLAYER_WORDS
_TABLE_WORDS = MAX_ENTITIES * ENTITY_WORDS
_FRAME_WORDS = FRAME_ENTITIES + _TABLE_WORDS

# Where each part of the memory starts. The sequences are those of the frames, and 0 for an empty slot.
_SEQUENCES = REPORT_WORDS + RECORD_WORDS * MAX_TEXTS
TEXT = _SEQUENCES + KEPT_SNAPSHOTS
BASELINES = TEXT + MAX_TEXT_BYTES // WORD_BYTES
_INCOMING_BASELINES = BASELINES + _TABLE_WORDS
_FRAMES = _INCOMING_BASELINES + _TABLE_WORDS
MEMORY_WORDS = _FRAMES + KEPT_SNAPSHOTS * _FRAME_WORDS

# A float that is a small whole number travels as that number plus a bias. The table gives its IEEE bits.
_SMALL_FLOAT_WIDTH = 13
_SMALL_FLOAT_BIAS = 1 << (_SMALL_FLOAT_WIDTH - 1)
_SMALL_FLOAT_BITS = (np.arange(1 << _SMALL_FLOAT_WIDTH, dtype=np.float32) - _SMALL_FLOAT_BIAS).view(np.int32)


@inlined_kernel
def _read_float(data: Bytes, at: int) -> tuple[int, int]:
    is_full, at = read_bits(data, at, 1)
    if is_full:
        return read_bits(data, at, 32)
    biased, at = read_bits(data, at, _SMALL_FLOAT_WIDTH)
    return int(_SMALL_FLOAT_BITS[biased]), at


@inlined_kernel
def _read_signed(data: Bytes, at: int, width: int) -> tuple[int, int]:
    value, at = read_bits(data, at, width)
    return value - ((value >> (width - 1)) << width), at


@inlined_kernel
def _copy(source: Words, start: int, target: Words, to: int, count: int) -> None:
    for index in range(count):
        target[unsigned(to) + unsigned(index)] = source[unsigned(start) + unsigned(index)]


@inlined_kernel
def _patch_entity(data: Bytes, at: int, words: Words, row: int) -> int:
    changed, at = read_bits(data, at, 1)
    if not changed:
        return at
    count, at = read_bits(data, at, 8)
    if count > len(ENTITY_WIDTHS):
        return BAD_FIELD_COUNT
    field, at = next_set_flag(data, at, 0, count)
    while field < count:
        value, at = read_bits(data, at, 1)  # 0 stands for the value zero
        if value and ENTITY_WIDTHS[field] == FLOAT:
            value, at = _read_float(data, at)
        elif value:
            value, at = read_bits(data, at, ENTITY_WIDTHS[field])
        words[row + 1 + field] = value
        field, at = next_set_flag(data, at, field + 1, count)
    return at


@inlined_kernel
def _patch_player(data: Bytes, at: int, frame: Words) -> int:
    count, at = read_bits(data, at, 8)
    if count > len(PLAYER_WIDTHS):
        return BAD_FIELD_COUNT
    field, at = next_set_flag(data, at, 0, count)
    while field < count:
        width = PLAYER_WIDTHS[field]
        if width == FLOAT:
            value, at = _read_float(data, at)
        elif width < 0:
            value, at = _read_signed(data, at, -width)
        else:
            value, at = read_bits(data, at, width)
        frame[FRAME_PLAYER + field] = value
        field, at = next_set_flag(data, at, field + 1, count)
    any_array, at = read_bits(data, at, 1)
    if not any_array:
        return at
    for array in range(STATS, PLAYER_WORDS, ARRAY_SLOTS):
        changed, at = read_bits(data, at, 1)
        if not changed:
            continue
        changed_slots, at = read_bits(data, at, ARRAY_SLOTS)
        for slot in range(ARRAY_SLOTS):
            if changed_slots >> slot & 1:
                value, at = _read_signed(data, at, 32 if array == POWERUPS else 16)
                frame[FRAME_PLAYER + array + slot] = value
    return at


@inlined_kernel
def _merge_entities(data: Bytes, at: int, base: Words, base_count: int, frame: Words, baselines: Words) -> int:
    """Merge the base's entities with the listed changes. Numbers rise strictly, which bounds the output."""
    old = FRAME_ENTITIES  # the next row of the base
    old_end = old + base_count * ENTITY_WORDS
    new = FRAME_ENTITIES  # the next row of the frame
    previous = -1
    while True:
        number, at = read_bits(data, at, ENTITY_NUMBER_BITS)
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


@inlined_kernel
def _slot_of(sequence: int, memory: Words) -> int:
    """Find a kept snapshot, trying the newest first."""
    for age in range(1, KEPT_SNAPSHOTS):
        slot = (int(memory[_NEXT_SLOT]) + KEPT_SNAPSHOTS - age) % KEPT_SNAPSHOTS
        if memory[_SEQUENCES + slot] == sequence:
            return slot
    return _NO_SLOT


@kernel
def _read_snapshot(data: Bytes, at: int, sequence: int, memory: Words) -> int:
    slot = int(memory[_NEXT_SLOT])
    frame = memory[_FRAMES + slot * _FRAME_WORDS :]
    memory[_SEQUENCES + slot] = 0
    frame[FRAME_TIME], at = read_bits(data, at, 32)
    frame[FRAME_DELTA], at = read_bits(data, at, 8)
    frame[FRAME_FLAGS], at = read_bits(data, at, 8)
    area_bytes, at = read_bits(data, at, 8)
    for _ in range(area_bytes):
        _, at = read_bits(data, at, 8)

    base_sequence = sequence - frame[FRAME_DELTA]
    needs_base = frame[FRAME_DELTA] != 0 and base_sequence > 0
    base_slot = _slot_of(base_sequence, memory) if needs_base else _NO_SLOT
    if base_slot == _NO_SLOT:
        memory[REPORT_STATE] = ORPHAN_SNAPSHOT if needs_base else GOOD_SNAPSHOT
        base, base_count = frame, 0
        frame[FRAME_PLAYER:FRAME_ENTITIES] = 0
    else:
        memory[REPORT_STATE] = GOOD_SNAPSHOT
        base = memory[_FRAMES + base_slot * _FRAME_WORDS :]
        base_count = base[FRAME_COUNT]
        _copy(base, FRAME_PLAYER, frame, FRAME_PLAYER, PLAYER_WORDS)
    at = _patch_player(data, at, frame)
    if at < 0:
        return at
    return _merge_entities(data, at, base, base_count, frame, memory[BASELINES:])


@kernel
def _read_text(data: Bytes, at: int, kind: int, number: int, memory: Words) -> int:
    report, text = memory[:_SEQUENCES], memory[TEXT:BASELINES].view(np.uint8)
    record = REPORT_WORDS + RECORD_WORDS * report[REPORT_TEXTS]
    if record + RECORD_WORDS > len(report):
        return TOO_MANY_TEXTS
    start = report[record - RECORD_WORDS + RECORD_END] if report[REPORT_TEXTS] else 0
    end = start
    while True:
        byte, at = read_bits(data, at, 8)
        if byte == 0:
            break
        if end >= len(text):
            return TOO_MANY_TEXTS
        text[end] = byte
        end += 1
    report[record + RECORD_KIND] = kind
    report[record + RECORD_NUMBER] = number
    report[record + RECORD_START] = start
    report[record + RECORD_END] = end
    report[REPORT_TEXTS] += 1
    return at


@kernel
def _read_gamestate(data: Bytes, at: int, memory: Words) -> int:
    baselines = memory[_INCOMING_BASELINES:_FRAMES]
    memory[REPORT_STATE] = NEW_GAMESTATE
    memory[REPORT_COMMAND_SEQUENCE], at = read_bits(data, at, 32)
    baselines[: memory[_INCOMING_WORDS]] = 0
    memory[_INCOMING_WORDS] = 0
    while at >= 0:
        opcode, at = read_bits(data, at, 8)
        if overran(data, at):
            return ENDS_EARLY
        if opcode == END:
            memory[REPORT_CLIENT], at = read_bits(data, at, 32)
            memory[REPORT_FEED], at = read_bits(data, at, 32)
            break
        if opcode == CONFIGSTRING:
            index, at = read_bits(data, at, 16)
            if index >= MAX_CONFIGSTRINGS:
                return BAD_CONFIGSTRING
            at = _read_text(data, at, CONFIGSTRING, index, memory)
        elif opcode == BASELINE:
            number, at = read_bits(data, at, ENTITY_NUMBER_BITS)
            removed, at = read_bits(data, at, 1)
            if not removed:
                baselines[number * ENTITY_WORDS] = number
                memory[_INCOMING_WORDS] = max(memory[_INCOMING_WORDS], (number + 1) * ENTITY_WORDS)
                at = _patch_entity(data, at, baselines, number * ENTITY_WORDS)
        else:
            return BAD_OPCODE
    return at


@kernel
def read_message(data: Bytes, sequence: int, memory: Words) -> int:
    """Decode one message, without keeping its state for later ones. Return what it held, or a key of FAILURES."""
    memory[REPORT_STATE], memory[REPORT_TEXTS] = NO_STATE, 0
    memory[REPORT_ACKNOWLEDGED], at = read_bits(data, 0, 32)
    while at >= 0:
        opcode, at = read_bits(data, at, 8)
        if overran(data, at):
            return ENDS_EARLY
        if opcode in (END, VOIP_SPEEX, VOIP_OPUS, DOWNLOAD):  # voice and downloads come last, and are not read here
            memory[REPORT_END_BIT] = at
            memory[REPORT_LAST_OPCODE] = opcode
            return int(memory[REPORT_STATE])
        if opcode == COMMAND:
            number, at = read_bits(data, at, 32)
            at = _read_text(data, at, COMMAND, number, memory)
        elif opcode == SNAPSHOT and memory[REPORT_STATE] == NO_STATE:
            at = _read_snapshot(data, at, sequence, memory)
        elif opcode == GAMESTATE and memory[REPORT_STATE] == NO_STATE:
            at = _read_gamestate(data, at, memory)
        elif opcode != NOP:
            return BAD_OPCODE
    return at


@kernel
def keep_snapshot(sequence: int, memory: Words) -> tuple[int, int]:
    """Make the snapshot just read a base for later ones. Return where its frame starts and ends."""
    slot = int(memory[_NEXT_SLOT])
    memory[_SEQUENCES + slot] = sequence
    memory[_NEXT_SLOT] = (slot + 1) % KEPT_SNAPSHOTS
    start = _FRAMES + slot * _FRAME_WORDS
    return start, start + FRAME_ENTITIES + int(memory[start + FRAME_COUNT]) * ENTITY_WORDS


@kernel
def take_message(data: Bytes, sequence: int, memory: Words) -> tuple[int, int, int, int, int, int, int, int, int]:
    """Decode one message and keep its state.

    Return what `read_message` does, the acknowledged command, the count of texts and the bit at which a download
    starts, or 0; then a snapshot's time, flags and delta distance, and the bytes of the memory at which its words
    start and end.
    """
    outcome = read_message(data, sequence, memory)
    start = end = 0
    if outcome == GOOD_SNAPSHOT:
        start, end = keep_snapshot(sequence, memory)
    elif outcome == NEW_GAMESTATE:
        _copy(memory, _INCOMING_BASELINES, memory, BASELINES, max(memory[BASELINE_WORDS], memory[_INCOMING_WORDS]))
        memory[BASELINE_WORDS] = memory[_INCOMING_WORDS]
        memory[_SEQUENCES:TEXT] = 0
    time_ms, flags, distance = memory[start + FRAME_TIME], memory[start + FRAME_FLAGS], memory[start + FRAME_DELTA]
    acknowledged, texts = memory[REPORT_ACKNOWLEDGED], memory[REPORT_TEXTS]
    download_bit = memory[REPORT_END_BIT] if memory[REPORT_LAST_OPCODE] == DOWNLOAD else 0
    start_byte, end_byte = WORD_BYTES * (start + FRAME_PLAYER), WORD_BYTES * end
    return outcome, acknowledged, texts, download_bit, time_ms, flags, distance, start_byte, end_byte
