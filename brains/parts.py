"""The kinds of part that an `AssembledBrain` is made of. Any one of each kind works with any others, in any game."""

import random
from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any, NamedTuple, Protocol

from botclient import Character, Display, Intent, Memory, Player, World
from brains.contacts import Contacts
from brains.plans import Directive, Plan
from brains.teams.radio import Radio


class PartOwner(Protocol):
    """What a brain offers to a part that it loads from a file."""

    character: Character
    """Who the bot is."""
    rng: random.Random
    """The brain's seeded source of randomness."""
    memory: Memory
    """What the bot keeps from one match to the next."""
    settings: Any
    """All of the brain's."""
    contacts: Contacts
    """What the brain believes about each enemy."""
    directive: Directive
    """What team play asks of the parts."""
    radio: Radio
    """The bot's end of the line to its team-mates."""


class Part:
    """One replaceable piece of an `AssembledBrain`. Use `setup` in place of `__init__`.

    The brain cannot know what a part from a file needs, so such a part gets all the attributes below. A shipped part
    has a constructor of its own, which takes its own settings and only what it reads.
    """

    character: Character
    """Who the bot is."""
    rng: random.Random
    """The brain's seeded source of randomness."""
    memory: Memory
    """What the bot keeps from one match to the next."""
    settings: Any
    """The whole brain's, so that a subclass of `AssembledSettings` can hold settings for your part."""
    contacts: Contacts
    """What the brain believes about each enemy."""
    directive: Directive
    """What team play asks of the parts."""
    radio: Radio
    """What team-mates in this process have said."""

    def __init__(self, brain: PartOwner) -> None:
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
    """What a weapon is wanted for."""

    enemy: Player | None
    """Who the next shot will probably be at, if any enemy is known."""
    distance: float
    """To the enemy, in game units. With none in sight, to where one is expected."""
    height: float = 0.0
    """How far the enemy stands above us, in game units."""
    visible: bool = False
    """Whether to count on the enemy being in view when we fire."""


class WeaponSelector(Part, ABC):
    """The part that rates weapons."""

    @abstractmethod
    def rate(self, world: World, aiming: Aiming, weapons: Collection[str]) -> dict[str, float]:
        """Score these weapons, which all have ammunition and can reach. The highest is taken."""

    def tastes(self, world: World, opponent: int | None) -> Character:
        """Return the character by whose preferences weapons are fetched. A learner may have changed them."""
        return self.character


class Wayfinder(Part, ABC):
    """The part that chooses where to go."""

    @abstractmethod
    def plan(self, world: World) -> Plan:
        """Choose where to go. Called in every step while alive."""


class Fighter(Part, ABC):
    """The part that moves and aims."""

    @abstractmethod
    def act(self, world: World, plan: Plan) -> Intent:
        """Choose the moves and the aim: follow the plan, or fight."""

    def aiming(self, world: World, intent: Intent) -> Aiming:
        """Say what the next shot will probably be at."""
        return likely_aiming(world, intent, self.contacts, self.settings.expected_distance)

    def unsuited_weapons(self, world: World, aiming: Aiming) -> Collection[str]:
        """Name weapons that are not to be chosen now."""
        return ()


def aiming_at(world: World, enemy: Player) -> Aiming:
    """Describe a shot at an enemy where it stands."""
    offset = enemy.position - world.me.position
    return Aiming(enemy, offset.length, offset.z, enemy.visible)


def likely_aiming(world: World, intent: Intent, contacts: Contacts, expected_distance: float) -> Aiming:
    """Describe a shot at the player that the intent aims at, or else at the main threat when it appears."""
    if isinstance(intent.aim, Player):
        return aiming_at(world, intent.aim)
    contact = contacts.latest(world)
    return Aiming(contact.player if contact else None, expected_distance)
