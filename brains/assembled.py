"""A brain made of a weapon selector, a wayfinder and a fighter, with team play around them."""

from collections.abc import Mapping
from typing import TypeVar

from botclient import Brain, Display, Intent, Kill, Pace, UsageError, World, load_class
from brains.attention import Attention
from brains.combat.circle import CircleFighter
from brains.combat.footwork import Footwork
from brains.combat.marksman import Marksman
from brains.combat.predictive import PredictiveFighter
from brains.contacts import Contacts
from brains.holdables import should_use_holdable
from brains.navigation.hotspots import HotspotPicker
from brains.navigation.map_control import ControlWayfinder
from brains.navigation.wanderers import HotspotWayfinder, ItemWayfinder, RoamingWayfinder
from brains.objectives.planner import ObjectivePlanner
from brains.parts import Fighter, Part, Wayfinder, WeaponSelector
from brains.places.places import Places, compile_places
from brains.plans import Directive
from brains.restlessness import Restlessness
from brains.settings import AssembledSettings
from brains.teams.chain_of_command import ChainOfCommand
from brains.teams.radio import Radio
from brains.teams.tactics import PersonalityTactics
from brains.weapons.exchange_selector import ExchangeSelector
from brains.weapons.fixed import FixedSelector
from brains.weapons.fuzzy_selector import FuzzySelector
from brains.weapons.switcher import WeaponSwitcher
from brains.weapons.tree_selector import TreeSelector
from characteristics import nearest_name

_SomePart = TypeVar("_SomePart", bound=Part)

SELECTORS: dict[str, type[WeaponSelector]] = {
    "exchange": ExchangeSelector,
    "fixed": FixedSelector,
    "fuzzy": FuzzySelector,
    "tree": TreeSelector,
}
"""The shipped values of the setting `weapons`."""
WAYFINDERS: dict[str, type[Wayfinder]] = {
    "control": ControlWayfinder,
    "hotspots": HotspotWayfinder,
    "items": ItemWayfinder,
    "roam": RoamingWayfinder,
}
"""The shipped values of the setting `navigation`."""
FIGHTERS: dict[str, type[Fighter]] = {"circle": CircleFighter, "predictive": PredictiveFighter}
"""The shipped values of the setting `combat`."""
_PATIENT_PARTS = ExchangeSelector, ControlWayfinder, PredictiveFighter  # which need not be called in every step


