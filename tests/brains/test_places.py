"""The belief of where an unseen enemy is, on a real map, with players moved by the test."""

import numpy as np
import pytest

from botclient import STEP_MS, Character, DamageTaken, Display, Kill, Player, ShotResolved, Situation, Spawned, Vec3
from botclient.games.quake3.maps.level import load_level
from botclient.world.plain_memory import PlainMemory
from brains.contacts import Contacts
from brains.places.habits import Habits
from brains.places.places import Places
from brains.places.settings import PlaceSettings
from brains.places.walks import TICK_MS
from tests.worlds import duel

ENEMY = 1


class Watcher:
    """Stands at the best hidden point of a map, and keeps a belief about one enemy."""

    def __init__(self, game_data, memory=None, **settings):
        level = load_level(game_data, "aggressor")
        world = self.world = duel(enemy_at=None)
        world.map_name, world.terrain, world.navigation = "aggressor", level.terrain(), level.navigation()
        exposure = np.where(world.navigation.roamable, world.navigation.exposure, np.inf)
        world.me.position = world.navigation.position(int(exposure.argmin()))
        self.enemy = world.players_by_id[ENEMY] = Player(ENEMY, "enemy")
        self.memory, self.contacts = memory or PlainMemory(), Contacts(hearing=False)
        self.places = Places(PlaceSettings(**settings), Character(), self.memory, self.contacts)
        self.wait(0.25)
        self.layout = self.places.layout

    def wait(self, seconds, seen_in=None, events=()):
        for _ in range(round(seconds * 1000 / STEP_MS)):
            self.world.time_ms += STEP_MS
            self.world.events, events = list(events), ()
            self.enemy.visible = seen_in is not None
            if seen_in is not None:
                self.enemy.position = self.layout.middle(seen_in)
                self.enemy.last_seen_ms = self.enemy.last_sensed_ms = self.world.time_ms
            self.contacts.observe(self.world)
            self.places.observe(self.world)

    def watch_walk(self, cell, goal):
        while cell != goal:
            following = int(self.layout.following[cell, goal])
            self.wait(self.layout.seconds.item(cell, following), seen_in=cell)
            cell = following
        self.wait(0.5, seen_in=goal)

    def chance_near(self, cell, seconds=1.0):
        return self.places.beliefs[ENEMY].cells[self.layout.seconds[:, cell] <= seconds].sum()

    def distant_landmarks(self):
        """Return the landmark furthest from us, and one that is about three seconds from it."""
        landmarks, seconds = self.layout.landmarks, self.layout.seconds
        first = landmarks[seconds[self.layout.cell_at(self.world.me.position), landmarks].argmax()]
        return int(first), int(landmarks[abs(seconds[first, landmarks] - 3).argmin()])

    def habits(self):
        return self.places.habits_of(self.world, self.layout, ENEMY)


def test_cells_cover_the_graph_and_their_ways_arrive(game_data):
    navigation = load_level(game_data, "aggressor").navigation()
    cells = navigation.cells
    assert cells.of_point[cells.middles].tolist() == list(range(len(cells.middles)))
    starts = np.flatnonzero(np.isfinite(cells.seconds[:, 0]))
    assert len(starts) > 0.9 * len(cells.middles)
    for _ in cells.middles:
        starts = cells.following[starts, 0]
    assert set(starts) == {0}


def test_a_belief_starts_where_the_enemy_was_seen_and_spreads(game_data):
    watcher = Watcher(game_data)
    cell, _ = watcher.distant_landmarks()
    watcher.wait(0.5, seen_in=cell)
    assert watcher.chance_near(cell) > 0.95
    watcher.wait(5)
    assert watcher.chance_near(cell) < 0.5
    assert watcher.places.beliefs[ENEMY].cells.sum() == pytest.approx(1)


@pytest.mark.parametrize(("enemies", "beliefs"), [(2, 2), (8, 3), (9, 0)])
def test_the_enemy_in_view_is_tracked_and_in_a_crowd_nobody(game_data, enemies, beliefs):
    watcher = Watcher(game_data)
    for number in range(ENEMY + 1, ENEMY + enemies):
        watcher.world.players_by_id[number] = Player(number, f"enemy {number}")
    watcher.wait(1, seen_in=watcher.layout.cell_at(watcher.world.me.position))
    assert (ENEMY in watcher.places.beliefs) == bool(beliefs)
    assert len(watcher.places.beliefs) == beliefs


