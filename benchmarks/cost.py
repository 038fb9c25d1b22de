"""What the client costs in time and memory, beside its peers. It reads /proc, so it runs on Linux."""

import argparse
import asyncio
import contextlib
import json
import multiprocessing
import resource
import select
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

from benchmarks.duels import print_table
from botclient import STEP_MS, Bot, Intent, JoinOptions, LocalServer, Recording, ServerOptions, World
from botclient.bot.registry import make_brain
from botclient.games.address import Address
from botclient.memory.sqlite_memory import SqliteMemory
from protocol.quake3.demo import END_MARKER, DemoRecord, build_record, read_records
from protocol.quake3.skimming import Skimmer
from protocol.quake3.stream import ServerStream

Result = TypeVar("Result")

OUR_DEMO = Path(__file__).parents[1] / "tests" / "recordings" / "oa_dm4.dm_71"
RUNS = 9
CROWDS = ((1, 1), (8, 1), (32, 1), (128, 4))  # bots, and servers
_BOTS_PER_ADDRESS = 8  # the server takes about ten challenges at once from one address
_WARM_UP_S = 15
_COMMAND = (sys.executable, "-m", "botclient")


def _cpu_seconds(work: Callable[[], object]) -> float:
    """Return the CPU time of some work, and of the programs that it runs."""

    def spent() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    before = spent()
    work()
    return spent() - before


def _in_turns(*works: Callable[[], object]) -> list[list[float]]:
    """Return the CPU seconds of each in each run. They take turns, so that a busy machine slows all alike."""
    runs = [[_cpu_seconds(work) for work in works] for _ in range(RUNS + 1)]
    return [list(costs) for costs in zip(*runs[1:], strict=True)]


def _spread(values: Sequence[float], scale: float = 1, digits: int = 1) -> str:
    low, middle, high = (scale * each for each in (min(values), statistics.median(values), max(values)))
    return f"{middle:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def _ratios(first: Sequence[float], second: Sequence[float]) -> list[float]:
    return [one / other for one, other in zip(first, second, strict=True)]


def _records(demo: Path) -> list[DemoRecord]:
    with demo.open("rb") as file:
        return list(read_records(file))


def _decode_one_by_one(records: Sequence[DemoRecord]) -> None:
    decode = ServerStream().format.decode
    for _, sequence, payload in records:
        decode(payload, sequence)


