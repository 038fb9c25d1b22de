"""What brains publish, and what is kept of it."""

import json
import math

import numpy as np
import pytest

from botclient import Brain, Branch, Display, Kill, MapStarted, Mode, Recording, Team, Vec3, make_world
from botclient.bot.registry import make_brain
from botclient.viewer.heat_history import MAX_MOMENTS
from botclient.viewer.series import MAX_SAMPLES, MAX_SCORE_CHANGES, SeriesRecorder
from botclient.viewer.views import ViewBuilder
from botclient.world import display as limits
from tests.recordings import path_of


class Clock(Brain):
    def step(self, world):
        return None

    def show(self, world, display):
        display.series("Time", {"seconds": world.time_ms // 1000})
        display.mark(world.me.position, "here")
        raise ValueError("and then it fails")


def test_a_display_keeps_only_what_json_can_hold_and_only_so_much():
    display = Display()
    display.values("v", {"nan": math.nan, "numpy": np.float32(0.5), "text": "a\x1b[2J"})
    display.series("s", {"inf": math.inf, "one": np.int64(1)})
    display.mark(Vec3(math.nan, 0, 0))
    assert (display.tables, display.marks) == ({"v": {"numpy": 0.5, "text": "a[2J"}}, [])
    assert json.dumps(list(display.charts.values()), allow_nan=False) == '[{"one": 1.0}]'

    endless = []
    endless += [Branch("again", 1, 1, endless)] * 3
    display.tree("t", endless)
    for _ in range(1000):
        display.line([Vec3(0, 0, 0)] * 1000)
    assert len(display.trees["t"]) == limits.MAX_TREE_NODES
    assert (len(display.marks), len(display.marks[0]["points"])) == (limits.MAX_MARKS, limits.MAX_LINE_POINTS)


def test_a_heat_map_keeps_its_hottest_usable_spots_and_a_series_their_mean():
    class Warm(Brain):
        def step(self, world):
            return None

        def show(self, world, display):
            unusable = [(Vec3(math.nan, 0, 0), 500), (Vec3(0, 0, 0), math.inf), (Vec3(0, 0, 0), -1)]
            display.heat("h", [*unusable, *((Vec3(64 * number, 0, 0), number) for number in range(200))])

    display, world = Display(), make_world(time_ms=0, events=[MapStarted(0, "open_ground")])
    Warm().show(world, display)
    assert len(display.heat_maps["h"]) == limits.MAX_HEAT_SPOTS
    assert display.heat_maps["h"][0] == (64 * 199, 0, 0, 199)

    recorder = SeriesRecorder(Warm())
    for world.time_ms in range(0, 600_001, 1000):
        recorder.note(world)
        world.events = []
    kept = recorder.close()[0].heat_maps["h"]
    assert kept.mean[0] == (64 * 199, 0, 0, 100)
    assert MAX_MOMENTS / 2 <= len(kept.moments) <= MAX_MOMENTS


def test_a_show_that_raises_keeps_what_it_drew():
    assert [mark["label"] for mark in ViewBuilder(Clock()).view(make_world(), None)["mind"]["marks"]] == ["here"]


def test_a_long_series_is_thinned_and_still_spans_the_match():
    recorder, world = SeriesRecorder(Clock()), make_world(time_ms=0, events=[MapStarted(0, "open_ground")])
    for world.time_ms in range(0, 3_600_001, 1000):
        recorder.note(world)
        world.events = []
    samples = recorder.close()[0].charts[0].samples
    assert MAX_SAMPLES / 2 <= len(samples) <= MAX_SAMPLES + 1
    assert (samples[0], samples[-1]) == ((0, {"seconds": 0}), (3_600_000, {"seconds": 3600}))


def test_endless_changes_of_score_keep_the_first_ones_and_the_last():
    recorder, world = SeriesRecorder(), make_world(events=[MapStarted(0, "open_ground")])
    for score in range(MAX_SCORE_CHANGES + 5):
        world.team_scores = {Team.RED: score}
        recorder.note(world)
        world.events = []
    kept = [scores[Team.RED] for _, scores in recorder.close()[0].team_scores]
    assert kept == [*range(MAX_SCORE_CHANGES - 1), score]


def test_players_who_share_a_name_are_kept_apart():
    recorder, world = SeriesRecorder(), make_world(enemies=[(100, 0, 0), (200, 0, 0)])
    world.players_by_id[1].name = world.players_by_id[2].name = "Grunt"
    world.events = [MapStarted(0, "open_ground"), Kill(0, 2, 1, "MOD_ROCKET")]
    recorder.note(world)
    (account,) = recorder.close()
    assert (account.deaths[0].killer, account.deaths[0].victim) == ("Grunt (2)", "Grunt")
    assert list(account.teams) == ["me", "Grunt", "Grunt (2)"]


def test_scores_follow_kills_between_the_servers_reports():
    world, view_builder = make_world(enemies=[(100, 0, 0)], teammates=[(0, 100, 0), (0, 200, 0)]), ViewBuilder()
    mate, other_mate = (each.id for each in world.teammates)
    (enemy,) = (each.id for each in world.enemies)
    world.players_by_id[enemy].score = 5
    view_builder.note(world)
    world.events = [Kill(0, enemy, mate, "MOD_ROCKET"), Kill(0, mate, other_mate, "MOD_ROCKET")]
    world.events.append(Kill(0, None, other_mate, "MOD_LAVA"))
    view_builder.note(world)
    scores = {each["id"]: each["score"] for each in view_builder.view(world, None)["players"]}
    assert scores == {0: 0, enemy: 6, mate: -1, other_mate: -1}


@pytest.mark.parametrize(
    ("settings", "published"),
    [
        ({}, {"Weapon ratings", "Each weapon's worth, as a multiple of the hit model's"}),
        ({"weapons": "fuzzy"}, {"Weapon ratings", "Perceptron weights, mean over opponents"}),
        ({"weapons": "tree"}, {"Weapon ratings", "Weapon fitness"}),
        ({"tactics": "tap", "commander": "sap"}, {"Personality", "Strategy weights", "Orders"}),
    ],
)
def test_shipped_parts_publish_without_changing_what_they_decide(settings, published):
    def play(is_shown):
        brain, intents, titles = make_brain("adaptive", "human", seed=1, settings=settings), [], set()
        for world, _ in Recording(path_of("modern-pure")).steps(use_map=False):
            world.mode = Mode.TDM if "commander" in settings else world.mode
            intents.append(repr(brain.step(world)))
            if is_shown:
                brain.show(world, display := Display())
                titles |= {*display.tables, *(title for title, _ in display.charts), *display.trees}
        brain.finish()
        return intents, {title.partition(" against")[0] for title in titles}

    (unwatched, _), (intents, titles) = play(False), play(True)
    assert intents == unwatched
    assert published <= titles
