"""The follower against the movement model. `tests/arena/test_tour.py` puts both before the real server."""

import random

import pytest

from botclient.body.follower import PathFollower
from botclient.body.manner import PLAIN_RUN, Manner
from botclient.body.safety import keep_safe
from botclient.navigation.navigator import Navigator
from botclient.world.navigation import TripStatus
from botclient.world.terrain import Motion
from botclient.world.vector import ZERO, Vec3
from tests.toy_maps import ToyMap, on_floor, yard


class Walker:
    def __init__(self, toy, manner=PLAIN_RUN):
        self.manner = manner
        self.level = toy.level()
        self.terrain = self.level.terrain()
        self.navigation = Navigator(self.level.build_graph(), self.terrain.line_of_sight)
        self.motion = Motion(self.level.spawn_points[0], ZERO, False)
        self.follower, self.time_ms = PathFollower(), 0

    def go(self, goal, each_step=lambda steering: None):
        while self.time_ms < 30_000:
            steering = self.follower.follow(
                self.time_ms, self.motion, self.terrain, self.navigation, goal, manner=self.manner
            )
            if steering.trip.status is not TripStatus.MOVING:
                return steering.trip.status
            self.motion, hazard, _ = self.terrain.simulate(
                self.motion, steering.move, 50, steering.jump, steering.crouch
            )
            assert not hazard
            self.time_ms += 50
            each_step(steering)
        pytest.fail("the trip never ended")


def two_floors(gap, rise=0):
    return ToyMap().floor(-256, -96, 0, 96).floor(gap, -96, gap + 256, 96, rise).spawn(-200, 0)


def corridor():
    return two_floors(0).box((-256, -112, 0), (256, -96, 256)).box((-256, 96, 0), (256, 112, 256))


def with_pad():
    toy = two_floors(0, 200).entity("trigger_push", box=((-128, -32, 0), (-64, 32, 8)), target="apex")
    return toy.entity("target_position", (-20, 0, 260), targetname="apex")


def with_teleporters():
    toy = two_floors(600)
    for name, entrance, exit_x, yaw in (("there", -32, 650, 0), ("back", 824, -100, 180)):
        toy.entity("trigger_teleport", box=((entrance, 32, 0), (entrance + 32, 96, 96)), target=name)
        toy.entity("misc_teleporter_dest", (exit_x, -50, 25), targetname=name, angle=yaw)
    return toy


def with_pool():
    toy = ToyMap().box((-256, -96, -160), (0, 96, 0)).box((400, -96, -160), (656, 96, 0)).spawn(-200, 0)
    toy.box((0, -112, -160), (400, -96, 200)).box((0, 96, -160), (400, 112, 200))
    return toy.floor(0, -96, 400, 96, -128).box((0, -96, -128), (400, 96, -8), "water")


@pytest.mark.parametrize(
    ("toy", "goal"),
    [
        pytest.param(two_floors(200), on_floor(400, 0), id="gap"),
        pytest.param(two_floors(0, 44), on_floor(200, 0, 44), id="ledge"),
        pytest.param(corridor().box((-32, -96, 48), (32, 96, 256)), on_floor(200, 0), id="crawl"),
        pytest.param(two_floors(400).floor(0, 9, 400, 21), on_floor(600, 0), id="beam"),
        pytest.param(with_pad(), on_floor(200, 0, 200), id="pad"),
        pytest.param(with_teleporters(), on_floor(750, 0), id="teleporter"),
        pytest.param(with_pool(), on_floor(600, 0), id="pool"),
        pytest.param(with_pad().entity("item_quad", (-30, 0, 290), spawnflags=1), Vec3(-30, 0, 290), id="midair"),
    ],
)
@pytest.mark.parametrize("strafing", [0.0, 0.5, 1.0])
def test_a_bot_gets_there_and_back(toy, goal, strafing):
    walker = Walker(toy, Manner(strafing))
    assert walker.go(goal) is TripStatus.REACHED
    assert max(map(abs, walker.motion.position - goal)) <= 36
    assert walker.go(on_floor(-200, 0)) is TripStatus.REACHED


def test_a_bot_cuts_corners_at_nearly_full_speed():
    walker = Walker(yard())
    assert walker.go(on_floor(256, 0)) is TripStatus.REACHED
    shortest = 2 * Vec3(256 - 31, 143, 0).length + 62
    assert walker.time_ms / 1000 < shortest / 320 + 0.4


