"""The brain of every member of the league."""

from botclient import Display, Intent, World
from brains.assembled import AssembledBrain
from brains.sparring.camper import Camper
from brains.sparring.changer import Changer
from brains.sparring.collector import Collector
from brains.sparring.dodger import Dodger
from brains.sparring.habit import Habit, HabitFighter, HabitWayfinder
from brains.sparring.ranges import Rusher, Sniper
from brains.sparring.settings import SparringSettings

_SEED_BITS = 32


class Sparring(AssembledBrain):
    """An opponent with a habit to be found out: camper, collector, dodger, sniper, rusher or changer."""

    Settings = SparringSettings
    """`AssembledSettings`, with the habit and its particulars."""
    settings: SparringSettings
    """The values in force."""
    habit: Habit
    """The one that the setting `habit` names."""

    def setup(self) -> None:
        """Make the usual parts, and put the habit between them and the brain."""
        super().setup()
        self.habit = self._make_habit()
        self.wayfinder = HabitWayfinder(self.wayfinder, self.habit)
        self.fighter = HabitFighter(self.fighter, self.habit)

    def step(self, world: World) -> Intent:
        """Let the habit observe, and go on as any assembled brain."""
        self.habit.observe(world)
        return super().step(world)

    def show(self, world: World, display: Display) -> None:
        """Publish the habit's particulars too."""
        super().show(world, display)
        self.habit.show(world, display)

    def _make_habit(self) -> Habit:
        settings = self.settings
        number = self.rng.getrandbits(_SEED_BITS) if settings.habit_seed is None else settings.habit_seed
        seed = f"{settings.habit}/{number}"
        steady: dict[str, Habit] = {
            "camper": Camper(settings, f"{seed}/spot", self.character),
            "collector": Collector(settings, f"{seed}/round", self.character),
            "dodger": Dodger(settings, f"{seed}/dodge"),
            "sniper": Sniper(settings, f"{seed}/far", self.contacts, self.character),
            "rusher": Rusher(settings, f"{seed}/near", self.contacts, self.character),
        }
        return Changer(settings, seed, steady) if settings.habit == "changer" else steady[settings.habit]
