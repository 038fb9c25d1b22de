"""What a habit is, and the parts through which it has its say."""

from collections.abc import Collection

from botclient import Character, Display, Intent, Item, ItemKind, Navigation, Player, World, item_worth
from brains.parts import Aiming, Fighter, Wayfinder
from brains.plans import Plan

_STARTING_ROLES = ("gauntlet", "machinegun")
_HURT_SHARE = 0.5  # of full health
_PRIZE_WORTH = 45  # points of health: a big armour, the mega health, or a good weapon that we lack


class Habit:
    """A leaning that overrides some of what a bot would otherwise do. This one overrides nothing."""

    def observe(self, world: World) -> None:
        """Take note of a step's events. Called in every step, also while dead."""

    def plan(self, world: World, navigation: Navigation, usual: Plan) -> Plan:
        """Return where to go, given where the bot would go without the habit."""
        return usual

    def fight(self, world: World, enemy: Player, plan: Plan, intent: Intent) -> None:
        """Change the moves of a fight with an enemy in view."""

    def favourite_weapon(self, world: World, aiming: Aiming) -> str | None:
        """Name the weapon to hold, or None to leave that to the selector."""
        return None

    def show(self, world: World, display: Display) -> None:
        """Publish the particulars."""


class HabitWayfinder(Wayfinder):
    """Puts another wayfinder's plans to a habit."""

    def __init__(self, usual: Wayfinder, habit: Habit) -> None:
        self._usual = usual
        self._habit = habit

    def plan(self, world: World) -> Plan:
        """Return the habit's plan, or with no nav graph the usual one."""
        usual = self._usual.plan(world)
        return self._habit.plan(world, world.navigation, usual) if world.navigation else usual


class HabitFighter(Fighter):
    """Puts another fighter's moves to a habit."""

    def __init__(self, usual: Fighter, habit: Habit) -> None:
        self._usual = usual
        self._habit = habit

    def act(self, world: World, plan: Plan) -> Intent:
        """Aim and fire as usual, and move by the habit, unless it is running for health or for a weapon."""
        intent = self._usual.act(world, plan)
        is_fleeing = plan.urgency >= 1 and (is_hurt(world) or not is_armed(world))
        if isinstance(intent.aim, Player) and not is_fleeing:
            self._habit.fight(world, intent.aim, plan, intent)
        return intent

    def aiming(self, world: World, intent: Intent) -> Aiming:
        """Say what the next shot will probably be at."""
        return self._usual.aiming(world, intent)

    def unsuited_weapons(self, world: World, aiming: Aiming) -> Collection[str]:
        """Name all but the habit's favourite, if it has one now."""
        if favourite := self._habit.favourite_weapon(world, aiming):
            return [name for name in world.me.ammo if name != favourite]
        return self._usual.unsuited_weapons(world, aiming)


def is_armed(world: World) -> bool:
    """Tell whether we can fire anything better than what a life starts with."""
    loaded = (world.weapons[name] for name in world.weapons if world.me.can_fire(name))
    return any(weapon.role not in _STARTING_ROLES for weapon in loaded)


def is_hurt(world: World) -> bool:
    """Tell whether health comes before any habit."""
    return world.me.health < _HURT_SHARE * world.me.max_health


def must_restock(world: World, usual: Plan, character: Character) -> bool:
    """Tell whether the usual plan fetches a good weapon that we lack, or anything while we are hurt or unarmed."""
    if not isinstance(usual.goal, Item):
        return False
    if usual.goal.kind is ItemKind.WEAPON and is_for_a_prize(world, usual, character):
        return True
    return is_hurt(world) or not is_armed(world)


def is_for_a_prize(world: World, usual: Plan, character: Character) -> bool:
    """Tell whether the usual plan fetches one of the items that decide a duel. Who leaves those alone is no match."""
    return isinstance(usual.goal, Item) and item_worth(world, usual.goal, character) >= _PRIZE_WORTH