@pytest.mark.parametrize(
    ("toy", "goal"),
    [
        pytest.param(two_floors(400), on_floor(500, 0), id="across the void"),
        pytest.param(corridor().box((-8, -96, 0), (8, 96, 256)), on_floor(40, 0), id="behind a wall"),
        pytest.param(corridor(), Vec3(100, 0, 400), id="overhead"),
    ],
)
def test_a_goal_out_of_reach_has_no_path_and_becomes_taboo(toy, goal):
    walker = Walker(toy)
    assert walker.go(goal) is TripStatus.NO_PATH
    assert walker.time_ms < 3000
    assert walker.navigation.is_taboo(goal)


def test_a_door_that_never_opens_ends_as_stuck_within_seconds():
    walker = Walker(corridor().entity("func_door", box=((-8, -96, 0), (8, 96, 256)), angle=-1))
    assert walker.go(on_floor(200, 0)) is TripStatus.STUCK
    assert walker.time_ms < 10_000


def test_a_bot_presses_the_button_of_a_door():
    toy = corridor().entity("func_door", box=((-8, -96, 0), (8, 96, 256)), angle=-1, targetname="door", wait=-1)
    for x in (-150, 150):
        toy.entity("func_button", box=((x - 16, 88, 16), (x + 16, 96, 48)), target="door", angle=90)
    walker = Walker(toy)

    def work_the_door(steering):
        if walker.motion.position.y > 72 and abs(walker.motion.position.x + 150) < 31:
            walker.terrain.place_movers([(1, Vec3(0, 0, 250), ZERO)])

    assert walker.go(on_floor(200, 0), work_the_door) is TripStatus.REACHED


def test_a_bot_waits_clear_of_a_lift_and_rides_it_up():
    toy = ToyMap().floor(-400, -96, 128, 96).box((128, -96, -32), (384, 96, 200)).spawn(-200, 0)
    walker = Walker(toy.entity("func_plat", box=((0, -64, 184), (128, 64, 200)), height=196))
    lowest, offset, called_down = -196, 0, False

    def work_the_lift(steering):
        nonlocal offset, called_down
        position = walker.motion.position
        in_shaft = position.x > -15
        if not called_down and walker.time_ms > 4000:
            offset, called_down = lowest, True
        assert called_down or not in_shaft
        if in_shaft and offset < 0:
            rise = min(10, -offset)
            offset += rise
            walker.motion = walker.motion._replace(position=position.raised(rise))
        walker.terrain.place_movers([(1, Vec3(0, 0, offset), ZERO)])

    assert walker.go(on_floor(300, 0, 200), work_the_lift) is TripStatus.REACHED


@pytest.mark.parametrize("strafing", [0.0, 1.0])
def test_a_bot_recovers_from_knockback(strafing):
    walker = Walker(
        yard().box((-528, -272, 0), (528, -256, 128)).box((-528, 256, 0), (528, 272, 128)), Manner(strafing)
    )
    rng = random.Random(1)

    def hit(steering):
        if walker.time_ms % 700 == 0:
            push = Vec3.from_angles(rng.uniform(0, 360), 30) * 250
            walker.motion = walker.motion._replace(velocity=walker.motion.velocity + push, knockback_ms=100)

    assert walker.go(on_floor(200, -200), hit) is TripStatus.REACHED


def test_a_bot_catches_a_runner_that_hops_along_the_edge():
    walker = Walker(yard())
    for step in range(200):
        hop = 13 * abs(step % 14 - 7) if step < 80 else 0
        runner = on_floor(min(-100 + 8 * step, 400), 200 + step % 2).raised(hop)
        steering = walker.follower.follow(50 * step, walker.motion, walker.terrain, walker.navigation, runner)
        assert not steering.trip.failed
        walker.motion = walker.terrain.simulate(walker.motion, steering.move, 50, steering.jump).motion
    assert steering.trip.status is TripStatus.REACHED


def test_random_strafing_and_jumping_never_enters_a_hazard():
    terrain, rng = yard().level().terrain(), random.Random(2)
    motion, travelled = Motion(on_floor(400, 200), ZERO, True), 0.0
    for step in range(4000):
        if step % 25 == 0:
            wish = Vec3.from_angles(rng.uniform(0, 360))
        move, jump = keep_safe(terrain, motion, wish, rng.random() < 0.1)
        after, hazard, _ = terrain.simulate(motion, move, 50, jump)
        assert not hazard
        motion, travelled = after, travelled + after.position.distance_to(motion.position)
    assert travelled > 4000 * 16 * 0.5


def test_a_bot_knocked_toward_the_void_steers_back():
    terrain = yard().level().terrain()
    motion = Motion(on_floor(-400, 0).raised(10), Vec3(-200, 0, 330), False)
    assert terrain.settle(motion, ZERO).hazard
    for _ in range(60):
        motion, hazard, _ = terrain.simulate(motion, keep_safe(terrain, motion, ZERO)[0], 50)
        assert not hazard
    assert motion.on_ground
