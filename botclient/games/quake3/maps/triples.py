"""Vectors inside kernels: plain tuples, which numba keeps in registers."""

import math

from protocol.kernels import kernel

Triple = tuple[float, float, float]

NOTHING = (0.0, 0.0, 0.0)
UP = (0.0, 0.0, 1.0)


@kernel
def dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def along(start: Triple, direction: Triple, amount: float) -> Triple:
    return start[0] + direction[0] * amount, start[1] + direction[1] * amount, start[2] + direction[2] * amount


@kernel
def norm(a: Triple) -> float:
    return math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2])


@kernel
def resized(a: Triple, length: float) -> Triple:
    """Return `a` with this length. The zero vector stays zero."""
    factor = length / max(math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]), 1e-12)
    return a[0] * factor, a[1] * factor, a[2] * factor