def _decode_in_bulk(data: bytes) -> None:
    stream, skimmer, at = ServerStream(), Skimmer(-1, 0, range(-1, 0)), 0
    while True:
        at, _ = skimmer.skim(stream, data, at)
        sequence, length = (int.from_bytes(data[start : start + 4], "little", signed=True) for start in (at, at + 4))
        if length < 0:
            return
        stream.feed(data[at + 8 : at + 8 + length], sequence)
        at += 8 + length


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
        data = b"".join(build_record(sequence, payload) for _, sequence, payload in records) + END_MARKER
        theirs, *ours = _in_turns(
            partial(_decode_with_q3net, records), partial(_decode_one_by_one, records), partial(_decode_in_bulk, data)
        )
        each_us = (f"{statistics.median(costs) * 1e6 / len(records):.1f}" for costs in (theirs, *ours))
        speed_ups = (_spread(_ratios(theirs, costs), digits=0) for costs in ours)
        return [demo.name, len(data) // len(records), *each_us, *speed_ups]

    columns = ("Demo", "Bytes", "q3net", "One by one", "In bulk", "Times faster, one by one", "In bulk")
    print_table("Microseconds to decode a message", columns, map(row, arguments.demos))


def _repeated(demo: Path, times: int, folder: str) -> Path:
    """Return a demo that plays another several times. Uber Demo Tools refuses names that end in 70 and 71."""
    path = Path(folder, f"{times}{demo.suffix if demo.suffix < '.dm_70' else '.dm_68'}")
    records = _records(demo) if times else _records(demo)[:1]
    body = b"".join(build_record(sequence, payload) for _, sequence, payload in records)
    path.write_bytes(body * max(1, times) + END_MARKER)
    return path


def kills(arguments: argparse.Namespace) -> None:
    def peer(demo: Path) -> bytes:
        return subprocess.run([arguments.udt, "-c", "-a=d", demo], check=True, capture_output=True).stdout

    def row(demo: Path) -> list[object]:
        with tempfile.TemporaryDirectory() as folder:
            whole, empty = _repeated(demo, 1, folder), _repeated(demo, 0, folder)
            peers = (partial(peer, whole), partial(peer, empty)) if arguments.udt else ()
            ours, *theirs = _in_turns(lambda: Recording(whole).summary(), *peers)
            cells = [demo.name, f"{whole.stat().st_size / 1e6:.1f}", len(Recording(whole).summary().kills)]
        if not theirs:
            return [*cells, _spread(ours, 1000), "give --udt", ""]
        net = [cost - statistics.median(theirs[1]) for cost in theirs[0]]
        return [*cells, _spread(ours, 1000), _spread(net, 1000), _spread(_ratios(ours, net), digits=2)]

    columns = ("Demo", "MB", "Kills", "botclient", "Uber Demo Tools", "Ratio")
    print_table("Milliseconds to get a demo's kills, start-up aside", columns, map(row, arguments.demos))


def memory_mb(field: str = "VmHWM") -> float:
    """Return this process's resident memory: its peak, or with "VmRSS" what it is now."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 / 1e6 for line in lines if line.startswith(field))


def _apart(work: Callable[[], Result]) -> Result:
    """Run in a new process, whose time and memory are then the work's own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work).result()


def _replay(short: Path, demo: Path) -> tuple[float, float]:
    def read(path: Path) -> None:
        for _ in Recording(path).steps(use_map=False):
            pass

    read(short)
    return _cpu_seconds(partial(read, demo)), memory_mb()


def length(arguments: argparse.Namespace) -> None:
    def rows() -> Iterator[list[object]]:
        with tempfile.TemporaryDirectory() as folder:
            once, *longer = (_repeated(OUR_DEMO, times, folder) for times in (1, 10, 100))
            runs = [[_apart(partial(_replay, once, demo)) for demo in longer] for _ in range(3)]
            for demo, own in zip(longer, zip(*runs, strict=True), strict=True):
                seconds, megabytes = zip(*own, strict=True)
                yield [f"{demo.stat().st_size / 1e6:.1f}", _spread(seconds, digits=2), _spread(megabytes, digits=0)]

    print_table("Replaying into the world model", ("File, MB", "CPU seconds", "Peak memory, MB"), rows())


class _Punctuality:
    """Counts the snapshots that a bot answered before the next one reached its socket."""

    def __init__(self, bot: Bot) -> None:
        self.frames = self.answered = 0
        self._bot, self._latest_ms = bot, 0
        bot.listeners.append(self._note)

    def _note(self, world: World, intent: Intent) -> None:
        connection = self._bot.link._connection
        is_late = connection.backlog or select.select([connection._udp._udp], [], [], 0)[0]
        frames, self._latest_ms = (world.time_ms - self._latest_ms) // STEP_MS, world.time_ms
        self.frames += frames
        self.answered += not is_late


async def _play(addresses: Sequence[Address], count: int, seconds: float, memory: SqliteMemory) -> list[object]:
    bots, tasks = [], []
    for number in range(count):
        place, server = divmod(number, len(addresses))
        options = JoinOptions(f"bot-{number}", source_host=f"127.0.0.{1 + place // _BOTS_PER_ADDRESS}")
        bots.append(Bot(make_brain("adaptive", "human", number, memory=memory), options, seed=number))
        tasks.append(asyncio.create_task(bots[-1].play(addresses[server], rejoin=False)))
    counters = [_Punctuality(bot) for bot in bots]

    async def tally_after(wait_s: float) -> list[float]:
        for ended in (await asyncio.wait(tasks, timeout=wait_s, return_when=asyncio.FIRST_COMPLETED))[0]:
            ended.result()
        counts = (sum(getattr(each, name) for each in counters) for name in ("frames", "answered"))
        return [time.monotonic(), time.process_time(), sum(bot.kills for bot in bots), *counts]

    while not all(bot.steps for bot in bots):
        await tally_after(0.1)
    first, last = await tally_after(_WARM_UP_S), await tally_after(seconds)
    wall_s, cpu_s, kill_count, frames, answered = (b - a for a, b in zip(first, last, strict=True))
    cells = [f"{cpu_s / wall_s:.3f}", f"{cpu_s / frames * 1e6:.0f}", f"{memory_mb():.0f}"]
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    return [*cells, f"{answered / frames:.2%} of {frames:,}", f"{kill_count / wall_s * 60:.0f}"]


def _play_apart(addresses: Sequence[Address], count: int, seconds: float) -> list[object]:
    with tempfile.TemporaryDirectory() as folder, SqliteMemory(Path(folder, "memory.sqlite")) as memory:
        return asyncio.run(_play(addresses, count, seconds, memory))


def bots(arguments: argparse.Namespace) -> None:
    def row(count: int, server_count: int) -> list[object]:
        with contextlib.ExitStack() as stack:
            servers = [stack.enter_context(LocalServer(ServerOptions(arguments.map))) for _ in range(server_count)]
            if count == 1:
                servers[0].command("addbot Sarge 5")
            addresses = [server.address for server in servers]
            return [count, server_count, *_apart(partial(_play_apart, addresses, count, arguments.seconds))]

    columns = ("Bots", "Servers", "Cores", "us a snapshot", "Peak MB", "Answered before the next", "Kills a minute")
    crowds = (crowd for crowd in CROWDS if crowd[0] in arguments.bots)
    title = f"`adaptive` bots in one process, in real time, on {arguments.map}"
    print_table(title, columns, (row(*crowd) for crowd in crowds))


def start(arguments: argparse.Namespace) -> None:
    def help_s() -> float:
        started = time.monotonic()
        subprocess.run([*_COMMAND, "--help"], check=True, capture_output=True)
        return time.monotonic() - started

    def connect_s(server: LocalServer, memory: Path) -> float:
        started = time.monotonic()
        command = [*_COMMAND, "--log-json", "connect", str(server.address), "--minutes", "0", "--memory", memory]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
            events = (json.loads(line)["event"] for line in process.stderr if line.startswith("{"))
            if "in the game" not in events:
                raise RuntimeError("the bot did not join")
            seconds = time.monotonic() - started
            process.communicate()
        return seconds

    with tempfile.TemporaryDirectory() as folder, LocalServer(ServerOptions(arguments.map)) as server:
        works = {"`--help`": help_s, "`connect`, until in the game": partial(connect_s, server, Path(folder, "memory"))}
        rows = ([name, _spread([work() for _ in range(RUNS + 1)][1:], digits=2)] for name, work in works.items())
        print_table("With warm caches", ("Command", "Seconds"), rows)


PARTS = {part.__name__: part for part in (decoding, kills, length, bots, start)}

if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("parts", nargs="*", default=list(PARTS), help="default: %(default)s")
    options.add_argument("--demos", nargs="+", type=Path, default=[OUR_DEMO], help="for decoding and kills")
    options.add_argument("--udt", default=shutil.which("UDT_json"), help="the path of Uber Demo Tools' UDT_json")
    options.add_argument("--map", default="oa_dm4")
    options.add_argument("--bots", nargs="+", type=int, default=[count for count, _ in CROWDS])
    options.add_argument("--seconds", type=float, default=60, help="that each crowd of bots is measured")
    given = options.parse_args()
    for part in given.parts:
        PARTS[part](given)
