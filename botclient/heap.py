"""Keeping Python's heap from stalling a game, and from growing with each map."""

import ctypes
import gc
from contextlib import suppress


def settle() -> None:
    """Hide all that exists from the cycle collector, which would take several frames to go through numba and a map."""
    gc.freeze()


def release() -> None:
    """Collect what has been let go of, settled or not, and give its memory back to the system."""
    gc.unfreeze()
    gc.collect()  # a graph and its caches refer to each other, and Python would take hours to notice
    with suppress(AttributeError, OSError, TypeError):  # only glibc has it, and needs it
        ctypes.CDLL(None).malloc_trim(0)
