"""Vectors inside kernels: plain tuples, which numba keeps in registers."""

import math

from protocol.kernels import kernel

Triple = tuple[float, float, float]

NOTHING = (0.0, 0.0, 0.0)
UP = (0.0, 0.0, 1.0)
_SHORTEST = 1e-12  # spares the zero vector a division by zero


@kernel
def dot(a: Triple, b: Triple) -> float:
    """Return the dot product."""
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def cross(a: Triple, b: Triple) -> Triple:
    """Return the cross product."""
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def along(start: Triple, direction: Triple, amount: float) -> Triple:
    """Return `start` plus `amount` times `direction`."""
    return start[0] + direction[0] * amount, start[1] + direction[1] * amount, start[2] + direction[2] * amount


@kernel
def minus(a: Triple, b: Triple) -> Triple:
    """Return `a` less `b`."""
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@kernel
def scaled(a: Triple, factor: float) -> Triple:
    """Return `a` times a number."""
    return a[0] * factor, a[1] * factor, a[2] * factor


@kernel
def raised(a: Triple, height: float) -> Triple:
    """Return `a` with this much added to its z."""
    return a[0], a[1], a[2] + height


@kernel
def flat(a: Triple) -> Triple:
    """Return the level part of `a`."""
    return a[0], a[1], 0.0


@kernel
def norm(a: Triple) -> float:
    """Return the length."""
    return math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2])


@kernel
def resized(a: Triple, length: float) -> Triple:
    """Return `a` with this length. The zero vector stays zero."""
    return scaled(a, length / max(norm(a), _SHORTEST))


@kernel
def unit(a: Triple) -> Triple:
    """Return `a` with length 1. The zero vector stays zero."""
    return resized(a, 1.0)


@kernel
def turned(a: Triple, angle_rad: float) -> Triple:
    """Return `a` turned anticlockwise about the vertical."""
    cosine, sine = math.cos(angle_rad), math.sin(angle_rad)
    return a[0] * cosine - a[1] * sine, a[0] * sine + a[1] * cosine, a[2]
