"""What recording costs and how fast replay runs, in CPU time: python -m benchmarks.replay [RECORDING...]"""

import argparse
import tempfile
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

from botclient import Recording
from botclient.bot.registry import DEFAULT_BRAIN, make_brain
from botclient.games.quake3.recorder import make_recorder
from protocol.quake3.demo import read_records
from protocol.quake3.session import Received
from protocol.quake3.stream import ServerStream

RECORDINGS = Path(__file__).parents[1] / "tests" / "recordings"
RUNS = 5
_CLIENT_PACKET = bytes(40)


def spread(work: Callable[[], object], count: int) -> str:
    """Return the median and the range of microseconds for each of `count` things, after a run that warms up."""
    costs = []
    for _ in range(RUNS + 1):
        started = time.process_time()
        work()
        costs.append((time.process_time() - started) * 1e6 / count)
    costs = sorted(costs[1:])
    return f"{costs[RUNS // 2]:.0f} us ({costs[0]:.0f} to {costs[-1]:.0f})"


def record(path: Path, messages: list[Received]) -> None:
    recorder = make_recorder(path, append=False)
    recorder.use_socket(("127.0.0.1", 1), ("127.0.0.1", 2))
    recorder.accepted()
    for message in messages:
        recorder.received(message.payload, message)
        recorder.sent(_CLIENT_PACKET)
    recorder.close()


def measure_recording() -> None:
    stream, messages = ServerStream(), []
    with (RECORDINGS / "oa_dm4.dm_71").open("rb") as file:
        for _, sequence, payload in read_records(file):
            message = stream.format.decode(payload, sequence)
            messages.append(Received(payload, message, stream.apply(message)))
    with tempfile.TemporaryDirectory() as folder:
        for name in ("a.dm_71", "a.pcap"):
            cost = spread(partial(record, Path(folder, name), messages * 10), 10 * len(messages))
            print(f"recording one frame as {Path(name).suffix}: {cost}")


def measure_replay(path: Path) -> None:
    snapshots = Recording(path).summary().snapshots
    print(f"{path.name}, for each of {snapshots} snapshots, without the map:")
    jobs: dict[str, Callable[[], object]] = {
        "summary": lambda: Recording(path).summary(),
        "steps": lambda: deque(Recording(path).steps(use_map=False), 0),
        DEFAULT_BRAIN: lambda: deque(Recording(path).play(make_brain(DEFAULT_BRAIN, "human"), use_map=False), 0),
    }
    for name, job in jobs.items():
        print(f"  {name}: {spread(job, snapshots)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    defaults = [RECORDINGS / "oa_dm4.dm_71", RECORDINGS / "legacy-ffa.pcap.gz"]
    parser.add_argument("recordings", nargs="*", type=Path, default=defaults)
    paths = parser.parse_args().recordings
    measure_recording()
    for path in paths:
        measure_replay(path)


if __name__ == "__main__":
    main()
