"""Taking times and sizes on a machine that has other work."""

import multiprocessing
import resource
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")

RUNS = 9


def cpu_seconds(work: Callable[[], object]) -> float:
    """Return the CPU time of some work, and of the programs that it runs."""

    def spent() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    before = spent()
    work()
    return spent() - before


def in_turns(*works: Callable[[], object]) -> list[list[float]]:
    """Return the CPU seconds of each in each run. They take turns, so that a busy machine slows all alike."""
    for work in works:  # to warm up
        work()
    runs = [[cpu_seconds(work) for work in works] for _ in range(RUNS)]
    return [list(costs) for costs in zip(*runs, strict=True)]


def spread(values: Sequence[float], scale: float = 1, digits: int = 1) -> str:
    low, middle, high = (scale * each for each in (min(values), statistics.median(values), max(values)))
    return f"{middle:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def ratios(first: Sequence[float], second: Sequence[float]) -> list[float]:
    return [one / other for one, other in zip(first, second, strict=True)]


def memory_mb(field: str = "VmHWM") -> float:
    """Return this process's resident memory: its peak, or with "VmRSS" what it is now."""
    lines = Path("/proc/self/status").read_text().splitlines()
    _, kibibytes, _ = next(line.split() for line in lines if line.startswith(field))
    return int(kibibytes) * 1024 / 1e6


def apart(work: Callable[[], Result]) -> Result:
    """Run in a new process, whose time and memory are then the work's own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work).result()
