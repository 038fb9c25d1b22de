"""A brain made of a weapon selector, a wayfinder and a fighter."""

from collections.abc import Mapping
from typing import TypeVar

from botclient import Brain, Display, Intent, Kill, UsageError, World, load_class
from brains.combat.circle import CircleFighter
from brains.combat.predictive import PredictiveFighter
from brains.contacts import Contacts
from brains.navigation.control import ControlWayfinder
from brains.navigation.wandering import HotspotWayfinder, ItemWayfinder, RoamingWayfinder
from brains.parts import Directive, Fighter, Part, Wayfinder, WeaponSelector
from brains.restlessness import Restlessness
from brains.settings import AssembledSettings
from brains.teams.command import Command
from brains.teams.duties import Duties
from brains.teams.radio import Radio
from brains.teams.tactics import PersonalityTactics
from brains.weapons.fixed import FixedSelector
from brains.weapons.fuzzy_selector import FuzzySelector
from brains.weapons.holster import Holster
from brains.weapons.tree_selector import TreeSelector
from characteristics.toml_files import nearest_name

SomePart = TypeVar("SomePart", bound=Part)

SELECTORS: dict[str, type[WeaponSelector]] = {"fixed": FixedSelector, "fuzzy": FuzzySelector, "tree": TreeSelector}
WAYFINDERS: dict[str, type[Wayfinder]] = {
    "control": ControlWayfinder,
    "hotspots": HotspotWayfinder,
    "items": ItemWayfinder,
    "roam": RoamingWayfinder,
}
FIGHTERS: dict[str, type[Fighter]] = {"circle": CircleFighter, "predictive": PredictiveFighter}


class AssembledBrain(Brain):
    """Subclass it with other `Settings` defaults to make a brain of your own from the parts."""

    Settings: type[AssembledSettings] = AssembledSettings
    settings: AssembledSettings

    def setup(self) -> None:
        settings = self.settings
        self.contacts = Contacts(settings.hearing)
        self.directive = Directive()
        self.radio = Radio(self.contacts)
        self.selector = _find("weapons", settings.weapons, SELECTORS, WeaponSelector)(self)  # type: ignore[type-abstract]
        self.wayfinder = _find("navigation", settings.navigation, WAYFINDERS, Wayfinder)(self)  # type: ignore[type-abstract]
        self.fighter = _find("combat", settings.combat, FIGHTERS, Fighter)(self)  # type: ignore[type-abstract]
        self.holster = Holster(self.selector, settings)
        self._restlessness = Restlessness(self.rng)
        self.command, self._duties = Command(self), Duties(self)
        self.tactics = PersonalityTactics(self) if settings.tactics != "none" else None
        self._parts = [self.selector, self.wayfinder, self.fighter, self._duties, *filter(None, [self.tactics])]

    def step(self, world: World) -> Intent:
        self.contacts.observe(world)
        for kill in world.events_of(Kill):
            if world.me.id in (kill.killer, kill.victim):
                self.memory.record_fight(world, kill)
        if world.mode.has_teams and world.playing:
            self.radio.exchange(world)
            self.command.observe(world)
        for part in self._parts:
            part.observe(world)
        intent = self._act(world) if world.me.alive else Intent(reason="dead")
        intent.say_team, self.command.to_say = self.command.to_say, None
        return intent

    def _act(self, world: World) -> Intent:
        intent = self.fighter.act(world, self._duties.plan(world, self.command.strategy, self.wayfinder.plan(world)))
        aiming = self.fighter.aiming(world, intent)
        intent.weapon = intent.weapon or self.holster.choose(world, aiming, self.fighter.unsuited_weapons)
        if self.settings.restless:
            self._restlessness.amend(world, intent)
        return intent

    def show(self, world: World, display: Display) -> None:
        if world.me.alive:
            display.values("Weapon ratings", self.holster.ratings)
        self.contacts.show(world, display)
        for part in (*self._parts, self.command):
            part.show(world, display)

    def finish(self) -> None:
        self.radio.hang_up()
        for part in self._parts:
            part.finish()


def _find(setting: str, name: str, shipped: Mapping[str, type[SomePart]], kind: type[SomePart]) -> type[SomePart]:
    if ".py" in name.lower():
        return load_class(name, kind)
    if name.lower() not in shipped:
        raise UsageError(f"There is no part {setting}={name!r}. {nearest_name(name, list(shipped))}")
    return shipped[name.lower()]
