"""What parts tell each other within one brain: where to go, and how boldly to fight."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from botclient import Item, Pace, Vec3


class Plan(NamedTuple):
    """Where a wayfinder wants to go."""

    goal: Vec3 | Item | None
    """A point or an item. None stays here."""
    reason: str
    """Why, in a few words, for logs and replays."""
    urgency: float = 0.0
    """How much the goal still matters in a fight, from 0 for not at all to 1 for more than the fight."""
    pace: Pace = Pace.NORMAL
    """How to get there."""

    @property
    def place(self) -> Vec3 | None:
        """The goal's position."""
        return self.goal.position if isinstance(self.goal, Item) else self.goal


class Stance(StrEnum):
    """How boldly to fight."""

    RUSH = "rush"
    """Close in."""
    RANGE = "range"
    """Fight from a distance."""
    RESTOCK = "restock"
    """Fall back, and collect items."""


_RANGE_FACTORS = {None: 1.0, Stance.RUSH: 0.4, Stance.RANGE: 1.25, Stance.RESTOCK: 2.0}


@dataclass(slots=True)
class Directive:
    """What team play asks of a brain's parts."""

    stance: Stance | None = None
    """With None, each part judges for itself."""

    @property
    def range_factor(self) -> float:
        """What the stance multiplies the usual fighting distance by."""
        return _RANGE_FACTORS[self.stance]
