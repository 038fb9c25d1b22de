"""Map control: every item, and the hunt, compete by worth for the time that they take."""

import random

from botclient import (
    Character,
    DamageTaken,
    Item,
    ItemKind,
    Kill,
    MapStarted,
    Mutator,
    Navigation,
    Pace,
    Pickup,
    Spawned,
    World,
    item_worth,
)
from brains.contacts import Contact, Contacts, enemies_in_view
from brains.destinations import USELESS_ITEM_TABOO_MS, draw_place, find_cover, trip_has_ended
from brains.game_time import is_recent
from brains.navigation.hotspots import HotspotPicker
from brains.navigation.item_rating import ItemRater, Outlook
from brains.navigation.settings import ControlSettings
from brains.odds import odds_against
from brains.parts import Wayfinder, WeaponSelector
from brains.places.places import Places
from brains.places.prospects import Prospects
from brains.plans import Directive, Plan, Stance

_REPLAN_MS, _PROMPT_REPLAN_MS = 1250, 500  # the second after damage, a pickup or a change of who is in view
_DANGER_MS = 3000  # an enemy noticed this lately is taken to be about
_PICKUP_GRACE_MS = 500  # an item that was due this lately may be just about to appear
_FULL_CONFIDENCE = 2.0
_STANCE_CONFIDENCE: dict[Stance | None, float] = {Stance.RUSH: _FULL_CONFIDENCE, Stance.RESTOCK: 0.0}
_LONGEST_COUNTED_HUNT_S = 3.0  # an enemy that is further off will come part of the way
_CORNER_CUTTING = 0.85  # of the time that a way through the cells' middles takes
_URGENT_MERIT = 50  # points of health a second
_MEETING_DISTANCE = 350.0
_LEAST_MEETING_CHANCE = 0.1
_BLIND_HUNT_SHARE = 0.5  # of its merit, for a hunt with no meeting in prospect; the chance of one is added
_PRIZE_WORTH, _HASTY_STACK = 75, 150  # in points of health and armour
_RESTOCKING = (ItemKind.HEALTH, ItemKind.ARMOR, ItemKind.WEAPON)
_VAMPIRE_CAUTION = 0.75  # a fight heals, too
_READY_SOON_MS = 200
_RELOADING = Plan(None, "reloading")  # where one hit kills, to meet anyone with an empty gun is to die
_NO_MAP = Plan(None, "there is no map to go by")


