"""Keeping Python's heap from stalling a game, and from growing with each map."""

import ctypes
import gc
import mmap
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # glibc's numbers for these settings


def settle() -> None:
    """Hide all that exists from the cycle collector, which would take several frames to go through numba and a map."""
    gc.freeze()


def release() -> None:
    """Collect what has been let go of, settled or not, and give its memory back to the system."""
    gc.unfreeze()
    gc.collect()  # a graph and its caches refer to each other, and Python would take hours to notice
    with suppress(AttributeError, OSError, TypeError):  # only glibc has these, and needs them
        libc = ctypes.CDLL(None)
        # Left to itself it raises both limits, and then each thread that has loaded a map keeps tens of megabytes.
        libc.mallopt(_MMAP_THRESHOLD, 1 << 20)
        libc.mallopt(_TRIM_THRESHOLD, 2 << 20)
        libc.malloc_trim(0)


def copy_apart(row: NDArray[Any]) -> NDArray[Any]:
    """Copy an array to pages of its own, which go back to the system with it.

    On the heap, what a bot learns would settle among the arrays cached for a map, and pin the gaps that they leave.
    """
    copy = np.frombuffer(mmap.mmap(-1, row.nbytes, access=mmap.ACCESS_COPY), row.dtype)
    copy[:] = row
    return copy
