"""What a brain believes about the places of a map and the enemies in them."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from botclient import (
    RUN_SPEED,
    STEP_MS,
    Character,
    DamageTaken,
    Display,
    Kill,
    MapStarted,
    Memory,
    Player,
    ShotResolved,
    Sound,
    Spawned,
    Vec3,
    World,
)
from brains.attacks import attack_direction
from brains.contacts import Contacts
from brains.game_time import Every, is_recent
from brains.opponent_models import OpponentModels
from brains.parts import Part
from brains.places import evidence
from brains.places.belief import Belief
from brains.places.habits import Habits
from brains.places.hindsight import compile_hindsight
from brains.places.layout import Floats, Layout
from brains.places.prospects import Prospects, compile_prospects
from brains.places.settings import PlaceSettings
from brains.places.spawn_places import SpawnPlaces
from brains.places.stepping import compile_stepping
from brains.places.walks import TICK_MS, Walks

HABITS_TOPIC = "places"
SPAWNS_TOPIC = "spawns"

_CROWD = 8  # among more enemies, one is nearly always in view, and beliefs would only cost time
_FRESH_CONTACT_MS = 1500  # a new belief starts from a contact of up to this age
_UNNOTICED_AGE_MS = 10_000  # in the choice of whom to track, an enemy of whom we know nothing counts as this stale
_TRACKED_BONUS_MS = 1500
_MS_PER_UNIT = 3
_FAINTEST_SHOWN = 0.02  # of the likeliest cell
_GOALS_SHOWN = 3
_FORECAST_KEPT_MS = 1000
_UNTELLING = frozenset({Sound})  # most events are, and `Contacts` has read them
_APPEARANCE_WEIGHTS = np.array([1.0, 1.0, 1.0, 0.7], np.float32)  # now, and in each of the next ticks
_AHEAD_DISTANCE = 130.0
_HOTSPOTS_USED = 40
_HOTSPOT_S = 2.0  # in a new opponent's habits, each old fight counts as this long a stay...
_MOST_HOTSPOT_S = 60.0  # ...up to this for all together


@dataclass(slots=True)
class _Track:
    """A belief, and what it has yet to take in."""

    belief: Belief
    ticked_ms: int
    attacked_from: Vec3 | None = None


class Places(Part):
    """Keeps a belief of where each enemy is, and learns its habits.

    It observes after `Contacts`, and before the parts that read it.
    """

    settings: PlaceSettings
    """Its own."""
    layout: Layout | None
    """The present map's cells and landmarks, if it has a nav graph."""

    def __init__(self, settings: PlaceSettings, character: Character, memory: Memory, contacts: Contacts) -> None:
        self.settings = settings
        self.character = character
        self.memory = memory
        self.contacts = contacts
        self.layout = None
        self._map_name = ""
        self._tracks: dict[int, _Track] = {}
        self._died_at: dict[int, Vec3 | None] = {}
        self._walks: Walks | None = None
        late_steps = math.ceil(character.reaction_ms / STEP_MS)
        self._poses: deque[tuple[int, Vec3, float, float]] = deque(maxlen=late_steps + 2)  # our time, place and view
        self._choosing = Every(TICK_MS)
        self._prospects: Prospects | None = None
        self._forecast_ms = 0
        self._habits: OpponentModels[Habits] | None = None
        self._spawns: OpponentModels[SpawnPlaces] | None = None
        self.setup()

    @property
    def beliefs(self) -> dict[int, Belief]:
        """The belief about each living enemy that is tracked, by its id."""
        return {number: track.belief for number, track in self._tracks.items()}

    def habits_of(self, world: World, layout: Layout, enemy: int | None) -> Habits:
        """Return what has been learned of an enemy on this map. Without `learn` it is the prior."""
        habits = self._habit_models().model_for(world, enemy if self.settings.learn else None)
        habits.fit(layout)
        return habits

    def appearances(self, world: World, layout: Layout) -> Floats:
        """Return for each cell the chance that an enemy there comes into sight soon. Sooner counts for more."""
        here, ahead = layout.seen_from(world.me.position), layout.seen_from(_place_ahead(world))
        sights = [here, here, ahead, ahead]
        chances = np.zeros_like(here)
        for track in self._tracks.values():
            chances += _APPEARANCE_WEIGHTS @ track.belief.first_sights(sights)
        return chances

    def prospects(self, world: World, rival: int | None) -> Prospects | None:
        """Return a forecast that is under a second old, if any enemy is tracked. Its edges are against `rival`."""
        layout = self.layout
        if layout is None or not self._tracks:
            return None
        if self._prospects is None or not is_recent(world, self._forecast_ms, _FORECAST_KEPT_MS):
            if rival not in self._tracks:
                rival = next(iter(self._tracks))
            edges = self.habits_of(world, layout, rival).edges()[layout.region_of].astype(np.float32)
            self._prospects = Prospects(layout, self.beliefs.values(), world.me.position, edges)
            self._forecast_ms = world.time_ms
        return self._prospects

    def observe(self, world: World) -> None:
        """Take in the step's events, and move on the beliefs that are due."""
        layout = self._fit_layout(world)
        if layout is None or not world.playing:
            return
        if not _UNTELLING.issuperset(map(type, world.events)):
            if self.settings.learn:
                self._learn_from_events(world, layout)
            self._note_events(world, layout)
        self._poses.append((world.time_ms, world.me.position, world.me.yaw_deg, world.me.pitch_deg))
        if self._choosing.is_due(world):
            self._choose_tracks(world, layout)
            if self.settings.learn:
                self._habit_models().save_if_due(world)
                self._spawn_models().save_if_due(world)
        for number, track in self._tracks.items():
            if not is_recent(world, track.ticked_ms, TICK_MS):
                self._tick(world, layout, number, track)

    def show(self, world: World, display: Display) -> None:
        """Publish where the enemies that are out of view may be, and what the likeliest goals are."""
        layout = self.layout
        unseen = {
            enemy: self._tracks[enemy.id].belief
            for enemy in world.enemies
            if enemy.id in self._tracks and not enemy.visible
        }
        if layout is None or not unseen:
            return
        chances = np.sum([belief.cells for belief in unseen.values()], axis=0)
        cells = np.flatnonzero(chances >= _FAINTEST_SHOWN * chances.max()).tolist()
        display.heat("Where unseen enemies may be", ((layout.middle(cell), chances.item(cell)) for cell in cells))
        enemy, belief = next(iter(unseen.items()))
        goals, names = belief.goals, [*layout.names, "us"]
        likeliest = np.argsort(-goals)[:_GOALS_SHOWN]
        display.values(f"Where {enemy.name} is heading", {names[goal]: goals.item(goal) for goal in likeliest})

    def finish(self) -> None:
        """Store what has been learned."""
        for models in (self._habits, self._spawns):
            if models:
                models.save()

    def _habit_models(self) -> OpponentModels[Habits]:
        """The memory is read on first use, as a brain with other parts makes this one too."""
        self._habits = self._habits or OpponentModels(
            self.memory,
            HABITS_TOPIC,
            blend=self._new_habits,
            read=Habits.read,
            write=Habits.write,
            recall=self.settings.learn,
        )
        return self._habits

    def _spawn_models(self) -> OpponentModels[SpawnPlaces]:
        self._spawns = self._spawns or OpponentModels(
            self.memory,
            SPAWNS_TOPIC,
            blend=lambda _: SpawnPlaces(),
            read=SpawnPlaces.read,
            write=SpawnPlaces.write,
            recall=self.settings.learn,
        )
        return self._spawns

    def _new_habits(self, others: Sequence[Habits]) -> Habits:
        """Start on a new opponent, who is taken to be where the fighting has been."""
        assert self.layout, "habits are asked for only on a map with a layout"
        habits = Habits.blend(self._map_name, self.layout, others)
        hotspots = self.memory.heat(self._map_name)[:_HOTSPOTS_USED] if self.settings.learn else ()
        all_fights = sum(hotspot.weight for hotspot in hotspots)
        seconds_per_fight = min(_HOTSPOT_S, _MOST_HOTSPOT_S / max(all_fights, 1.0))
        for position, fights in hotspots:
            habits.present_s[self.layout.region_at(position)] += fights * seconds_per_fight
        return habits

    def _fit_layout(self, world: World) -> Layout | None:
        navigation = world.navigation
        is_current = self.layout is not None and self.layout.navigation is navigation
        if is_current and not world.events_of(MapStarted):
            return self.layout
        self._tracks.clear()
        self._died_at.clear()
        self._prospects = None
        self._map_name = world.map_name.lower()
        self.layout = Layout(world, navigation) if navigation else None
        self._walks = None
        self._poses.clear()
        return self.layout

    def _note_events(self, world: World, layout: Layout) -> None:
        for event in world.events:
            if isinstance(event, (Kill, Spawned)):
                self._prospects = None
            if isinstance(event, Kill):
                self._died_at[event.victim] = event.position
                self._drop_track(world, layout, event.victim)
            elif isinstance(event, DamageTaken) and event.attacker in self._tracks:
                self._tracks[event.attacker].attacked_from = attack_direction(world, event)

    def _learn_from_events(self, world: World, layout: Layout) -> None:
        for event in world.events:
            if isinstance(event, Spawned):
                self._spawn_models().model_to_train(world, None).note(event.position)
            elif isinstance(event, DamageTaken) and event.attacker in self._tracks:
                habits = self._habits_to_train(world, layout, event.attacker)
                habits.taken[layout.region_at(world.me.position)] += event.amount
            elif isinstance(event, ShotResolved) and event.victim in self._tracks:
                habits = self._habits_to_train(world, layout, event.victim)
                habits.dealt[layout.region_at(world.me.position)] += event.damage

    def _habits_to_train(self, world: World, layout: Layout, enemy: int) -> Habits:
        habits = self._habit_models().model_to_train(world, enemy)
        habits.fit(layout)
        return habits

    def _choose_tracks(self, world: World, layout: Layout) -> None:
        enemies = list(world.enemies)
        is_played_for_ground = world.mode.has_objectives  # where the objectives say best where enemies will be
        most_tracked = 1 if is_played_for_ground else self.settings.tracked
        living = [enemy for enemy in enemies if enemy.alive] if len(enemies) <= _CROWD else []
        living.sort(key=lambda enemy: self._remoteness_ms(world, enemy))
        chosen = [enemy.id for enemy in living[:most_tracked]]
        for number in self._tracks.keys() - chosen:
            self._drop_track(world, layout, number)
        for number in chosen:
            if number not in self._tracks:
                track = self._tracks[number] = _Track(self._new_belief(world, layout, number), world.time_ms - TICK_MS)
                self._tick(world, layout, number, track)
        for enemy in living:
            self._died_at.pop(enemy.id, None)

    def _remoteness_ms(self, world: World, enemy: Player) -> float:
        contact = self.contacts.by_id.get(enemy.id)
        remoteness_ms: float = _UNNOTICED_AGE_MS
        if contact:
            age_ms = world.time_ms - contact.time_ms
            remoteness_ms = age_ms + _MS_PER_UNIT * math.dist(world.me.position, contact.position)
        return remoteness_ms - _TRACKED_BONUS_MS if enemy.id in self._tracks else remoteness_ms

    def _new_belief(self, world: World, layout: Layout, enemy: int) -> Belief:
        contact = self.contacts.by_id.get(enemy)
        has_just_spawned = enemy in self._died_at
        if contact and is_recent(world, contact.time_ms, _FRESH_CONTACT_MS):
            fits = evidence.of_contact(layout, contact)
            start = fits / fits.sum()
        elif has_just_spawned:
            start = self._spawn_models().model_for(world, None).chances(layout, self._died_at[enemy])
        else:
            start = self.habits_of(world, layout, enemy).presence(layout)
        self._walks = self._walks or Walks(layout)
        return Belief(layout, self._walks, start, has_just_spawned=has_just_spawned)

    def _drop_track(self, world: World, layout: Layout, enemy: int) -> None:
        track = self._tracks.pop(enemy, None)
        if track and enemy in world.players_by_id:
            self._learn(world, layout, enemy, track.belief)

    def _tick(self, world: World, layout: Layout, enemy: int, track: _Track) -> None:
        contact = self.contacts.by_id.get(enemy)
        was_noticed = contact is not None and contact.time_ms > track.ticked_ms
        if contact and was_noticed:
            fits = evidence.of_contact(layout, contact)
        elif track.attacked_from:
            fits = evidence.of_attack(world, layout, track.attacked_from)
        elif pose := self._pose_noticed(world):
            fits = evidence.of_nothing(layout, *pose, self.contacts.hearing)
        else:
            fits = np.ones_like(layout.floor_shares)
        track.belief.advance(world, self.habits_of(world, layout, enemy), fits)
        track.ticked_ms, track.attacked_from = world.time_ms, None
        if track.belief.is_ripe(was_noticed):
            self._learn(world, layout, enemy, track.belief)

    def _pose_noticed(self, world: World) -> tuple[Vec3, Vec3] | None:
        """Return our latest place and facing of which all that they showed has reached us."""
        for time_ms, position, yaw_deg, pitch_deg in reversed(self._poses):
            if world.time_ms - time_ms >= self.character.reaction_ms:
                return position, Vec3.from_angles(yaw_deg, pitch_deg)
        return None

    def _learn(self, world: World, layout: Layout, enemy: int, belief: Belief) -> None:
        if self.settings.learn:
            habits = self._habits_to_train(world, layout, enemy)
            habits.fade(0.5 ** (belief.teach(habits) / self.settings.half_life_s))


def compile_places() -> None:
    """Have the kernels ready before a game begins. The first call blocks."""
    compile_stepping()
    compile_hindsight()
    compile_prospects()
    evidence.compile_evidence()


def _place_ahead(world: World) -> Vec3:
    """Return where our path leads in about half a second."""
    here = world.me.position
    path = world.trip.path if world.trip else ()
    for point in path:
        if math.dist(here, point) >= _AHEAD_DISTANCE:
            return point
    if path:
        return path[-1]
    drift = world.me.velocity.flat() * (_AHEAD_DISTANCE / RUN_SPEED)
    return world.terrain.trace(here, here + drift).end
