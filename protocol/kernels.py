"""The one way in which hot loops are compiled."""

import contextlib
import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from protocol.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# numba does not key its cache on this switch, so checked runs must neither read nor write it.
_BOUNDS_CHECKED = os.environ.get("NUMBA_BOUNDSCHECK", "0") != "0"

# An index of this type needs no test for being negative, which lets loops be vectorised.
unsigned = cast(Callable[[int], int], np.uint64)


def kernel(function: Function, *, inline: bool = False) -> Function:
    """Compile with numba, releasing the GIL, and cached on disk where a cache folder is writable.

    Indexes are unchecked and a float division by zero does not raise: a kernel checks its own limits. It cannot
    allocate arrays, since numba's counting of references to them is off: that cost more than the work itself.
    The cache notices edits to the kernel's own file only; `make clean` drops it.
    """
    compiled = numba.njit(nogil=True, error_model="numpy", _nrt=False, forceinline=inline)(function)
    if not _BOUNDS_CHECKED:
        with contextlib.suppress(RuntimeError):  # a read-only install with no home folder
            compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def inlined_kernel(function: Function) -> Function:
    """Compile a kernel into each that calls it, for those so short that a call costs as much as their work."""
    return kernel(function, inline=True)


def entry(function: Function, *examples: object) -> Function:
    """Return a kernel compiled for the types of these arguments. The first call blocks.

    Calling it skips numba's search for a signature, which takes longer than most kernels do, and an int in place of a
    float cannot set off a compilation in the middle of a game. It does not check the types of arrays.
    """
    return cast(Function, cast(Any, function).compile(tuple(map(numba.typeof, examples))))
