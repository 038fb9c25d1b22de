"""Places to hold: domination, and double domination."""

import math
from collections.abc import Mapping, Sequence

from botclient import Navigation, Objective, ObjectiveKind, Vec3, World
from brains.objectives.errands import Errands, seconds_to
from brains.objectives.play import Play
from brains.objectives.roles import Role
from brains.plans import Plan
from brains.teams.chain_of_command import rank_of

_TAKING_URGENCY = 0.9
_KEEPING_S = 1.0  # by which the place that we are going to seems nearer, so that two bots do not keep swapping
_CLOSE_GUARD_SHARE = 0.4  # where a single touch by the enemy spoils a score


class HoldPlay(Play):
    """Shares the places out among the team, so that each is taken by whoever is nearest."""

    def __init__(self, errands: Errands) -> None:
        super().__init__(errands)
        self._ours = ""  # the name of the place that we last had

    def suits(self, objectives: Sequence[Objective]) -> bool:
        return any(each.kind is ObjectiveKind.HOLD for each in objectives)

    def duty(self, world: World, navigation: Navigation, role: Role, objectives: Sequence[Objective]) -> Plan | None:
        places = [each for each in objectives if each.kind is ObjectiveKind.HOLD]
        wanted = [place for place in places if place.team is not world.me.team]
        held = [place for place in places if place.team is world.me.team]
        needs_all = any(place.hold_ms for place in places)
        place = self._share_out(world, navigation, places if needs_all else wanted)
        if needs_all:
            place = place or _nearest(world, navigation, wanted or held)
        elif role is Role.DEFEND and held and not (place and self._is_near(world, navigation, place)):
            place = _nearest(world, navigation, held)
        self._ours = place.name if place else ""
        if place and place.active and place.team is not world.me.team:
            if role is Role.HUNT and not needs_all and not self._is_near(world, navigation, place):
                return self.errands.hunt(world, navigation) or _take(place)
            return _take(place)
        if place is None:
            place = _nearest(world, navigation, wanted) if role is not Role.HUNT else None
            return _take(place) if place else self.errands.hunt(world, navigation)
        if not place.active:
            return self.errands.guard(world, navigation, place.position, f"waiting at {place.name}")
        share = _CLOSE_GUARD_SHARE if needs_all else 1.0
        return self.errands.guard(world, navigation, place.position, f"holding {place.name}", share)

    def _is_near(self, world: World, navigation: Navigation, place: Objective) -> bool:
        return seconds_to(world, navigation, place.position) < self.errands.settings.near_s

    def _share_out(self, world: World, navigation: Navigation, places: Sequence[Objective]) -> Objective | None:
        """Return the place that falls to us when the nearest pairs of a player and a place are matched first."""
        me, mates = world.me, self._mates(world)
        if places and len(mates) < sum(mate.alive and not mate.is_bot for mate in world.teammates):
            return places[rank_of(world) % len(places)]  # with no word from the others, ranks are all that we share
        pairs = [
            (navigation.travel_seconds(position, place.position), player, index)
            for player, position in {**mates, me.id: me.position}.items()
            for index, place in enumerate(places)
        ]
        keeping = [(s - _KEEPING_S * (p == me.id and places[i].name == self._ours), p, i) for s, p, i in pairs]
        busy: set[int] = set()
        taken: set[int] = set()
        for seconds, player, index in sorted(keeping):
            if seconds < math.inf and player not in busy and index not in taken:
                if player == me.id:
                    return places[index]
                busy.add(player)
                taken.add(index)
        return None

    def _mates(self, world: World) -> Mapping[int, Vec3]:
        """Return where the living team-mates on the radio are. Others cannot be counted on."""
        radio = self.errands.radio
        return {mate: place for mate, place in radio.places_of_mates(world).items() if mate in radio.mates}


def _take(place: Objective) -> Plan:
    return Plan(place.position, f"taking {place.name}", _TAKING_URGENCY)


def _nearest(world: World, navigation: Navigation, places: Sequence[Objective]) -> Objective | None:
    reachable = [place for place in places if seconds_to(world, navigation, place.position) < math.inf]
    return min(reachable, key=lambda place: seconds_to(world, navigation, place.position), default=None)
