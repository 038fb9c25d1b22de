import math
import random

import numpy as np
import pytest
from PIL import Image

from botclient.errors import GameDataError
from botclient.games.quake3.maps.picture import draw_map
from botclient.navigation.cache import cache_path, read_graph, write_graph
from botclient.navigation.graph import LINK, POINT, NavGraph
from botclient.navigation.navigator import Navigator
from botclient.world.vector import Vec3
from tests.toy_maps import ToyMap, on_floor, yard

WEST, EAST, CELLAR = on_floor(-128, -192), on_floor(128, -192), on_floor(-256, 400, -200)


@pytest.fixture(autouse=True)
def _private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BOTCLIENT_CACHE", str(tmp_path))


@pytest.fixture(scope="module")
def level():
    return yard().floor(-384, 256, -128, 512, -200).level()


def test_travel_time_follows_the_way_round_a_wall(level):
    navigation = level.navigation()
    assert navigation.travel_seconds(WEST, EAST) == pytest.approx((2 * math.hypot(97, 335) + 62) / 320, rel=0.15)
    assert navigation.seconds_to(EAST)[navigation.nearest(WEST)] == navigation.travel_seconds(WEST, EAST)
    assert navigation.seconds_from(WEST)[navigation.nearest(EAST)] == pytest.approx(2.3, abs=0.5)


def test_a_place_with_no_way_back_is_no_goal(level):
    navigation, rng = level.navigation(), random.Random(0)
    assert navigation.position(navigation.nearest(CELLAR)).z < 0
    assert navigation.travel_seconds(WEST, CELLAR) == math.inf
    assert navigation.seconds_from(WEST)[navigation.nearest(CELLAR)] == math.inf
    assert all(navigation.position(navigation.random_point(rng)).z > 0 for _ in range(200))


def test_no_point_lies_in_lava(level):
    assert level.navigation().points[:, 0].max() < 520


def test_the_survey_knows_what_the_wall_hides(level):
    navigation = level.navigation()
    visible = navigation.visible_from(navigation.nearest(WEST))
    assert visible[navigation.nearest(on_floor(-400, 200))]
    assert not visible[navigation.nearest(EAST)]
    assert navigation.exposure[navigation.nearest(on_floor(0, 224))] > navigation.exposure[navigation.nearest(WEST)]


def test_taboos_and_marks_are_private_and_expire(level):
    ours, theirs = level.navigation(), level.navigation()
    start, goal = ours.nearest(WEST), ours.nearest(EAST)
    link = ours.route(start, goal)[3]
    ours.make_taboo(EAST, 1000)
    ours.mark_down(link, 1000)
    ours.set_time(950)
    assert ours.travel_seconds(WEST, EAST) == math.inf
    assert theirs.travel_seconds(WEST, EAST) < math.inf
    assert link not in ours.route(start, goal)
    assert link in theirs.route(start, goal)
    ours.set_time(1000)
    assert not ours.is_taboo(EAST)
    assert link in ours.route(start, goal)


def test_a_graph_needs_no_map_and_nearest_does_not_reach_through_walls():
    points, links = np.zeros(3, POINT), np.zeros(4, LINK)
    points["position"] = [(0, 0, 0), (300, 0, 0), (600, 0, 0)]
    links["start"], links["end"], links["seconds"], links["switch"] = [0, 1, 1, 2], [1, 0, 2, 1], 1.0, -1
    navigation = Navigator(NavGraph(points, links, np.ones((1, 1), bool)), lambda a, b: (a.x < 580) == (b.x < 580))
    assert navigation.travel_seconds(Vec3(10, 0, 0), Vec3(600, 0, 0)) == 2.0
    assert navigation.nearest(Vec3(570, 0, 0)) == 1
    links["end"][0] = 3
    with pytest.raises(ValueError, match="out of range"):
        NavGraph(points, links, np.ones((1, 1), bool))


def test_a_second_load_reads_the_cache_and_builds_nothing():
    stages = []
    built = yard().level().graph(lambda stage, done: stages.append((stage, done)))
    assert stages[-1] == ("Surveying", 1.0)
    loaded = yard().level().graph(lambda stage, done: pytest.fail("it was built again"))
    assert np.array_equal(loaded.link_table, built.link_table)
    assert np.array_equal(loaded.sight, built.sight)


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:999], lambda data: data[:999] + b"x" + data[1000:]]
)
def test_a_damaged_cache_is_built_again(level, damage):
    path = cache_path(level.checksum, 0)
    write_graph(path, level.graph())
    path.write_bytes(damage(path.read_bytes()))
    assert read_graph(path) is None


def test_a_cache_that_cannot_be_written_does_no_harm(tmp_path):
    (tmp_path / "navigation").write_text("a file where the folder should be")
    assert len(yard().level().graph().points) > 400


def test_a_map_with_nowhere_to_stand_says_so():
    with pytest.raises(GameDataError, match="no spawn point"):
        ToyMap().floor(0, 0, 64, 64).spawn(900, 900).level().graph()


def test_the_picture_shows_hotspots(level, tmp_path):
    def reddish_pixels(hotspots):
        draw_map(level, tmp_path / "plan.png", hotspots)
        pixels = np.array(Image.open(tmp_path / "plan.png"), int)
        return (pixels[..., 0] > pixels[..., 1] + 40).sum()

    assert reddish_pixels([(EAST, 3.0)]) > reddish_pixels([]) + 10_000