def test_a_belief_is_cleared_where_we_look(game_data):
    def chance_ahead(yaw_deg):
        watcher = Watcher(game_data)
        navigation, me = watcher.world.navigation, watcher.world.me
        me.position = navigation.position(int((navigation.exposure * navigation.roamable).argmax()))
        me.yaw_deg = yaw_deg
        watcher.wait(3)
        x, y, z = (watcher.layout.positions - me.position).T
        is_east_and_open = (x > np.hypot(y, z)) & (watcher.layout.seen_from(me.position) > 0.8)
        return watcher.places.beliefs[ENEMY].cells[is_east_and_open].sum()

    assert chance_ahead(yaw_deg=0) < 0.3 * chance_ahead(yaw_deg=180)


def chance_on_its_round(watcher, laps):
    start, goal = watcher.distant_landmarks()
    for _ in range(laps):
        watcher.watch_walk(start, goal)
        watcher.watch_walk(goal, start)
    watcher.wait(0.5, seen_in=start)
    watcher.wait(watcher.layout.seconds.item(start, goal))
    return watcher.chance_near(goal)


def test_an_opponents_round_is_learned_and_remembered(game_data):
    unlearned = chance_on_its_round(Watcher(game_data, learn=False), laps=8)
    watcher = Watcher(game_data)
    assert chance_on_its_round(watcher, laps=8) > 1.5 * unlearned
    watcher.places.finish()
    assert chance_on_its_round(Watcher(game_data, watcher.memory), laps=0) > 1.5 * unlearned
    assert any(
        line.startswith("heads for") for line in watcher.memory.recall("places")["aggressor", "enemy"]["summary"]
    )


def test_it_learns_where_fights_are_won_and_lost(game_data):
    watcher = Watcher(game_data)
    good, bad = map(watcher.layout.middle, watcher.distant_landmarks())
    watcher.world.me.position = good
    watcher.wait(0.05, events=[ShotResolved(0, 0, "rocket", Situation(100, 5), 0, damage=300, victim=ENEMY)])
    watcher.world.me.position = bad
    watcher.wait(0.05, events=[DamageTaken(0, 300, ENEMY, None)])
    prospects = watcher.places.prospects(watcher.world, ENEMY)
    assert prospects.edge_at(good) > 0.5
    assert prospects.edge_at(bad) < -0.5


def test_a_killed_enemy_is_expected_where_we_have_spawned(game_data):
    watcher = Watcher(game_data)
    spawn, _ = watcher.distant_landmarks()
    for _ in range(5):
        watcher.wait(0.05, events=[Spawned(0, watcher.layout.middle(spawn))])
    watcher.wait(0.3, events=[Kill(0, 0, ENEMY, "MOD_ROCKET", "rocket", watcher.world.me.position)])
    assert watcher.chance_near(spawn) > 0.7


def test_a_meeting_is_planned_in_sight_of_where_the_enemy_will_be(game_data):
    watcher = Watcher(game_data)
    cell, other = watcher.distant_landmarks()
    watcher.wait(40, seen_in=cell)
    watcher.world.me.position = watcher.layout.middle(other)
    meeting = watcher.places.prospects(watcher.world, ENEMY).meeting(wanted_distance=350)
    assert meeting.chance > 0.3
    assert watcher.layout.seen_from(meeting.place)[cell] > 0.3


def test_the_belief_shows_as_a_heat_map_only_while_the_enemy_is_unseen(game_data):
    watcher = Watcher(game_data)
    cell, _ = watcher.distant_landmarks()
    seen, unseen = Display(), Display()
    watcher.wait(0.5, seen_in=cell)
    watcher.places.show(watcher.world, seen)
    watcher.wait(0.25)
    watcher.places.show(watcher.world, unseen)
    assert seen.heat_maps == {}
    ((hottest, *_),) = unseen.heat_maps.values()
    assert Vec3(*hottest[:3]).distance_to(watcher.layout.middle(cell)) < 300


@pytest.mark.parametrize("damage", [{"places": [[0, 0]]}, {"picked": []}, {"dealt": None}, {"names": 3}])
def test_damaged_habits_are_refused(game_data, damage):
    stored = Watcher(game_data).habits().write()
    assert Habits.read(stored).write() == stored
    with pytest.raises((KeyError, TypeError, ValueError)):
        Habits.read(stored | damage)


def test_every_tracked_belief_keeps_up_when_the_brain_thinks_seldom(game_data):
    watcher = Watcher(game_data)
    for number in (ENEMY + 1, ENEMY + 2):
        watcher.world.players_by_id[number] = Player(number, f"enemy {number}")
    watcher.wait(1)
    for _ in range(3):
        before = {number: belief.cells for number, belief in watcher.places.beliefs.items()}
        watcher.world.time_ms += TICK_MS
        watcher.places.observe(watcher.world)
        assert sum(belief.cells is not before[number] for number, belief in watcher.places.beliefs.items()) == 3
