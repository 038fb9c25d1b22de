"""Rides, chains of switches and rocket jumps on a real server, each on a map that has no other way."""

import pytest

from botclient import Character, Intent, Pace, ServerOptions, Way
from botclient.arena.driving import alone, drive
from botclient.body.body import Body
from tests.games.quake3.files.test_own_servers_files import copy_of_game
from tests.games.quake3.maps.test_gamedata import write_pak
from tests.toy_maps import ToyMap, on_floor

HOME = on_floor(-200, 0)
FAR_SIDE = on_floor(1000, 0)


def chasm():
    toy = ToyMap().floor(-320, -128, 0, 128).floor(800, -128, 1120, 128).spawn(-200, 0)
    return toy.entity("trigger_hurt", box=((-2000, -2000, -900), (2000, 2000, -800)), dmg=999)


def train():
    toy = chasm().entity("func_train", (0, 0, 0), box=((-56, -56, -16), (56, 56, 0)), target="west", speed=150)
    toy.entity("path_corner", (120, 0, 0), targetname="west", target="east")
    return toy.entity("path_corner", (680, 0, 0), targetname="east", target="west")


def bobbing():
    deck = ((-64, -64, -16), (64, 64, 0))
    return chasm().entity("func_bobbing", (400, 0, 0), box=deck, spawnflags=1, height=300, speed=8)


def pendulum():
    deck = ((-80, -80, -1000), (80, 80, -984))
    return chasm().entity("func_pendulum", (400, 0, 950), box=deck, angle=90, speed=16)


def hall(length):
    toy = ToyMap().floor(-320, -96, length, 96).spawn(-200, 0)
    return toy.box((-320, -112, 0), (length, -96, 600)).box((-320, 96, 0), (length, 112, 600))


def button(toy, x, target):
    return toy.entity("func_button", box=((x - 16, 88, 16), (x + 16, 96, 48)), target=target, angle=90)


def called_lift():
    toy = hall(640).box((256, -96, 0), (640, 96, 320))
    toy.entity("func_door", box=((128, -96, 0), (256, 96, 320)), angle=-2, lip=10, speed=300, wait=3, targetname="lift")
    return button(toy, -100, "lift")


def chain_of_switches():
    """The button of the east door lies behind the west one."""
    toy = hall(1120).floor(-700, -96, -320, 96)
    for x, name in ((-300, "west"), (100, "east")):
        toy.entity("func_door", box=((x - 8, -96, 0), (x + 8, 96, 200)), angle=-1, targetname=name, wait=12)
    for x, name in ((-100, "west"), (-500, "west"), (-600, "east"), (300, "east")):
        button(toy, x, name)
    return toy


def terrace(stairs=False):
    """A floor 160 units up. With stairs, they begin at the far end of a long hall."""
    toy = hall(1500).box((100, 0, 128), (1100, 96, 160)).entity("weapon_rocketlauncher", (-200, 0, 24))
    for step in range(9 if stairs else 0):
        toy.box((1100, 0, 0), (1400 - 32 * step, 96, 16 * step + 16))
    return toy.entity("item_armor_body", (160, 48, 184))


@pytest.fixture
def options_for(game_data, tmp_path):
    def install(toy):
        base = copy_of_game(game_data, tmp_path / "game")
        write_pak(base / "toy.pk3", {"maps/toy.bsp": toy.build()})
        return ServerOptions("toy", speed="max", data=base)

    return install


async def go(match, seat, body, goal, pace=Pace.NORMAL):
    """Return whether the bot gets there alive within a minute."""
    for _ in range(1200):
        await drive(match, body.drive(seat.world, Intent(goal=goal, pace=pace)))
        if not seat.world.me.alive or (seat.world.trip and seat.world.trip.failed):
            return False
        if seat.world.me.position.distance_to(goal) < 32 and seat.world.me.on_ground:
            return True
    return False


@pytest.mark.parametrize(
    ("toy", "goal", "way"),
    [
        (train, FAR_SIDE, Way.RIDE),
        (bobbing, FAR_SIDE, Way.RIDE),
        (pendulum, FAR_SIDE, Way.RIDE),
        (called_lift, on_floor(500, 0, 320), Way.LIFT),
        (chain_of_switches, FAR_SIDE, Way.WALK),
    ],
)
async def test_a_bot_gets_there_and_back(options_for, toy, goal, way):
    async with alone(options_for(toy())) as (match, seat):
        navigation, body = seat.world.navigation, Body(seat.character)
        assert way in {link.way for link in navigation.route(navigation.nearest(HOME), navigation.nearest(goal))}
        assert await go(match, seat, body, goal)
        assert await go(match, seat, body, HOME)


@pytest.mark.parametrize(
    ("stairs", "pace", "strafing", "arrives", "is_hurt"),
    [
        (False, Pace.NORMAL, 1, True, True),
        (False, Pace.NORMAL, 0, False, False),
        (True, Pace.NORMAL, 1, True, False),
        (True, Pace.HASTE, 1, True, True),
    ],
)
async def test_a_rocket_jump_is_made_only_in_need_or_haste(options_for, stairs, pace, strafing, arrives, is_hurt):
    async with alone(options_for(terrace(stairs))) as (match, seat):
        body = Body(Character(strafing=strafing))
        while not seat.world.me.can_fire("rocket"):
            await drive(match, body.drive(seat.world, Intent()))
        assert await go(match, seat, body, on_floor(160, 48, 160), pace) == arrives
        assert (seat.world.me.health < 90) == is_hurt
