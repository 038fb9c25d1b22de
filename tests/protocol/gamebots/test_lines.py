import itertools
import re
from dataclasses import fields
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from botclient.games.unreal import tables, units
from protocol.gamebots import commands, exports, messages
from protocol.gamebots.errors import LimitExceeded, LoginRefused, NoRoom, UnknownDialect, UnsendableText
from protocol.gamebots.line import MAX_LINE_BYTES, Line, build_line, parse_line, sendable
from protocol.gamebots.records import COMMANDS, MESSAGES, Rotator, Vector
from protocol.gamebots.session import Role, Session
from protocol.gamebots.stream import MAX_BATCH_LINES, Batch, Dialect, Handshake, Stream

REAL = Path(__file__).parents[4] / "shared" / "gamebots"
needs_real_data = pytest.mark.skipif(not REAL.is_dir(), reason="the lines from real servers are not at hand")

OPENING = b"HELLO_BOT\r\nSHS\r\nNFO {Level DM-Caf\xe9}\r\nNAV {Id A}\r\nSNGP\r\nINGP {Id B}\r\nENGP\r\nEHS\r\n"
BATCH = b"BEG {Time 1.00}\r\nTES {Id 0} {Team 0} {Score 3}\r\nATR {Id 0} {From 0,0,0} {To 1,0,0} {Result False}\r\nEND {Time 1.00}\r\n"  # noqa: E501


def read(data):
    return MESSAGES.decode(parse_line(data))


_numbers = st.integers(-(10**7), 10**7).map(lambda hundredths: hundredths / 100)
_VALUES = {
    str: st.text("aZ9 ,.{}\r\n\xe9\u2603", max_size=12).map(sendable),
    int: st.integers(-(2**31), 2**31),
    float: _numbers,
    bool: st.booleans(),
    Vector: st.builds(Vector, _numbers, _numbers, _numbers),
    Rotator: st.builds(Rotator, *[st.integers(-70000, 70000)] * 3),
}


@given(st.data(), st.sampled_from([MESSAGES, COMMANDS]))
def test_any_record_survives_building_and_parsing(data, vocabulary):
    kind = data.draw(st.sampled_from(list(vocabulary.classes.values())))
    values = {each.name: data.draw(_VALUES[(get_args(each.type) or [each.type])[0]]) for each in fields(kind)[1:]}
    line = build_line(vocabulary.encode(kind(**values)))
    assert line.count(b"\r") == line.count(b"\n") == 1
    assert vocabulary.decode(parse_line(line[:-2])) == kind(**values)


@given(st.sampled_from(list(MESSAGES.classes)), st.text("{} ,.-01eIdLocationan\n\xe9", max_size=60))
def test_any_line_is_read_as_something(name, rest):
    message = read(f"{name} {rest}".encode("latin-1"))
    assert isinstance(message, MESSAGES.classes[name]) or message.name == name


@given(st.lists(st.integers(0, len(OPENING + BATCH)), max_size=12))
def test_lines_split_over_reads_are_whole(cuts):
    data, stream = OPENING + BATCH, Stream()
    bounds = [0, *sorted(cuts), len(data)]
    pieces = [update for start, end in itertools.pairwise(bounds) for update in stream.feed(data[start:end])]
    assert pieces == list(Stream().feed(data))
    assert [type(update) for update in pieces] == [messages.BotHello, Handshake, Batch]


def test_latin_1_is_read_and_clashing_ids_are_both_kept():
    _, handshake, batch = Stream().feed(OPENING + BATCH)
    assert handshake.info.level == "DM-Café"
    assert [(start, edge.id) for start, edge in handshake.edges] == [("A", "B")]
    assert [type(message) for message in batch.messages] == [messages.TeamScore, messages.Ray]


def test_unknown_messages_and_keys_pass_through():
    assert read(b"SOAKED {Problem a b}") == Line("SOAKED", (("Problem", "a b"),))
    assert read(b"pls {ID x} {score 2} {Mood calm}") == messages.PlayerScore(id="x", score=2, extra={"mood": "calm"})
    assert isinstance(read(b"UPD {Loc nan,0,0} {Rot 0,0,0} {Vel 0,0,0}"), Line)
    assert read(b"NAV {Id a} {Visible Falso} {Location 1,2}").location is None


@pytest.mark.parametrize("name", ["{clan}", "a}b", "a{b", "}{", "x\nFIN", "", "two words"])
def test_a_name_with_braces_stays_a_name(name):
    (player,) = Stream().feed(f"PLR {{Id p}} {{Name {name}}} {{Team 1}}\r\n".encode())
    assert (player.id, player.name, player.team) == ("p", name, 1)


def test_a_name_cannot_forge_other_attributes():
    player = read(b"PLR {Id p} {Location 1,2,3} {Name x} {Id q} {Location 9,9,9} {Team 0} {Team 1}")
    assert (player.id, player.location, player.team) == ("p", (1, 2, 3), 1)


