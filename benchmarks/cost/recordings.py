"""Decoding, replaying and recording."""

import argparse
import statistics
import struct
import subprocess
import tempfile
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from benchmarks.cost.measuring import apart, cpu_seconds, in_turns, memory_mb, ratios, spread
from benchmarks.duels import print_table
from botclient import GameDataError, Recording
from botclient.bot.registry import make_brain
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.recorder import make_recorder
from protocol.quake3.demo import END_MARKER, DemoRecord, build_record, read_records
from protocol.quake3.event_scan import EventScanner
from protocol.quake3.session import Received
from protocol.quake3.stream import ServerStream

OUR_DEMO = Path(__file__).parents[2] / "tests" / "recordings" / "oa_dm4.dm_71"
OUR_CAPTURE = OUR_DEMO.with_name("legacy-ffa.pcap.gz")
_CLIENT_PACKET = bytes(40)
_RECORD_HEADER = struct.Struct("<ii")  # sequence and length
_REPEATS = (10, 100)  # of our demo, for the longer files
_LENGTH_RUNS = 3


def demos_at_hand(folder: Path) -> list[Path]:
    """Return our short demo, and copies in a folder of those that come with the game, if it is installed."""
    demos = [OUR_DEMO]
    with suppress(GameDataError):
        data = GameData.find()
        for name in data.names("demos/", OUR_DEMO.suffix):
            demos.append(folder / Path(name).name)
            demos[-1].write_bytes(data.read(name))
    return demos


def _records(demo: Path) -> list[DemoRecord]:
    with demo.open("rb") as file:
        return list(read_records(file))


def _as_demo(records: Sequence[DemoRecord]) -> bytes:
    return b"".join(build_record(sequence, payload) for _, sequence, payload in records) + END_MARKER


def _decode_one_by_one(records: Sequence[DemoRecord]) -> None:
    decode = ServerStream().format.decode
    for _, sequence, payload in records:
        decode(payload, sequence)


def _decode_in_bulk(data: bytes) -> None:
    stream = ServerStream()
    scanner = EventScanner(-1, 0, range(-1, 0))  # which looks for no event and no configstring
    at = 0
    while True:
        at, _ = scanner.scan(stream, data, at)
        sequence, length = _RECORD_HEADER.unpack_from(data, at)
        if length < 0:
            return
        at += _RECORD_HEADER.size
        stream.feed(data[at : at + length], sequence)
        at += length


def _decode_with_q3net(records: Sequence[DemoRecord]) -> None:
    from q3net.packets import parser_server_frame
    from q3net.utils import reader

    parser = parser_server_frame()
    for _, sequence, payload in records:
        bits = reader(payload)
        bits.compression(True)
        bits.read_uint()
        try:  # noqa: SIM105 - a context manager would add to its time
            parser.parse(sequence, bits)
        except Exception:  # it refuses a few sound messages
            pass


