"""From a strategy to this bot's role, and from that and the objectives to where it goes."""

import random

from botclient import STEP_MS, Character, Intent, Mutator, Navigation, Player, World
from brains.contacts import Contacts
from brains.destinations import is_on_the_way
from brains.game_time import is_recent, life_started
from brains.objectives.carrying import FlagPlay
from brains.objectives.destroying import DestroyPlay, shoot_at_target
from brains.objectives.errands import Errands
from brains.objectives.harvesting import HarvestPlay
from brains.objectives.holding import HoldPlay
from brains.objectives.roles import role_of
from brains.objectives.rounds import round_duty
from brains.plans import Plan
from brains.teams.chain_of_command import rank_of
from brains.teams.radio import Radio
from brains.teams.settings import FlagSettings

_RETHINK_MS = 250
_DETOUR_URGENCY_LIMIT = 1.2  # above 1, so that even the most urgent plan allows a short detour


class ObjectivePlanner:
    """Overrules the wayfinder with the bot's duty, in a team mode in which frags do not score."""

    def __init__(
        self, settings: FlagSettings, character: Character, rng: random.Random, contacts: Contacts, radio: Radio
    ) -> None:
        self._settings = settings
        self._character = character
        self._errands = Errands(settings, rng, contacts, radio)
        self._plays = [play(self._errands) for play in (FlagPlay, HarvestPlay, HoldPlay, DestroyPlay)]
        self._duty: Plan | None = None
        self._planned_ms: int | None = None

    def observe(self, world: World) -> None:
        """Start afresh with each life."""
        if self._planned_ms is not None and life_started(world):
            self._duty = self._planned_ms = None
            self._errands.start_afresh()

    def plan(self, world: World, strategy: str, own: Plan) -> Plan:
        """Return the duty, or the wayfinder's own plan while that is a useful item on the way."""
        navigation = world.navigation
        if navigation is None or not (world.flags or world.known_objectives or world.round or _is_one_hit(world)):
            return own
        if self._planned_ms is None or not is_recent(world, self._planned_ms, _RETHINK_MS):
            self._duty, self._planned_ms = self._choose(world, navigation, strategy), world.time_ms
        duty = self._duty
        if duty is None:
            return own
        s_per_worth = self._settings.detour_s_per_worth * (_DETOUR_URGENCY_LIMIT - duty.urgency)
        return own if is_on_the_way(world, navigation, own, duty, self._character, s_per_worth) else duty

    def amend(self, world: World, intent: Intent) -> None:
        """Shoot at what is to be destroyed, and at nothing during a warm-up."""
        if world.known_objectives:
            shoot_at_target(world, intent)
        if _is_one_hit(world) and isinstance(intent.aim, Player):
            # Team-mates who all shoot at first sight would all be reloading when the next enemy comes.
            intent.fire &= world.time_ms - intent.aim.in_view_since_ms >= STEP_MS * rank_of(world)
        if world.is_warm_up:
            intent.fire = intent.use = False

    def _choose(self, world: World, navigation: Navigation, strategy: str) -> Plan | None:
        role, objectives = role_of(world, strategy), world.objectives
        if objectives and not world.is_warm_up:
            play = next((play for play in self._plays if play.suits(objectives)), None)
            return play.duty(world, navigation, role, objectives) if play else None
        return round_duty(world, navigation, role, self._errands)


def _is_one_hit(world: World) -> bool:
    return world.mode.has_teams and Mutator.INSTAGIB in world.mutators
