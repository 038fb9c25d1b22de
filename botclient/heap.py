"""Arrays that live off the heap."""

import mmap
from typing import Any

import numpy as np
from numpy.typing import NDArray


def copy_apart(row: NDArray[Any]) -> NDArray[Any]:
    """Copy an array to pages of its own, which go back to the system with it.

    On the heap, what a bot learns would settle among the arrays cached for a map, and pin the gaps that they leave.
    """
    copy = np.frombuffer(mmap.mmap(-1, row.nbytes, access=mmap.ACCESS_COPY), row.dtype)
    copy[:] = row
    return copy
