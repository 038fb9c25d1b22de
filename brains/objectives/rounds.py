"""Rounds with one life, and instagib: staying together, so that no fight is one against several."""

from botclient import Navigation, World
from brains.objectives.errands import Errands, floor_at, seconds_to
from brains.objectives.roles import Role
from brains.plans import Plan

_TOGETHER_S = 1.2


def round_duty(world: World, navigation: Navigation, role: Role, errands: Errands) -> Plan | None:
    """Follow the living team-mate of the lowest rank, who goes its own way. Hunters and flankers go alone."""
    mates = errands.radio.places_of_mates(world)
    if role in (Role.HUNT, Role.FLANK) or not mates:
        return None
    if world.round and (plan := errands.hunt(world, navigation)):
        return plan
    leader = min(mates)
    if leader > world.me.id:
        return errands.guard(world, navigation, mates[leader], "holding ground") if role is Role.DEFEND else None
    beside_leader = floor_at(navigation, mates[leader])
    if seconds_to(world, navigation, beside_leader) > _TOGETHER_S:
        return Plan(beside_leader, f"joining {world.name_of(leader)}", 0.3)
    return errands.guard(world, navigation, beside_leader, f"covering {world.name_of(leader)}", 0.5)