def decoding(arguments: argparse.Namespace) -> None:
    def row(demo: Path) -> list[object]:
        records = _records(demo)
        data = _as_demo(records)
        theirs, *ours = in_turns(
            partial(_decode_with_q3net, records), partial(_decode_one_by_one, records), partial(_decode_in_bulk, data)
        )
        each_us = (f"{statistics.median(costs) * 1e6 / len(records):.1f}" for costs in (theirs, *ours))
        speed_ups = (spread(ratios(theirs, costs), digits=0) for costs in ours)
        return [demo.name, len(data) // len(records), *each_us, *speed_ups]

    columns = ("Demo", "Bytes", "q3net", "One by one", "In bulk", "Times faster, one by one", "In bulk")
    print_table("Microseconds to decode a message", columns, map(row, arguments.demos))


def _repeated(demo: Path, times: int, folder: str) -> Path:
    """Return a demo that plays another several times. Uber Demo Tools refuses names that end in 70 and 71."""
    suffix = demo.suffix if demo.suffix < ".dm_70" else ".dm_68"
    path = Path(folder, f"{times}{suffix}")
    records = _records(demo) * times if times else _records(demo)[:1]  # an empty one still needs its gamestate
    path.write_bytes(_as_demo(records))
    return path


def kills(arguments: argparse.Namespace) -> None:
    def peer(demo: Path) -> bytes:
        return subprocess.run([arguments.udt, "-c", "-a=d", demo], check=True, capture_output=True).stdout

    def row(demo: Path) -> list[object]:
        with tempfile.TemporaryDirectory() as folder:
            whole, empty = _repeated(demo, 1, folder), _repeated(demo, 0, folder)
            peers = (partial(peer, whole), partial(peer, empty)) if arguments.udt else ()
            ours, *theirs = in_turns(lambda: Recording(whole).summary(), *peers)
            cells = [demo.name, f"{whole.stat().st_size / 1e6:.1f}", len(Recording(whole).summary().kills)]
        if not theirs:
            return [*cells, spread(ours, 1000), "give --udt", ""]
        on_whole, on_empty = theirs
        net = [cost - statistics.median(on_empty) for cost in on_whole]
        return [*cells, spread(ours, 1000), spread(net, 1000), spread(ratios(ours, net), digits=2)]

    columns = ("Demo", "MB", "Kills", "botclient", "Uber Demo Tools", "Ratio")
    print_table("Milliseconds to get a demo's kills, start-up aside", columns, map(row, arguments.demos))


def _replay(short: Path, demo: Path) -> tuple[float, float]:
    def read(path: Path) -> None:
        for _ in Recording(path).steps(use_map=False):
            pass

    read(short)
    return cpu_seconds(partial(read, demo)), memory_mb()


def length(arguments: argparse.Namespace) -> None:
    def rows() -> Iterator[list[object]]:
        with tempfile.TemporaryDirectory() as folder:
            once = _repeated(OUR_DEMO, 1, folder)
            longer = [_repeated(OUR_DEMO, times, folder) for times in _REPEATS]
            runs = [[apart(partial(_replay, once, demo)) for demo in longer] for _ in range(_LENGTH_RUNS)]
            for demo, own in zip(longer, zip(*runs, strict=True), strict=True):
                seconds, megabytes = zip(*own, strict=True)
                yield [f"{demo.stat().st_size / 1e6:.1f}", spread(seconds, digits=2), spread(megabytes, digits=0)]

    print_table("Replaying into the world model", ("File, MB", "CPU seconds", "Peak memory, MB"), rows())


def _record(path: Path, messages: list[Received]) -> None:
    recorder = make_recorder(path, append=False)
    recorder.use_socket(("127.0.0.1", 1), ("127.0.0.1", 2))
    recorder.accepted()
    for message in messages:
        recorder.received(message.payload, message)
        recorder.sent(_CLIENT_PACKET)
    recorder.close()


def replay(arguments: argparse.Namespace) -> None:
    stream, messages = ServerStream(), []
    for _, sequence, payload in _records(OUR_DEMO):
        message = stream.format.decode(payload, sequence)
        messages.append(Received(payload, message, stream.apply(message)))

    def column(path: Path, copy: Path) -> list[str]:
        *reading, writing = in_turns(
            lambda: Recording(path).summary(),
            lambda: deque(Recording(path).steps(use_map=False), 0),
            lambda: deque(Recording(path).play(make_brain("adaptive", "human"), use_map=False), 0),
            partial(_record, copy, messages),
        )
        snapshots = Recording(path).summary().snapshots
        return [*(spread(costs, 1e6 / snapshots) for costs in reading), spread(writing, 1e6 / len(messages))]

    with tempfile.TemporaryDirectory() as folder:
        columns = column(OUR_DEMO, Path(folder, "a.dm_71")), column(OUR_CAPTURE, Path(folder, "a.pcap"))
    works = ("Summary", "Steps", "Steps with `adaptive` and its body", "Recording")
    print_table("Microseconds a snapshot, without the map", ("", "Demo", "Capture"), zip(works, *columns, strict=True))
