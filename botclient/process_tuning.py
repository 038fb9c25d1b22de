"""Keeping Python's heap from stalling a game and from growing with each map, in a process that has asked for that."""

import ctypes
import gc
import os
from contextlib import suppress

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # glibc's numbers for these settings
_MMAP_THRESHOLD_BYTES = 1 << 20
_TRIM_THRESHOLD_BYTES = 2 << 20

_is_tuned = False


def tune_process() -> None:
    """Let botclient change the cycle collector's and malloc's settings for the whole process, as its commands do.

    Call it once, early, in a program that plays in real time or for many maps. Each map that is loaded then calls
    `gc.freeze()`, as a full collection over numba's objects would stall every bot for several frames. With glibc, all
    threads share one heap, and malloc's thresholds are fixed at the first change of map, or each thread that has
    loaded one would keep tens of megabytes.
    """
    global _is_tuned
    _is_tuned = True
    _call_glibc("mallopt", _M_ARENA_MAX, 1)


def usable_cores() -> int:
    """Return how many cores this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def after_loading_map() -> None:
    if _is_tuned:
        gc.freeze()


def after_leaving_map() -> None:
    """Collect what has been let go of. A graph and its caches refer to each other, and would linger for hours."""
    if not _is_tuned:
        gc.collect()
        return
    gc.unfreeze()
    gc.collect()
    _call_glibc("mallopt", _M_MMAP_THRESHOLD, _MMAP_THRESHOLD_BYTES)
    _call_glibc("mallopt", _M_TRIM_THRESHOLD, _TRIM_THRESHOLD_BYTES)
    _call_glibc("malloc_trim", 0)


def _call_glibc(function: str, *arguments: int) -> None:
    with suppress(AttributeError, OSError, TypeError):  # other C libraries lack these, and do not need them
        getattr(ctypes.CDLL(None), function)(*arguments)
