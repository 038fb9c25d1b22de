"""Places, angles and modes as the pages take them. A damaged recording can hold NaN, which JSON cannot."""

import math
from typing import Any

from botclient.world.mode import Mode
from botclient.world.vector import Vec3

_FURTHEST_COORDINATE = 1e7


def rounded(position: Vec3) -> list[int]:
    return [round(part) if abs(part) < _FURTHEST_COORDINATE else 0 for part in position]


def rounded_deg(degrees: float) -> int:
    return round(degrees) if math.isfinite(degrees) else 0


def mode_name(mode: str) -> str:
    """Return what a heading calls a mode. One that we do not know goes by its own name."""
    return Mode(mode).full_name if mode in list(Mode) else mode


def mode_facts(mode: Mode) -> dict[str, Any]:
    """Return all that a page must know of a mode, so that no script has a list of them."""
    return {
        "mode": mode,
        "mode_name": mode_name(mode),
        "has_teams": mode.has_teams,
        "scores_captures": mode.scores_captures,
    }
