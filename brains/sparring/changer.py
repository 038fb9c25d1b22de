"""Habits that change in the middle of a match."""

import random
from collections.abc import Mapping

from botclient import Display, Intent, Navigation, Player, World
from brains.game_time import map_started
from brains.parts import Aiming
from brains.plans import Plan
from brains.sparring.habit import Habit
from brains.sparring.settings import SparringSettings

_SPELLS_S = range(150, 241, 10)


class Changer(Habit):
    """Keeps one of the other habits for a few minutes, and then drops it for the next."""

    def __init__(self, settings: SparringSettings, seed: str, habits: Mapping[str, Habit]) -> None:
        rng = random.Random(seed)
        self.order = rng.sample(list(habits), len(habits))
        """The habits' names, in the order in which it has them."""
        self.spell_s = settings.change_s or rng.choice(_SPELLS_S)
        """How long it keeps each, in game seconds."""
        self.present = self.order[0]
        """The name of the one that it has now."""
        self._habits = habits
        self._started_ms: int | None = None

    def observe(self, world: World) -> None:
        """Change when it is time."""
        if self._started_ms is None or map_started(world):
            self._started_ms = world.time_ms
        spells = int((world.time_ms - self._started_ms) / 1000 / self.spell_s)
        self.present = self.order[spells % len(self.order)]
        for habit in self._habits.values():
            habit.observe(world)

    def plan(self, world: World, navigation: Navigation, usual: Plan) -> Plan:
        """As the present habit does."""
        return self._habits[self.present].plan(world, navigation, usual)

    def fight(self, world: World, enemy: Player, plan: Plan, intent: Intent) -> None:
        """As the present habit does."""
        self._habits[self.present].fight(world, enemy, plan, intent)

    def favourite_weapon(self, world: World, aiming: Aiming) -> str | None:
        """As the present habit does."""
        return self._habits[self.present].favourite_weapon(world, aiming)

    def show(self, world: World, display: Display) -> None:
        """Publish the present habit, and its particulars."""
        display.values("Changing habits", {"now": self.present, "order": ", ".join(self.order)})
        self._habits[self.present].show(world, display)
