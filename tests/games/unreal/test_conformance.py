"""Checks a server against what the client relies on. With BOTCLIENT_GAMEBOTS=host[:port] it is a real one.

Use an idle deathmatch server of your own. The test plays for about a minute, and changes none of its settings.
"""

import os
import random
from contextlib import AsyncExitStack

import pytest

from botclient import Intent, JoinOptions, Pickup, ShotFired, ShotResolved, Vec3, connect, turn_deg
from protocol.gamebots.line import Line, parse_line
from protocol.gamebots.records import MESSAGES
from tests.stand_in.driving import Driver
from tests.stand_in.server import StandIn

REAL_SERVER = os.environ.get("BOTCLIENT_GAMEBOTS", "").removeprefix("gamebots://")
_OPT_IN = pytest.mark.skipif(not REAL_SERVER, reason="set BOTCLIENT_GAMEBOTS=host[:port] to check a real server")


@pytest.mark.parametrize("kind", ["stand-in", pytest.param("real", marks=_OPT_IN)])
async def test_the_server_conforms(kind, tmp_path):
    file, password = tmp_path / "conformance.gamebots", os.environ.get("BOTCLIENT_PASSWORD", "")
    print(f"The session is recorded in {file}")
    async with AsyncExitStack() as stack:
        address = (
            f"gamebots://{REAL_SERVER}" if kind == "real" else (await stack.enter_async_context(StandIn())).address
        )
        link = await stack.enter_async_context(connect(address, JoinOptions(password=password, record=file)))
        await link.advance()
        bot = Driver(None, link)
        for check in (_check_the_start, _check_turning, _check_jumping, _check_firing, _check_trips):
            await check(bot)
    received = [parse_line(line[2:]) for line in file.read_bytes().splitlines() if line.startswith(b"< ")]
    unread = [line for line in received if line.name in MESSAGES.classes and isinstance(MESSAGES.decode(line), Line)]
    assert unread[:5] == [], "these lines lack a value that we require"
    assert sum(line.name == "TRC" for line in received) > 100, "traces are answered"


async def _check_the_start(bot):
    world = bot.world
    await bot.step(times=20)
    start_ms = world.time_ms
    await bot.step(times=20)
    assert world.time_ms - start_ms < 2500, "batches come at least ten times a second"
    assert world.me.on_ground, "a standing player has no vertical speed"
    assert world.me.can_fire(world.me.weapon), "the weapon in hand is one that was announced"
    assert world.navigation.roamable.mean() > 0.5, "most of the nav graph is one piece"
    assert 0 < world.navigation.exposure.mean() < 1, "the survey found both open and hidden pairs"
    floor = world.terrain.trace(world.me.eye, world.me.eye.raised(-200)).end
    assert world.me.position.z - floor.z == pytest.approx(24, abs=8)


async def _check_turning(bot):
    await bot.step(Intent(aim=bot.world.me.eye + Vec3.from_angles(60) * 1000), times=30)
    assert abs(turn_deg(bot.link._observer.map_state.server_yaw_deg, 60)) < 5, "the server turns us where we look"


async def _check_jumping(bot):
    start, heights = bot.world.me.position.z, []
    for step in range(25):
        await bot.step(Intent(jump=not step))
        heights.append(bot.world.me.position.z - start)
    assert max(heights) == pytest.approx(44, abs=10), "a jump is as high as we think"


async def _check_firing(bot):
    await bot.step(Intent(fire=True), times=20)
    await bot.step(times=20)
    assert len(bot.seen(ShotFired)) >= 2, "the trigger fires"
    assert len(bot.seen(ShotResolved)) == len(bot.seen(ShotFired)), "the trigger is let go"


async def _check_trips(bot):
    world, rng, speeds = bot.world, random.Random(0), []
    for _ in range(3):
        near = world.items.of_kind("weapon").available().where(lambda item: not world.me.can_fire(item.name))
        item = min(
            near, key=lambda item: world.navigation.travel_seconds(world.me.position, item.position), default=None
        )
        goal = item or world.navigation.position(world.navigation.random_point(rng))
        for _ in range(400):
            await bot.step(Intent(goal=goal))
            speeds.append(world.me.velocity.flat().length)
            if not world.trip or world.trip.status.value != "moving":
                break
    assert sorted(speeds)[len(speeds) // 2] == pytest.approx(320, abs=30), "a MOVE each step keeps full speed"
    assert any(each.player == world.me.id for each in bot.seen(Pickup)), "a trip to a weapon ends in taking it"
    other = next(name for name in world.me.ammo if name != world.me.weapon and world.me.can_fire(name))
    await bot.step(Intent(weapon=other), times=40)
    assert world.me.weapon == other, "weapons change by their inventory id"
