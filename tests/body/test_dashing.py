"""Strafe jumps, other players and ledges, against the movement model."""

import numpy as np
import pytest
from PIL import Image

from botclient.body.manner import Manner
from botclient.games.quake3.maps.picture import draw_map
from botclient.world.intent import Pace
from botclient.world.navigation import TripStatus
from botclient.world.terrain import Motion
from botclient.world.vector import ZERO, Vec3
from tests.body.test_machines_live import terrace, train
from tests.body.test_steering import Walker
from tests.toy_maps import ToyMap, on_floor, yard

END = on_floor(2370, 0)


def causeway():
    """A long floor with the void on all sides."""
    return ToyMap().floor(-256, -96, 2400, 96).spawn(-200, 0)


def cross(manner):
    """Return the walker at the end of the causeway, and how often it jumped."""
    walker, jumps = Walker(causeway(), manner), []
    assert walker.go(END, lambda steering: jumps.append(steering.jump)) is TripStatus.REACHED
    return walker, sum(jumps)


def test_more_skill_arrives_sooner_and_still_stops_at_the_edge():
    walkers = [cross(Manner(strafing))[0] for strafing in (0.0, 0.5, 1.0)]
    assert walkers[0].time_ms > walkers[1].time_ms > walkers[2].time_ms
    assert walkers[2].time_ms < 0.7 * walkers[0].time_ms
    assert not any(walker.terrain.settle(walker.motion, ZERO).hazard for walker in walkers)


def test_a_quiet_bot_does_not_jump():
    assert cross(Manner(1.0))[1] > 3
    assert cross(Manner(1.0, Pace.QUIET))[1] == 0


@pytest.mark.parametrize("side", [1, -1])
def test_a_bot_that_is_hit_in_a_jump_steers_back_over_the_floor(side):
    walker, hits = Walker(causeway(), Manner(1.0)), []

    def hit_once(steering):
        if steering.jump and not hits:
            hits.append(walker.time_ms)
            push = Vec3(0, 190 * side, 150)
            walker.motion = walker.motion._replace(velocity=walker.motion.velocity + push, knockback_ms=100)
            assert walker.terrain.settle(walker.motion, ZERO).hazard

    assert walker.go(END, hit_once) is TripStatus.REACHED
    assert hits


@pytest.mark.parametrize("strafing", [0.0, 1.0])
def test_a_bot_goes_round_another_player(strafing):
    other, gaps = on_floor(600, 0), []
    walker = Walker(causeway(), Manner(strafing, others=[other]))
    walker.go(END, lambda steering: gaps.append(max(map(abs, (walker.motion.position - other).flat()))))
    assert 30 < min(gaps) < 96


def test_a_bot_leaves_a_walled_shelf_that_has_no_point():
    toy = yard().floor(-350, -200, -100, -100, 300).box((-350, -216, 300), (-100, -200, 420))
    walker = Walker(toy.box((-350, -100, 300), (-100, -84, 420)).box((-116, -200, 300), (-100, -100, 420)))
    walker.motion = Motion(on_floor(-200, -150, 300), ZERO, True)
    assert walker.go(on_floor(-100, 0)) is TripStatus.REACHED
    assert walker.time_ms < 7000


def test_travel_times_allow_for_strafing_and_for_rocket_jumps():
    navigation, start, top = terrace().level().navigation(), on_floor(-200, 0), on_floor(160, 48, 160)
    running = navigation.travel_seconds(start, on_floor(900, -48))
    assert navigation.needs_rocket_jump(start, top)
    assert navigation.travel_seconds(start, top) == np.inf
    navigation.set_abilities(1.0, can_rocket_jump=True, is_hasty=False)
    assert navigation.travel_seconds(start, on_floor(900, -48)) == pytest.approx(0.8 * running)
    assert navigation.travel_seconds(start, top) < 6
    assert sum(link.health for link in navigation.route(navigation.nearest(start), navigation.nearest(top))) == 50


@pytest.mark.parametrize(("toy", "colour"), [(train, (0, 160, 190)), (terrace, (225, 40, 30))])
def test_the_picture_shows_rides_and_rocket_jumps(toy, colour, tmp_path):
    def pixels_of_colour(level):
        draw_map(level, tmp_path / "plan.png")
        pixels = np.array(Image.open(tmp_path / "plan.png").convert("RGB"), int)[:, :-250]  # without the legend
        return (np.abs(pixels - colour).max(axis=2) < 70).sum()

    assert pixels_of_colour(toy().level()) > pixels_of_colour(causeway().level()) + 8
