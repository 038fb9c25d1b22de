"""What links cost in health, and routes that put a price on it."""

import math

import numpy as np
import pytest

from botclient.navigation.cache import read_graph, write_graph
from botclient.navigation.graph import COST, NavGraph
from botclient.navigation.navigator import Navigator
from botclient.world.navigation import Way
from tests.toy_maps import ToyMap, on_floor

TOP, BOTTOM = on_floor(-64, 0, 320), on_floor(96, 0)


def cliff(height):
    return ToyMap().box((-128, -64, -32), (0, 64, height)).floor(0, -64, 640, 64).spawn(-64, 0, height)


def navigator(toy):
    level = toy.level()
    return Navigator(level.build_graph(), level.terrain().line_of_sight)


@pytest.fixture(scope="module")
def graph():
    """A cliff of 320, and a long way round: a walkway to the north, and stairs that come back beside it."""
    toy = cliff(320).floor(-128, 64, 0, 768, 320).floor(0, 704, 192, 768, 320).box((0, 64, 0), (64, 704, 640))
    for step in range(20):
        toy.floor(64, 672 - 32 * step, 192, 704 - 32 * step, 304 - 16 * step)
    return navigator(toy.box((192, 64, 0), (208, 768, 640))).graph


@pytest.fixture
def navigation(graph):
    return Navigator(graph, lambda start, end: True)


def health_of(navigation, **price):
    return sum(link.health for link in navigation.route(navigation.nearest(TOP), navigation.nearest(BOTTOM), **price))


@pytest.mark.parametrize(
    ("height", "water", "health"), [(240, False, 0), (260, False, 5), (390, False, 10), (390, True, 0)]
)
def test_a_drop_costs_what_its_landing_takes(height, water, health):
    toy = cliff(height).box((0, -128, 0), (704, 128, 96), "water") if water else cliff(height)
    graph = navigator(toy).graph
    links = [link for point in range(len(graph.points)) for link in graph.links_from(point)]
    off_the_cliff = [link for link in links if link.way is Way.DROP and graph.positions[link.start].z > height]
    assert {link.health for link in off_the_cliff if link.aim.z < height} == {health}
    assert not any(link.health for link in links if link.way is Way.WALK)


def test_a_priced_route_goes_round_a_damaging_drop(navigation):
    assert health_of(navigation) == 5
    assert health_of(navigation, seconds_per_health=2.0) == 0
    assert health_of(navigation) == 5


def test_a_low_price_is_paid_and_counted_in_the_estimate(navigation):
    assert health_of(navigation, seconds_per_health=0.1) == 5
    quickest = navigation.travel_seconds(TOP, BOTTOM)
    assert navigation.travel_seconds(TOP, BOTTOM, seconds_per_health=0.1) == pytest.approx(quickest + 0.5)


def test_exits_and_a_bot_with_marks_heed_the_price(navigation):
    goal = navigation.nearest(BOTTOM)
    route = navigation.route(navigation.nearest(TOP), goal)
    drop = next(link for link in route if link.health)
    assert navigation.exits(drop.start, goal)[0].health == 5
    assert navigation.exits(drop.start, goal, seconds_per_health=2.0)[0].health == 0
    navigation.mark_down(navigation.exits(goal, drop.start)[0])
    assert health_of(navigation) == 5
    assert health_of(navigation, seconds_per_health=2.0) == 0


@pytest.mark.parametrize("price", [-1.0, math.inf, math.nan])
def test_an_impossible_price_is_refused(navigation, price):
    with pytest.raises(ValueError, match="seconds_per_health"):
        health_of(navigation, seconds_per_health=price)


def test_the_cache_keeps_the_costs(graph, tmp_path):
    write_graph(tmp_path / "graph.npz", graph)
    assert health_of(Navigator(read_graph(tmp_path / "graph.npz"), lambda start, end: True)) == 5


def test_costs_that_do_not_fit_the_links_are_refused(graph):
    for costs in (np.zeros(1, COST), np.full(len(graph.link_table), -1, COST)):
        with pytest.raises(ValueError, match="cost"):
            NavGraph(graph.point_table, graph.link_table, graph.sight, costs=costs)
