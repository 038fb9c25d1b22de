"""Flags: taking one home or into the enemy's base, escorting its carrier, and getting ours back."""

from collections.abc import Sequence
from typing import NamedTuple

from botclient import FlagState, Navigation, Objective, ObjectiveKind, Vec3, World, opposite
from brains.objectives.errands import FRESH_CONTACT_MS, Errands, floor_at, seconds_to
from brains.objectives.play import Play, find
from brains.objectives.roles import Role
from brains.plans import Plan

_SEARCHED_DISTANCE = 32
_OWN_TASK_REACH_FACTOR = 3  # a defender goes this much further for our dropped flag, and the others for theirs
_BESIDE_CARRIER_S = 0.7
_CUT_OFF_URGENCY = 0.6
_CHASE_URGENCY = 0.4


class _Field(NamedTuple):
    prize: Objective | None  # what we score by
    stake: Objective | None  # what they score by, which may be the same
    goal: Objective  # where we score
    their_goal: Objective


class FlagPlay(Play):
    """Plays two flags, one that both teams want, or one that only one team may take."""

    def __init__(self, errands: Errands) -> None:
        super().__init__(errands)
        self._searched: Vec3 | None = None

    def suits(self, objectives: Sequence[Objective]) -> bool:
        return any(each.kind is ObjectiveKind.CARRY and each.home for each in objectives)

    def duty(self, world: World, navigation: Navigation, role: Role, objectives: Sequence[Objective]) -> Plan | None:
        teams = world.me.team, opposite(world.me.team)
        prize, stake = (find(objectives, ObjectiveKind.CARRY, team) for team in teams)
        goal, their_goal = (find(objectives, ObjectiveKind.DROP_OFF, team) for team in teams)
        if goal is None or their_goal is None:
            return None
        if prize is None or stake is None:  # the teams take turns
            role = Role.DEFEND if prize is None else Role.ATTACK
        elif role is Role.COVER:
            role = Role.HUNT if prize is stake else Role.DEFEND
        return self._choose(world, navigation, role, _Field(prize, stake, goal, their_goal))

    def _choose(self, world: World, navigation: Navigation, role: Role, field: _Field) -> Plan | None:
        prize, stake, goal, their_goal = field
        near_s = self.errands.settings.near_s
        far_s = near_s * _OWN_TASK_REACH_FACTOR
        defends, is_shared = role is Role.DEFEND, prize is stake
        if stake and not is_shared and self._lies_within(world, navigation, stake, far_s if defends else near_s):
            return Plan(stake.position, "returning our flag", 1.0)
        if prize and prize.carrier == world.me.id:
            return self._carry(world, navigation, goal)
        if prize and self._lies_within(world, navigation, prize, near_s if defends and not is_shared else far_s):
            return Plan(prize.position, "picking up the flag" if is_shared else "picking up their flag", 1.0)
        is_free_to_recover = role in (Role.DEFEND, Role.HUNT) or not prize or prize.state is not FlagState.HOME
        if stake and _is_lost(world, stake, is_shared) and is_free_to_recover:
            return self._recover(world, navigation, stake, their_goal.position)
        base = their_goal.position if is_shared else goal.position
        if defends or prize is None or prize.home is None:
            return self.errands.guard(world, navigation, base, "defending")
        if prize.state is FlagState.CARRIED:
            return self._escort(world, navigation, prize, goal.position)
        reason = "going for the flag" if is_shared else "going for their flag"
        return self.errands.attack(world, navigation, role, (base, prize.home), reason)

    def _lies_within(self, world: World, navigation: Navigation, flag: Objective, reach_s: float) -> bool:
        if flag.state is not FlagState.DROPPED:
            return False
        # A dropped flag may not lie where we believe, so a place that we have stood on is ruled out.
        if world.me.position.distance_to(flag.position) < _SEARCHED_DISTANCE:
            self._searched = flag.position
        return flag.position != self._searched and seconds_to(world, navigation, flag.position) < reach_s

    def _carry(self, world: World, navigation: Navigation, goal: Objective) -> Plan:
        if goal.active or seconds_to(world, navigation, goal.position) > self.errands.settings.near_s:
            self.errands.start_afresh()
            is_home = goal.team is world.me.team
            return Plan(goal.position, "carrying the flag home" if is_home else "carrying the flag in", 1.0)
        return self.errands.guard(world, navigation, goal.position, "waiting for our flag")

    def _recover(self, world: World, navigation: Navigation, flag: Objective, their_goal: Vec3) -> Plan:
        """Go where the flag's carrier is known to be, or else where it must be heading."""
        contact = None if flag.carrier is None else self.errands.contacts.by_id.get(flag.carrier)
        if contact and world.time_ms - contact.time_ms < FRESH_CONTACT_MS:
            return Plan(floor_at(navigation, contact.position), "chasing our flag's carrier", _CHASE_URGENCY)
        if seconds_to(world, navigation, their_goal) > self.errands.settings.near_s:
            return Plan(their_goal, "cutting off our flag's carrier", _CUT_OFF_URGENCY)
        return self.errands.guard(world, navigation, their_goal, "searching for our flag")

    def _escort(self, world: World, navigation: Navigation, flag: Objective, goal: Vec3) -> Plan:
        """Go along with a carrier that is near and still has a way to go, or else wait for the flag to come back."""
        near_s = self.errands.settings.near_s
        report = None if flag.carrier is None else self.errands.radio.mates.get(flag.carrier)
        carrier_at = floor_at(navigation, report.position if report else flag.position)
        carrier_s = seconds_to(world, navigation, carrier_at)
        if carrier_s < near_s and seconds_to(world, navigation, goal) > near_s:
            return Plan(carrier_at if carrier_s > _BESIDE_CARRIER_S else goal, "escorting the carrier")
        return self.errands.guard(world, navigation, flag.home or goal, "waiting for their flag")


def _is_lost(world: World, flag: Objective, is_shared: bool) -> bool:
    """Tell whether the enemy has taken a flag from where it belongs."""
    if not is_shared:
        return flag.state is not FlagState.HOME
    carrier = None if flag.carrier is None else world.players_by_id.get(flag.carrier)
    return flag.state is FlagState.CARRIED and (carrier is None or world.is_enemy(carrier))