class ControlWayfinder(Wayfinder):
    """Times items, hunts when the odds are good, and restocks out of the enemy's way when they are not."""

    settings: ControlSettings
    """Its own."""

    def __init__(
        self,
        settings: ControlSettings,
        character: Character,
        rng: random.Random,
        contacts: Contacts,
        directive: Directive,
        *,
        hotspots: HotspotPicker,
        places: Places,
        selector: WeaponSelector,
    ) -> None:
        self.settings = settings
        self.character = character
        self.rng = rng
        self.contacts = contacts
        self.directive = directive
        self._hotspots = hotspots
        self._places = places
        self._item_rater = ItemRater(settings)
        self._selector = selector
        self._plan = _NO_MAP
        self._planned_ms: int | None = None  # None when a new plan is due at once
        self._is_stale = self._had_enemy_in_view = self._was_goal_there = False
        self._search: Plan | None = None
        self._searched_contact_ms: int | None = None
        self._rival: int | None = None
        self.setup()

    def observe(self, world: World) -> None:
        """Drop the plan if something has happened that bears on it."""
        for event in world.events:
            if isinstance(event, (Spawned, MapStarted)):
                self._plan = _NO_MAP
                self._search = self._planned_ms = None
            elif isinstance(event, (Kill, Pickup)) and self._cannot_wait(world, event):
                self._planned_ms = None
            elif isinstance(event, DamageTaken) or (isinstance(event, Pickup) and event.player == world.me.id):
                self._is_stale = True

    def plan(self, world: World) -> Plan:
        """Return the plan in force, which is made anew after news, and else about once a second."""
        navigation = world.navigation
        if navigation is None:
            return _NO_MAP
        if Mutator.INSTAGIB in world.mutators and world.me.weapon_ready_in_ms > _READY_SOON_MS:
            return _RELOADING
        if trip_has_ended(world, self._plan.place):
            self._note_arrival(world, navigation)
        if self._is_time_to_plan(world):
            plan = self._choose(world, navigation)
            self._plan = plan._replace(pace=self._pace(world, plan))
            self._planned_ms, self._is_stale = world.time_ms, False
            self._had_enemy_in_view, self._was_goal_there = bool(enemies_in_view(world)), _is_there(plan)
        return self._plan

    def _is_time_to_plan(self, world: World) -> bool:
        if self._planned_ms is None or (self._was_goal_there and not _is_there(self._plan)):
            return True
        if is_recent(world, self._planned_ms, _PROMPT_REPLAN_MS):
            return False
        is_stale = self._is_stale or bool(enemies_in_view(world)) != self._had_enemy_in_view
        return is_stale or not is_recent(world, self._planned_ms, _REPLAN_MS)

    def _cannot_wait(self, world: World, news: Kill | Pickup) -> bool:
        """In a crowd there is news in every step, and most of it can wait for the next plan."""
        if isinstance(news, Kill):
            return news.victim in (world.me.id, self._rival) or news.is_by(world.me)
        return news.position == self._plan.place

    def _note_arrival(self, world: World, navigation: Navigation) -> None:
        goal = self._plan.goal
        if not isinstance(goal, Item):
            contact = self.contacts.latest(world)
            self._search = self._planned_ms = None
            self._searched_contact_ms = contact.time_ms if contact else None
        elif goal.available and world.time_ms > goal.returns_at_ms + _PICKUP_GRACE_MS:
            navigation.make_taboo(goal.position, USELESS_ITEM_TABOO_MS)

    def _choose(self, world: World, navigation: Navigation) -> Plan:
        contact = self.contacts.latest(world)
        self._rival = contact.player.id if contact else None
        confidence = self._confidence(world, contact)
        danger_at = None
        if contact and world.time_ms - contact.time_ms < _DANGER_MS:
            confidence = _STANCE_CONFIDENCE.get(self.directive.stance, confidence)
            danger_at = contact.position if confidence < 1 else None

        prospects = self._places.prospects(world, self._rival)
        outlook = Outlook(self._selector.tastes(world, self._opponent(world)), confidence, danger_at, prospects)
        best = self._item_rater.best(world, navigation, self._plan.goal, outlook)
        item_merit = best.merit if best else 0.0
        if self.settings.hunting and confidence >= 1:
            hunt, promise = self._hunt(world, navigation, contact), 1.0
            is_in_view = contact is not None and contact.player.visible
            may_wait = Mutator.INSTAGIB not in world.mutators  # there, who stands still is hit
            if prospects and self.settings.cutting_off and may_wait and not is_in_view:
                hunt, promise = self._cut_off(navigation, prospects, otherwise=hunt)
            if self._hunt_merit(world, navigation, hunt, confidence) * promise > item_merit:
                return hunt
        if best and item_merit > 0:
            doing = "fetching" if best.item.available else "timing"
            urgency = 1.0 if danger_at else min(1.0, item_merit / _URGENT_MERIT)
            return Plan(best.item, f"{doing} {best.item.name}", urgency)
        if danger_at and (cover := find_cover(world, navigation, danger_at)):
            return Plan(cover, "retreating to cover", 1.0)
        return self._patrol(world, navigation)

    def _pace(self, world: World, plan: Plan) -> Pace:
        """Pay for a rocket jump to a prize that is worth it, and make no noise near an enemy who would win."""
        item, me, settings = plan.goal, world.me, self.settings
        contact = self.contacts.latest(world)
        is_about = contact is not None and world.time_ms - contact.time_ms < _DANGER_MS and not contact.player.visible
        if contact and is_about and settings.stealth and self._confidence(world, contact) < 1:
            return Pace.QUIET
        is_prize = isinstance(item, Item) and item.available and item_worth(world, item, self.character) > _PRIZE_WORTH
        return Pace.HASTE if is_prize and settings.haste and me.health + me.armor >= _HASTY_STACK else Pace.NORMAL

    def _confidence(self, world: World, contact: Contact | None) -> float:
        """Return the odds over those that the character needs: from 1 up, it looks for a fight."""
        if not self.settings.judge_odds or not any(item.kind in _RESTOCKING for item in world.items_by_id.values()):
            return 1.0  # with nothing to restock on, the odds get no better by waiting
        caution: float = 2 ** (1 - 2 * self.character.aggression)  # from 2 for the meekest to 1/2 for the boldest
        if Mutator.VAMPIRE in world.mutators:
            caution *= _VAMPIRE_CAUTION
        return odds_against(world, contact) / (self.settings.even_odds * caution)

    def _opponent(self, world: World) -> int | None:
        """Return the main threat, or with no news of any, the only enemy."""
        if self._rival is None and len(enemies := world.enemies) == 1:
            return enemies[0].id
        return self._rival

    def _cut_off(self, navigation: Navigation, prospects: Prospects, otherwise: Plan) -> tuple[Plan, float]:
        """Return a plan to meet an unseen enemy, and a factor on its merit."""
        meeting = prospects.meeting(_MEETING_DISTANCE)
        promise = _BLIND_HUNT_SHARE + meeting.chance
        if meeting.chance < _LEAST_MEETING_CHANCE or navigation.is_taboo(meeting.place):
            return otherwise, promise
        if meeting.is_here:
            return Plan(None, "lying in wait"), promise
        return Plan(meeting.place, "cutting off an enemy"), promise

    def _hunt(self, world: World, navigation: Navigation, contact: Contact | None) -> Plan:
        if contact and self._is_worth_following(world, contact):
            point = navigation.nearest(contact.position)
            place = navigation.position(point)
            if navigation.roamable[point] and not navigation.is_taboo(place):
                return Plan(place, f"hunting {contact.player.name}")
        return self._patrol(world, navigation)

    def _is_worth_following(self, world: World, contact: Contact) -> bool:
        is_fresh = world.time_ms - contact.time_ms < self.settings.contact_ms
        return is_fresh and contact.time_ms != self._searched_contact_ms

    def _hunt_merit(self, world: World, navigation: Navigation, hunt: Plan, confidence: float) -> float:
        """Return what a hunt is worth, in points of health a second."""
        here, cells = world.me.position, navigation.cells  # by cells, as each new place would cost a search
        start, end = (cells.of_point[navigation.nearest(place)] for place in (here, hunt.place or here))
        worth = self.settings.hunt_worth * min(confidence, _FULL_CONFIDENCE)
        seconds = min(cells.seconds.item(start, end) * _CORNER_CUTTING, _LONGEST_COUNTED_HUNT_S)
        return worth / (seconds + self.settings.time_offset_s)

    def _patrol(self, world: World, navigation: Navigation) -> Plan:
        search = self._search
        if search and search.place and not navigation.is_taboo(search.place):
            return search
        search = self._hotspots.draw(world, navigation, "searching at") if self.settings.hotspots else None
        self._search = search or Plan(draw_place(navigation, self.rng), "searching")
        return self._search


def _is_there(plan: Plan) -> bool:
    return isinstance(plan.goal, Item) and plan.goal.available
