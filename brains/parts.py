"""The kinds of part that an `AssembledBrain` is made of. Any one of each kind works with any others, in any game."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from botclient import Display, Intent, Item, Player, Vec3, World

if TYPE_CHECKING:
    from brains.assembled import AssembledBrain


class Stance(StrEnum):
    RUSH = "rush"
    RANGE = "range"
    RESTOCK = "restock"


@dataclass(slots=True)
class Directive:
    """What the team's parts ask of the others. With no stance, each judges for itself."""

    stance: Stance | None = None

    @property
    def range_factor(self) -> float:
        return {Stance.RUSH: 0.4, Stance.RANGE: 1.25, Stance.RESTOCK: 2.0}[self.stance] if self.stance else 1.0


class Part:
    """Use `setup` in place of `__init__`. `settings` are the whole brain's."""

    def __init__(self, brain: "AssembledBrain") -> None:
        self.character = brain.character
        self.rng = brain.rng
        self.memory = brain.memory
        self.settings = brain.settings
        self.contacts = brain.contacts
        self.directive = brain.directive
        self.radio = brain.radio
        self.setup()

    def setup(self) -> None:
        """Prepare, once."""

    def observe(self, world: World) -> None:
        """Take note of a step's events. Called in every step, also while dead."""

    def show(self, world: World, display: Display) -> None:
        """Publish what is worth seeing, as in `Brain.show`."""

    def finish(self) -> None:
        """Store what is not stored yet."""


class Aiming(NamedTuple):
    """What a weapon is wanted for. With no enemy in sight, `distance` is where one is expected."""

    enemy: Player | None
    distance: float
    height: float = 0.0
    visible: bool = False


class WeaponSelector(Part, ABC):
    @abstractmethod
    def rate(self, world: World, aiming: Aiming, weapons: Collection[str]) -> dict[str, float]:
        """Score these weapons, which all have ammunition and can reach. The highest is taken."""


class Plan(NamedTuple):
    """Where to go. `urgency`, from 0 to 1, is how much that still matters in a fight."""

    goal: Vec3 | Item | None
    reason: str
    urgency: float = 0.0

    @property
    def place(self) -> Vec3 | None:
        return self.goal.position if isinstance(self.goal, Item) else self.goal


class Wayfinder(Part, ABC):
    @abstractmethod
    def plan(self, world: World) -> Plan:
        """Choose where to go. Called in every step while alive."""


class Fighter(Part, ABC):
    @abstractmethod
    def act(self, world: World, plan: Plan) -> Intent:
        """Choose the moves and the aim: follow the plan, or fight."""

    def aiming(self, world: World, intent: Intent) -> Aiming:
        """Say what the next shot will probably be at."""
        enemy = intent.aim if isinstance(intent.aim, Player) else None
        if enemy is None:
            contact = self.contacts.latest(world)
            return Aiming(contact.player if contact else None, self.settings.expected_distance)
        offset = enemy.position - world.me.position
        return Aiming(enemy, offset.length, offset.z, enemy.visible)

    def unsuited_weapons(self, world: World, aiming: Aiming) -> Collection[str]:
        """Name weapons that are not to be chosen now."""
        return ()
