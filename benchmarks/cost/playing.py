"""Starting up, crowds of bots in real time, and this tree in turns with a release."""

import argparse
import contextlib
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks.cost.measuring import RUNS, ratios, spread
from benchmarks.cost.workloads import Figures
from benchmarks.duels import HELD_OUT_MAPS, print_table
from botclient import LocalServer, ServerOptions

_BOTS_FOR_A_SERVER = 32
_CORES = sorted(os.sched_getaffinity(0))
_COMMAND = (sys.executable, "-m", "botclient")
_TREE = Path(__file__).parents[2]


def _run(tree: Path, *commands: Sequence[object], cores: Sequence[int] = ()) -> list[Figures]:
    """Run workloads side by side on a tree's botclient, each on its core if there are any."""
    script, environment = Path(__file__).with_name("workloads.py"), os.environ | {"PYTHONPATH": str(tree)}
    processes = [
        subprocess.Popen([sys.executable, "-P", script, *map(str, command)], env=environment, stdout=subprocess.PIPE)
        for command in commands
    ]
    for process, core in zip(processes, cores, strict=False):
        os.sched_setaffinity(process.pid, [core])
    return [json.loads(process.communicate()[0]) for process in processes]


def _crowd(tree: Path, count: int, jobs: int, arguments: argparse.Namespace) -> Figures:
    """Return the sums over the processes, and the servers' share of a core."""
    with contextlib.ExitStack() as stack:
        options = ServerOptions(arguments.map)
        servers = [stack.enter_context(LocalServer(options)) for _ in range(math.ceil(count / _BOTS_FOR_A_SERVER))]
        if jobs < len(_CORES):  # or Linux would put a server on the core that wakes it, which is ours
            for server in servers:
                os.sched_setaffinity(server.pid, _CORES[-1:])
        if count == 1:
            servers[0].command("addbot Sarge 5")
        shares = [range(count * job // jobs, count * (job + 1) // jobs) for job in range(jobs)]
        commands = [
            ["crowd", arguments.seconds, share[0], *(servers[number % len(servers)].address for number in share)]
            for share in shares
        ]
        started_s = time.monotonic()
        parts = _run(tree, *commands, cores=_CORES)
        servers_s = sum(int(Path(f"/proc/{each.pid}/schedstat").read_text().split()[0]) / 1e9 for each in servers)
        servers_cores = servers_s / (time.monotonic() - started_s)
    sums = {name: sum(part[name] for part in parts) for name in parts[0]}
    return sums | {"cores": sums["cpu_s"] / arguments.seconds, "servers_cores": servers_cores}


def bots(arguments: argparse.Namespace) -> None:
    def row(count: int) -> list[object]:
        jobs = min(arguments.jobs, count)
        crowd = _crowd(_TREE, count, jobs, arguments)
        cores = (f"{crowd[name]:.2f}" for name in ("cores", "servers_cores"))
        answered = f"{crowd['answered'] / crowd['steps']:.2%} of {crowd['steps']:,}"
        return [
            count,
            jobs,
            *cores,
            f"{crowd['peak_mb']:.0f}",
            answered,
            round(crowd["kills"] / arguments.seconds * 60),
        ]

    columns = ("Bots", "Processes", "Cores", "The servers'", "Peak MB", "Answered before the next", "Kills a minute")
    print_table(f"`adaptive` bots in real time, on {arguments.map}", columns, map(row, arguments.bots))


def versus(arguments: argparse.Namespace) -> None:
    """Each pair of runs has a map and a seed of its own."""
    if not arguments.release:
        sys.exit("versus needs --release")
    trees = arguments.release, _TREE

    def in_lockstep(workload: str) -> list[object]:
        places = [(HELD_OUT_MAPS[seed % len(HELD_OUT_MAPS)], seed) for seed in range(arguments.pairs)]
        pairs = [[_run(tree, [workload, *place])[0] for tree in trees] for place in places]
        theirs, ours = ([run["steps"] / run["wall_s"] for run in runs] for runs in zip(*pairs, strict=True))
        servers = [run["server_cpu_s"] / run["wall_s"] for _, run in pairs]
        return [
            workload,
            spread(theirs, 1, 0),
            spread(ours, 1, 0),
            spread(ratios(ours, theirs), 1, 2),
            spread(servers, 100, 0),
        ]

    columns = ("Work", "The release", "This tree", "Times as fast", "The server's % of our time")
    print_table("Steps a second, in lockstep", columns, map(in_lockstep, ("duel", "env")))
    for count in arguments.bots:
        pairs = [[_crowd(tree, count, 1, arguments) for tree in trees] for _ in range(math.ceil(arguments.pairs / 3))]
        rows = []
        for name, runs in zip(("The release", "This tree"), zip(*pairs, strict=True), strict=True):
            cores, servers = (spread([run[field] for run in runs], 1, 2) for field in ("cores", "servers_cores"))
            rows.append([name, cores, servers, spread([run["answered"] / run["steps"] for run in runs], 100, 2)])
        print_table(f"{count} bots in one process", ("Tree", "Cores", "The server's", "% answered"), rows)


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

    def warm_seconds(work: Callable[[], float]) -> str:
        work()
        return spread([work() for _ in range(RUNS)], digits=2)

    with tempfile.TemporaryDirectory() as folder, LocalServer(ServerOptions(arguments.map)) as server:
        works = {"`--help`": help_s, "`connect`, until in the game": partial(connect_s, server, Path(folder, "memory"))}
        rows = ([name, warm_seconds(work)] for name, work in works.items())
        print_table("With warm caches", ("Command", "Seconds"), rows)