@pytest.mark.parametrize("text", ["a}\r\nQUIT", "{", "a\nb", "\u2603"])
def test_text_that_would_break_a_command_is_refused_locally(text):
    session = Session()
    with pytest.raises(UnsendableText):
        session.send(commands.Say(text=text))
    assert session.take_outgoing() == b""
    session.send(commands.Say(text=sendable(text), global_=True))
    assert re.fullmatch(rb"MESSAGE \{Text [^{}\r\n]+\} \{Global True\}\r\n", session.take_outgoing())


@pytest.mark.parametrize(
    "endless", [b"x" * (MAX_LINE_BYTES + 1), b"BEG {Time 1}\r\n" + b"X\r\n" * (MAX_BATCH_LINES + 1)], ids=len
)
def test_what_never_ends_is_cut_off_after_what_came_before(endless):
    updates = Stream().feed(b"SPW\r\n" + endless)
    assert next(updates) == messages.Spawn()
    with pytest.raises(LimitExceeded):
        next(updates)


@pytest.mark.parametrize(
    ("opening", "error", "words"),
    [
        (b"NFO {Gametype BotDeathMatchPlus}\r\n", UnknownDialect, "first Unreal Tournament"),
        (b"HELLO_BOT\r\nNFO {Level x}\r\n", UnknownDialect, "early or modified"),
        (b"SSH-2.0-OpenSSH\r\n", UnknownDialect, "does not greet"),
        (b"HELLO_CONTROL_SERVER\r\n", UnknownDialect, "usually 3000"),
        (b"HELLO_BOT {ServerFull True}\r\n", NoRoom, "full"),
        (b"HELLO_BOT\r\nPASSWORD {BlockedByIP x}\r\n", LoginRefused, "--password"),
    ],
)
def test_a_session_says_why_it_cannot_begin(opening, error, words):
    with pytest.raises(error, match=words):
        list(Session().receive(opening))


def test_a_password_is_answered_with_no_second_ready():
    session = Session(Role.BOT, "open sesame")
    (handshake,) = session.receive(b"HELLO_BOT\r\nPASSWORD {BlockedByIP }\r\nPASSWDOK\r\nSHS\r\nEHS\r\n")
    assert session.take_outgoing() == b"READY\r\nPASSWORD {Password open sesame}\r\n"
    assert handshake.dialect is Dialect.UT2004


@needs_real_data
@pytest.mark.parametrize(
    ("file", "vocabulary", "kind"),
    [("wire-server-ingp.txt", MESSAGES, exports.Edge), ("wire-client-move.txt", COMMANDS, commands.Move)],
)
def test_real_lines_parse_and_build_to_the_same_bytes(file, vocabulary, kind):
    for line in (REAL / file).read_bytes().splitlines():
        record = vocabulary.decode(parse_line(line))
        assert (type(record), record.extra) == (kind, {})
        assert build_line(vocabulary.encode(record)) == line + b"\r\n"


def _real_records():
    """Put Pogamut's printed values back into lines. The syntax is ours, and the values are real."""
    names = {"Item": "INV", "FlagInfo": "FLG", "NavPoint": "NAV", "Player": "PLR", "Self": "SLF"}
    for path in sorted(REAL.glob("decoded-*.txt")):
        for kind, body in re.findall(r"InfoMessage\[(\w+)\]\[(.*) \| \]", path.read_text("latin-1")):
            body = re.sub(r"WorldObjectId\[(.*?)\]|ItemType\[name = ([\w.]+).*?\]", r"\1\2", body)
            pairs = [part.split(" = ") for part in body.split(" | ")]
            values = tuple((key, value.strip("[]").replace("; ", ",")) for key, value in pairs if value != "null")
            yield read(build_line(Line(names.get(kind.removesuffix("Message"), "INGP"), values))[:-2])


@needs_real_data
def test_real_ids_classes_and_rotators_are_understood():
    records = list(_real_records())
    assert len(records) > 1600
    assert not [record for record in records if isinstance(record, Line)]
    classes = {record.type: tables.item_type_of(record.type) for record in records if isinstance(record, exports.Item)}
    assert [name for name, item_type in classes.items() if item_type is None] == ["XPickups.AdrenalinePickup"]
    assert len({item_type.name for item_type in classes.values() if item_type}) == len(classes) - 1
    assert classes["XWeapons.SniperRiflePickup"].name == "lightning_gun"
    assert {each.state.lower() for each in records if isinstance(each, messages.Flag)} <= {"home", "held", "dropped"}

    players = [record for record in records if isinstance(record, exports.Player)]
    assert all(tables.weapon_of(player.weapon) in tables.WEAPONS for player in players)
    assert all(abs(units.angles_deg(player.rotation)[1]) < 90 for player in players)
    assert max(player.rotation.pitch for player in players) > 32768
    speeds = [units.vector(player.velocity).length for player in players if not player.velocity.z]
    assert max(speeds) == pytest.approx(320, abs=0.1)

    (own,) = (record for record in records if isinstance(record, messages.Myself))
    assert tables.weapon_of(own.weapon.rpartition(".")[2]) == "assault_rifle"
    assert units.angles_deg(own.rotation) == pytest.approx((-88.4, 0), abs=0.1)
    assert units.origin(own.location).z - units.vector(own.floor_location).z == pytest.approx(24, abs=3)
