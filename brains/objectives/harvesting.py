"""Things that appear at a source, and score by the armful: harvester's skulls."""

import math
from collections.abc import Sequence

from botclient import Navigation, Objective, ObjectiveKind, World, opposite
from brains.objectives.errands import floor_at, seconds_to
from brains.objectives.play import Play, find
from brains.objectives.roles import Role
from brains.odds import effective_health
from brains.plans import Plan

_ARMFUL = 4  # with this many, a death would cost too much to go back for more
_ONE_MORE_S = 1.5
_DENYING_S = 1.0
_FETCHING_S = 8.0
_LEAST_HEALTH_TO_LINGER = 70
_SOURCE_GUARD_SHARE = 0.7


class HarvestPlay(Play):
    """Fights around the source, where every death leaves something, and brings in what scores for us."""

    def suits(self, objectives: Sequence[Objective]) -> bool:
        return any(each.kind is ObjectiveKind.SOURCE for each in objectives)

    def duty(self, world: World, navigation: Navigation, role: Role, objectives: Sequence[Objective]) -> Plan | None:
        me, errands = world.me, self.errands
        source = find(objectives, ObjectiveKind.SOURCE, me.team)
        goal, their_goal = (find(objectives, ObjectiveKind.DROP_OFF, team) for team in (me.team, opposite(me.team)))
        if source is None or goal is None or their_goal is None:
            return None
        prize_s, prize = _nearest_loose(world, navigation, objectives, scores_for_us=True)
        if me.carrying:
            may_linger = me.carrying < _ARMFUL and effective_health(me.health, me.armor) > _LEAST_HEALTH_TO_LINGER
            if prize and prize_s < _ONE_MORE_S and may_linger:
                return Plan(prize.position, "picking up a skull", 1.0)
            return Plan(goal.position, f"bringing in {me.carrying}", 1.0)
        if prize and prize_s < (errands.settings.near_s if role is Role.DEFEND else _FETCHING_S):
            return Plan(prize.position, "picking up a skull", 1.0)
        stake_s, stake = _nearest_loose(world, navigation, objectives, scores_for_us=False)
        if stake and stake_s < _DENYING_S:
            return Plan(stake.position, "destroying a skull of ours", 0.8)
        carriers = [each for each in errands.contacts.by_id.values() if each.player.carrying and each.player.visible]
        if carriers and role in (Role.DEFEND, Role.COVER, Role.HUNT):
            return Plan(floor_at(navigation, carriers[0].position), f"stopping {carriers[0].player.name}", 0.4)
        if role is Role.DEFEND:
            return errands.guard(world, navigation, their_goal.position, "defending")
        if seconds_to(world, navigation, source.position) > errands.settings.guard_s:
            return errands.attack(world, navigation, role, (their_goal.position, source.position), "going for skulls")
        return errands.guard(world, navigation, source.position, "waiting for skulls", _SOURCE_GUARD_SHARE)


def _nearest_loose(
    world: World, navigation: Navigation, objectives: Sequence[Objective], scores_for_us: bool
) -> tuple[float, Objective | None]:
    """Return the travel time to the nearest thing to carry, and the thing."""
    things = [each for each in objectives if each.kind is ObjectiveKind.CARRY]
    wanted = [each for each in things if (world.me.team in each.scores_for) == scores_for_us]
    times = [(seconds_to(world, navigation, each.position), each) for each in wanted]
    return min(times, key=lambda pair: pair[0], default=(math.inf, None))