class AssembledBrain(Brain):
    """A brain made of parts that its settings name. Subclass it with other `Settings` defaults to make your own."""

    Settings: type[AssembledSettings] = AssembledSettings
    """The class that declares the settings and their defaults."""
    settings: AssembledSettings
    """The values in force."""
    contacts: Contacts
    """What the brain believes about each enemy."""
    places: Places
    """Where unseen enemies may be. It is kept up only for the wayfinder and the fighter that go by it."""
    directive: Directive
    """What team play asks of the parts."""
    radio: Radio
    """This bot's end of the line to its team-mates."""
    selector: WeaponSelector
    """The part that the setting `weapons` names."""
    wayfinder: Wayfinder
    """The part that the setting `navigation` names."""
    fighter: Fighter
    """The part that the setting `combat` names."""
    switcher: WeaponSwitcher
    """Turns the selector's ratings into a steady choice."""
    command: ChainOfCommand
    """Takes and gives orders, and knows the strategy in force."""
    tactics: PersonalityTactics | None
    """Picks the stance, unless the setting `tactics` is "none"."""

    @property
    def holster(self) -> WeaponSwitcher:
        """Another name for `switcher`."""
        return self.switcher

    @holster.setter
    def holster(self, switcher: WeaponSwitcher) -> None:
        self.switcher = switcher

    def setup(self) -> None:
        """Make the parts. A subclass that overrides this must call it."""
        settings = self.settings
        self.contacts = Contacts(settings.hearing)
        self.places = Places(settings.places, self.character, self.memory, self.contacts)
        self._marksman = Marksman(settings.aim, self.character, self.memory, settings.predictive.lead)
        self._footwork = Footwork(settings.footwork, self.character, self.rng, self.memory)
        self.directive = Directive()
        self.radio = Radio(self.contacts)
        self.selector = self._make_selector()
        self.wayfinder = self._make_wayfinder()
        self.fighter = self._make_fighter()
        self._parts: list[Part] = [self.selector, self.wayfinder, self.fighter]
        if isinstance(self.wayfinder, ControlWayfinder) or isinstance(self.fighter, PredictiveFighter):
            self._parts.insert(0, self.places)
            compile_places()
        if isinstance(self.fighter, PredictiveFighter):
            self._parts.insert(0, self._footwork)
        if isinstance(self.fighter, PredictiveFighter) or isinstance(self.selector, ExchangeSelector):
            self._parts.insert(0, self._marksman)
        self.switcher = WeaponSwitcher(
            self.selector,
            held_bonus=settings.held_bonus,
            hold_ms=settings.weapon_hold_ms,
            delay_ms=settings.switch_delay_ms,
        )
        self.command = self._make_command()
        self.tactics = self._make_tactics()
        self._objectives = ObjectivePlanner(settings.flags, self.character, self.rng, self.contacts, self.radio)
        self._restlessness = Restlessness(self.rng)
        self._attention = Attention()

    def step(self, world: World) -> Intent:
        """Let every part observe, and then, if alive, let them choose the way, the moves and the weapon.

        With `adaptive`'s own parts that is done four times a second while nothing happens, and else in every step.
        """
        may_rest = (type(self.selector), type(self.wayfinder), type(self.fighter)) == _PATIENT_PARTS
        intent = self._attention.held_intent(world) if may_rest else None
        if intent:
            self._footwork.note_movement(world)
            self._keep_up_with_team(world)
        else:
            self._observe(world)
            intent = self._act(world) if world.me.alive else Intent(reason="dead")
            self._attention.hold(world, intent)
        intent.say_team = self.command.to_say
        self.command.to_say = None
        return intent

    def show(self, world: World, display: Display) -> None:
        """Publish what each part believes and has learned."""
        if world.me.alive:
            display.values("Weapon ratings", self.switcher.ratings)
        self.contacts.show(world, display)
        for part in self._parts:
            part.show(world, display)
        if self.tactics:
            self.tactics.show(display)
        self.command.show(world, display)

    def finish(self) -> None:
        """Leave the radio, and store what the parts have learned."""
        self.radio.leave()
        for part in self._parts:
            part.finish()
        if self.tactics:
            self.tactics.finish()

    def _observe(self, world: World) -> None:
        self.contacts.observe(world)
        for kill in world.events_of(Kill):
            if self.settings.hotspots.learn and world.me.id in (kill.killer, kill.victim):
                self.memory.record_fight(world, kill)
        self._keep_up_with_team(world)
        for part in self._parts:
            part.observe(world)
        self._objectives.observe(world)
        if self.tactics:
            self.tactics.observe(world)

    def _keep_up_with_team(self, world: World) -> None:
        if world.mode.has_teams and world.playing:
            if self.radio_network:
                self.radio.exchange(world, self.radio_network.channel(world))
            self.command.observe(world)

    def _act(self, world: World) -> Intent:
        plan = self.wayfinder.plan(world)
        if self.tactics:
            plan = self.tactics.amend(world, plan)
        plan = self._objectives.plan(world, self.command.strategy, plan)
        intent = self.fighter.act(world, plan)
        if intent.pace is Pace.NORMAL:
            intent.pace = plan.pace
        aiming = self.fighter.aiming(world, intent)
        if not intent.weapon:
            intent.weapon = self.switcher.choose(world, aiming, self.fighter.unsuited_weapons)
        intent.use |= should_use_holdable(world)
        self._objectives.amend(world, intent)
        if self.settings.restless:
            self._restlessness.amend(world, intent)
        return intent

    def _make_selector(self) -> WeaponSelector:
        settings = self.settings
        part = _find_part("weapons", settings.weapons, SELECTORS, WeaponSelector)  # type: ignore[type-abstract]
        if issubclass(part, ExchangeSelector):
            return part(settings.exchange, self.character, self.memory, self._marksman)
        if issubclass(part, FixedSelector):
            return part(self.character)
        if issubclass(part, FuzzySelector):
            return part(settings.fuzzy, self.character, self.memory)
        if issubclass(part, TreeSelector):
            return part(settings.tree, self.character, self.memory)
        return part(self)

    def _make_wayfinder(self) -> Wayfinder:
        settings = self.settings
        part = _find_part("navigation", settings.navigation, WAYFINDERS, Wayfinder)  # type: ignore[type-abstract]
        hotspots = HotspotPicker(settings.hotspots, self.memory, self.rng)
        if issubclass(part, ControlWayfinder):
            return part(
                settings.control,
                self.character,
                self.rng,
                self.contacts,
                self.directive,
                hotspots=hotspots,
                places=self.places,
                selector=self.selector,
            )
        if issubclass(part, HotspotWayfinder):
            return part(settings.hotspots, self.character, self.rng, hotspots)
        if issubclass(part, RoamingWayfinder):
            return part(settings.hotspots, self.character, self.rng)
        return part(self)

    def _make_fighter(self) -> Fighter:
        settings = self.settings
        part = _find_part("combat", settings.combat, FIGHTERS, Fighter)  # type: ignore[type-abstract]
        distance = settings.expected_distance
        if issubclass(part, CircleFighter):
            return part(settings.circle, self.character, self.rng, self.contacts, self.directive, distance)
        if issubclass(part, PredictiveFighter):
            return part(
                settings.predictive,
                self.character,
                self.contacts,
                self.directive,
                distance,
                places=self.places,
                marksman=self._marksman,
                footwork=self._footwork,
            )
        return part(self)

    def _make_command(self) -> ChainOfCommand:
        return ChainOfCommand(
            self.settings.sap,
            commander=self.settings.commander,
            sets_stance=self.settings.tactics == "none",
            character_name=self.character.name,
            rng=self.rng,
            memory=self.memory,
            directive=self.directive,
            radio=self.radio,
        )

    def _make_tactics(self) -> PersonalityTactics | None:
        if self.settings.tactics == "none":
            return None
        return PersonalityTactics(
            self.settings.tap,
            method=self.settings.tactics,
            character=self.character,
            rng=self.rng,
            memory=self.memory,
            contacts=self.contacts,
            directive=self.directive,
            radio=self.radio,
        )


def _find_part(
    setting: str, name: str, shipped: Mapping[str, type[_SomePart]], kind: type[_SomePart]
) -> type[_SomePart]:
    if ".py" in name.lower():
        return load_class(name, kind)
    if name.lower() not in shipped:
        raise UsageError(f"There is no part {setting}={name!r}. {nearest_name(name, list(shipped))}")
    return shipped[name.lower()]
