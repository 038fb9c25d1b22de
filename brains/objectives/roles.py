"""Each bot's share of a strategy."""

from enum import StrEnum

from botclient import World
from brains.teams.chain_of_command import rank_of


class Role(StrEnum):
    """One bot's share of a strategy."""

    ATTACK = "attack"
    """Go straight for what scores."""
    FLANK = "flank"
    """Go for it by a second route."""
    HUNT = "hunt"
    """Chase known enemies, and otherwise attack."""
    DEFEND = "defend"
    """Stay around what is ours."""
    COVER = "cover"
    """Defend where that is needed all the time, as with a flag, and otherwise attack until it is."""


ROLES = {
    "hunting attack": (Role.HUNT,),
    "critical attack": (Role.ATTACK,),
    "flanking attack": (Role.FLANK, Role.HUNT, Role.FLANK),
    "all defence": (Role.DEFEND,),
    "attack and defend": (Role.ATTACK, Role.COVER, Role.ATTACK),
}
"""The roles of each strategy, which are dealt out in turn, by rank."""


def role_of(world: World, strategy: str) -> Role:
    """Return our role."""
    roles = ROLES[strategy]
    return roles[rank_of(world) % len(roles)]
