"""Client messages, server messages, and what a series of those adds up to."""

import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol.quake3 import demo
from protocol.quake3.client_message import ClientMessage, ClientMessageFormat, UserCommand, parse_without_moves
from protocol.quake3.errors import MalformedData
from protocol.quake3.fields import ENTITY, ENTITY_FIELDS, FLOAT, PLAYER, PLAYER_FIELDS
from protocol.quake3.server_message import ServerMessageFormat
from protocol.quake3.stream import MAX_CONFIGSTRING_CHARS, ConfigstringChanged, ServerCommand, ServerStream
from tests.protocol.quake3.wire import command, gamestate, message, snapshot

words = st.integers(-(2**31), 2**31 - 1)
angles, speeds = st.sampled_from([0, 1, 40000, 65535]), st.sampled_from([-127, 0, 127])
times = st.integers(0, 600) | st.integers(0, 2**30)
moves = st.builds(
    UserCommand,
    time_ms=times,
    pitch=angles,
    yaw=angles,
    roll=angles,
    forward=speeds,
    right=speeds,
    up=speeds,
    buttons=angles,
    weapon=st.integers(0, 255),
)
texts = st.text(st.characters(min_codepoint=1, max_codepoint=255), max_size=20)
commands = st.lists(st.tuples(words, texts), max_size=3)
some_moves = st.lists(moves, min_size=1, max_size=4)


@given(
    st.builds(
        ClientMessage,
        server_id=words,
        acknowledged_message=words,
        acknowledged_command=words,
        commands=commands,
        moves=some_moves,
        wants_delta=st.booleans(),
    ),
    words,
)
def test_a_client_message_round_trips(sent, feed):
    messages = ClientMessageFormat(lambda sequence: f"command {sequence}")
    messages.checksum_feed = feed
    assert messages.parse(messages.build(sent)) == sent
    assert parse_without_moves(messages.build(sent))[:4] == sent[:4]


def changes_of(fields):
    def values(width):
        if width == FLOAT:
            return st.integers(-5000, 5000) | st.floats(width=32, allow_nan=False, allow_infinity=False)
        return st.integers(-(2 ** (-width - 1)), 0) if width < 0 else st.integers(0, 2 ** min(width, 31) - 1)

    pairs = st.sampled_from(list(fields)).flatmap(lambda name: st.tuples(st.just(name), values(fields[name])))
    return st.lists(pairs, max_size=4).map(dict)


def read_row(row, fields, columns):
    views = {name: row.view(np.float32) if width == FLOAT else row for name, width in fields.items()}
    return {name: view[columns[name]].item() for name, view in views.items() if view[columns[name]]}


def without_zeros(state):
    return {name: value for name, value in state.items() if value}


numbers = st.sampled_from([0, 1, 2, 500, 1022])
entity_changes = changes_of(ENTITY_FIELDS)
frames = st.tuples(st.integers(0, 3), changes_of(PLAYER_FIELDS), st.dictionaries(numbers, st.none() | entity_changes))


@given(st.dictionaries(numbers, entity_changes), st.lists(frames, max_size=5))
def test_deltas_add_up_as_dictionaries_do(baselines, series):
    messages, history = ServerMessageFormat(), []
    messages.decode(message(gamestate({}, baselines)), 1)
    for sequence, (back, player_changes, listed) in enumerate(series, start=2):
        back = min(back, len(history))
        player, entities = history[-back] if back else ({}, {})
        player = player | player_changes
        entities = {number: state for number, state in entities.items() if number not in listed} | {
            number: entities.get(number, baselines.get(number, {})) | changes
            for number, changes in listed.items()
            if changes is not None
        }
        history.append((player, entities))
        decoded = messages.decode(message(snapshot(sequence, back, player_changes, listed)), sequence).snapshot
        assert read_row(decoded.player, PLAYER_FIELDS, PLAYER) == without_zeros(player)
        rows = [(row[0], read_row(row, ENTITY_FIELDS, ENTITY)) for row in decoded.entities]
        assert rows == [(number, without_zeros(entities[number])) for number in sorted(entities)]


def test_a_snapshot_without_its_base_is_dropped_but_its_commands_count():
    decoded = ServerMessageFormat().decode(message(command(1, "print hi"), snapshot(50, back=1)), 9)
    assert (decoded.snapshot, decoded.base_missing, decoded.commands) == (None, True, [(1, "print hi")])


def test_a_gamestate_forgets_the_old_maps_snapshots():
    messages = ServerMessageFormat()
    messages.decode(message(snapshot(50)), 1)
    messages.decode(message(gamestate({})), 2)
    assert messages.decode(message(snapshot(0, back=2)), 3).base_missing


@pytest.mark.parametrize(
    "payload",
    [
        b"",
        message([(99, 8)]),
        message(gamestate({1024: "x"})),
        message(snapshot(1), snapshot(2)),
        message(snapshot(1, entities={5: {"eType": 1}}))[:-4],
        message(*[command(1, "")] * 2000),
        bytes(20_000),
    ],
    ids=["empty", "opcode", "configstring", "two snapshots", "cut", "too many texts", "too long"],
)
def test_a_malformed_message_is_refused_and_changes_nothing(payload):
    messages = ServerMessageFormat()
    messages.decode(message(snapshot(50, player={"gravity": 800})), 1)
    assert not messages.fits(payload, 2)
    with pytest.raises(MalformedData):
        messages.decode(payload, 2)
    assert messages.decode(message(snapshot(100, back=2)), 3).snapshot.player[PLAYER["gravity"]] == 800


def test_a_repeated_command_counts_once():
    stream = ServerStream()
    assert stream.feed(message(command(1, 'print "a b"')), 1) == [ServerCommand(["print", "a b"])]
    assert stream.feed(message(command(1, 'print "a b"'), command(2, "cs 7 x")), 2) == [ConfigstringChanged(7, "x")]


@given(st.lists(st.text("ab \\", max_size=999), min_size=2, max_size=6))
def test_a_big_configstring_comes_in_one_piece(parts):
    stream, kinds = ServerStream(), [0, *[1] * (len(parts) - 2), 2]
    texts = [f'bcs{kind} 1 "{part}"' for kind, part in zip(kinds, parts, strict=True)]
    updates = [stream.feed(message(command(number, text)), number) for number, text in enumerate(texts, start=1)]
    assert updates == [*[[]] * (len(parts) - 1), [ConfigstringChanged(1, "".join(parts))]]


def test_an_endless_configstring_is_cut_at_the_limit():
    stream = ServerStream()
    for number in range(1, 40):
        stream.feed(message(command(number, f"bcs{1 + (number == 39)} 1 {'x' * 999}")), number)
    assert len(stream.configstrings[1]) == MAX_CONFIGSTRING_CHARS


@given(st.lists(st.tuples(words, st.binary(max_size=30)), max_size=5), st.binary(max_size=9), st.integers(1, 50))
def test_demo_records_are_read_up_to_the_marker_or_the_cut(records, after, cut):
    data = b"".join(demo.build_record(*record) for record in records) + demo.END_MARKER
    assert [record[1:] for record in demo.read_records(io.BytesIO(data + after))] == records
    read = []
    with pytest.raises(MalformedData, match="offset"):
        read.extend(record[1:] for record in demo.read_records(io.BytesIO(data[:-cut])))
    assert read == records[: len(read)]
