"""A ladder of characters, from a bot that a first-time player beats to the champion.

docs/results/fill.md has the measured strength of each level.
"""

import math
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from characteristics.character import Character, WeaponTraits
from characteristics.loader import load_character

LOWEST_LEVEL, HIGHEST_LEVEL = 1, 10
FLOOR_LEVEL = 0
"""Below the ladder, for a player who loses even to its lowest level."""


class _Rung(NamedTuple):
    level: float
    reaction_ms: float
    turn_rate_deg_s: float
    flick_ms: float
    accuracy: float
    moving_error: float
    strafing: float
    judgement: float


# Levels between two rungs are blends. The rung at 7 is `human`, and the last is `champion`.
_RUNGS = (
    _Rung(0, 1000, 120, 650, 0.025, 1.0, 0.0, 0.0),
    _Rung(1, 620, 200, 500, 0.14, 0.85, 0.0, 0.15),
    _Rung(4, 360, 520, 380, 0.42, 0.6, 0.3, 0.62),
    _Rung(7, 200, 1200, 290, 0.7, 0.4, 0.93, 1.0),
    _Rung(9, 100, 2200, 130, 0.93, 0.15, 1.0, 1.0),
    _Rung(10, 0, 3600, 0, 1.0, 0.0, 1.0, 1.0),
)


def level_character(level: float, tastes: Character | None = None) -> Character:
    """Return the character of a level from 0 to 10. With `tastes`, it likes what that one likes, and has its name."""
    below, above = next((a, b) for a, b in pairwise(_RUNGS) if level <= b.level)
    share = (level - below.level) / (above.level - below.level)
    rung = _Rung(*(low + share * (high - low) for low, high in zip(below, above, strict=True)))
    limits = {
        "reaction_ms": round(rung.reaction_ms),
        "turn_rate_deg_s": rung.turn_rate_deg_s,
        "flick_ms": round(rung.flick_ms),
        # A chance of hitting matters by its ratio to the opponent's, so the blend is geometric.
        "accuracy": min(1.0, math.exp(math.log(below.accuracy) + share * math.log(above.accuracy / below.accuracy))),
        "moving_error": rung.moving_error,
        "strafing": rung.strafing,
        "judgement": rung.judgement,
    }
    if tastes is None:
        naming = {"name": f"level {level:g}", "description": f"Level {level:g} of {HIGHEST_LEVEL}."}
        tastes = _usual_tastes(level >= HIGHEST_LEVEL).model_copy(update=naming)
    weapons = {role: WeaponTraits(preference=traits.preference) for role, traits in tastes.weapons.items()}
    return tastes.model_copy(update={**limits, "weapons": weapons})


@cache
def _usual_tastes(is_champion: bool) -> Character:
    return load_character("champion" if is_champion else "human")
