import math

import pytest

from botclient import Bot, DamageTaken, Intent, JoinOptions, Kill, Pickup, ShotResolved, Vec3
from botclient.bot.registry import make_brain
from botclient.games.unreal import units
from botclient.memory.sqlite_memory import SqliteMemory
from tests.stand_in.driving import driving
from tests.stand_in.message_writer import MessageWriter
from tests.stand_in.server import StandIn

DIALECTS = pytest.mark.parametrize("dialect", ["UT2004", "UT3"])
LINKS = pytest.mark.parametrize(("dialect", "is_lagging"), [("UT2004", False), ("UT2004", True), ("UT3", False)])
EAST, NORTH = Vec3(1.0, 0.0, 0.0), Vec3(0.0, 1.0, 0.0)


def place(x, y, z=44):
    return units.origin((x, y, z))


def add_dummy(server, x, y):
    dummy = server.game.add("dummy", MessageWriter(server, lambda *lines: None))
    dummy.listener.pawn, dummy.auto_spawn = dummy, False
    server.game.spawn(dummy)
    dummy.at = x, y, 44
    return dummy


@pytest.mark.parametrize("name", ["breaker", "sqlitebot", "adaptive"])
async def test_a_shipped_brain_moves_collects_kills_and_learns(name, tmp_path):
    """It plays alone until it has two items, and then against a built-in bot. The server's counts are the judge."""
    with SqliteMemory(tmp_path / "memory.db") as memory:
        async with StandIn() as server:
            bot, pawns = Bot(make_brain(name, "human", 1, {}, memory), JoinOptions(name=name)), {}

            def watch(world, _):
                pawns.update({pawn.name: pawn for pawn in server.game.pawns})
                if len(pawns[name].taken) >= 2 and "native" not in pawns:
                    server.game.add("native")
                if bot.kills >= 2:
                    bot.played_ms = math.inf

            bot.listeners.append(watch)
            await bot.play(server.address, minutes=5)
    assert (server.ignored, bot.brain_failures) == ([], 0)
    assert len(pawns[name].taken) >= 2
    assert bot.kills == 2
    assert pawns["native"].deaths >= bot.kills
    with SqliteMemory(tmp_path / "memory.db") as reopened:
        assert bool(reopened.heat("DM-Hall")) == (name != "breaker")
        pages = reopened.recall("weapons.exchange/human").values()
        exchanges = [each for page in pages for each in page["tallies"].values()]
        assert any(exchange["totals"][0] > 0 for exchange in exchanges) == (name == "adaptive")
        assert bool(reopened.recall("places")) == (name == "adaptive")


@LINKS
async def test_the_body_takes_stairs_a_gap_a_double_jump_a_pad_a_lift_and_a_teleporter(dialect, is_lagging):
    async with driving(dialect=dialect) as bot:
        bot.server.is_lagging = is_lagging
        for start, goal in [
            ((700, 1100), place(150, 1100, 92)),
            ((1850, 1100), place(2300, 1100)),
            ((2100, 280), place(2700, 280, 164)),
            ((2700, 280), place(2500, 700)),
            ((500, 1500), place(200, 2000, 344)),
            ((1700, 2000), place(1100, 2000, 344)),
            ((1100, 2000), place(1700, 2000)),
            ((2500, 1500), place(4450, 200)),
        ]:
            await bot.put(*start)
            await bot.until(lambda goal=goal: bot.world.me.position.distance_to(goal) < 24, Intent(goal=goal), 100)
            await bot.step(times=8)
        assert bot.pawn.deaths == 0
        assert "JUMP {DoubleJump True} {Delay 0.36}" in bot.server.commands
        assert {"shield", "super_shield", "lightning_gun", "double_damage"} <= {each.item for each in bot.seen(Pickup)}
        assert bot.world.me.powerups == {"double_damage"}
        assert bot.world.me.ammo["lightning_gun"] == 15
        taken = bot.world.items.where(lambda item: item.name == "super_shield")[0]
        assert (taken.available, taken.timed) == (False, True)


@LINKS
async def test_rays_and_traces_show_walls_and_pits(dialect, is_lagging):
    async with driving(dialect=dialect) as bot:
        bot.server.is_lagging = is_lagging
        terrain, navigation = bot.world.terrain, bot.world.navigation
        await bot.put(1050, 1000)
        await bot.step(times=4)
        assert terrain.clearance(bot.world.me.position, EAST, 200) == pytest.approx(units.length(125), abs=16)
        assert terrain.clearance(bot.world.me.position, NORTH, 100) == 100
        assert not navigation.visible_from(navigation.nearest(place(900, 1100)))[navigation.nearest(place(1900, 1100))]
        assert navigation.visible_from(navigation.nearest(place(1900, 300)))[navigation.nearest(place(1900, 1100))]
        await bot.put(1750, 1000)
        for _ in range(20):  # straight for the pit
            await bot.step(Intent(move=EAST))
            assert not bot.pawn.falling
        assert bot.pawn.at[0] > 1900
        assert bot.world.navigation.travel_seconds(place(900, 1100), place(1900, 1100)) > 1000 / 440 * 1.1


@DIALECTS
@pytest.mark.parametrize(
    ("gun", "weapon", "alternate", "damage"),
    [
        ("ShockRifle", "shock_rifle", False, 45),
        ("Minigun", "minigun", True, 15),
        ("LinkGun", "link_gun", False, 30),
        ("RocketLauncher", "rocket_launcher", False, 63),  # a hit does not tell how near it burst
    ],
)
async def test_shot_feedback_agrees_with_the_server(dialect, gun, weapon, alternate, damage):
    async with driving(dialect=dialect) as bot:
        await bot.put(1000, 650)
        dummy = add_dummy(bot.server, 1600, 650)
        bot.server.game.give(bot.pawn, gun)
        bot.pawn.listener.started_with(gun)
        await bot.step(Intent(aim=place(1600, 650), weapon=weapon), times=15)
        (enemy,) = bot.world.enemies.visible()
        await bot.until(lambda: not dummy.alive, Intent(aim=enemy, fire=True, alt_fire=alternate, weapon=weapon))
        await bot.step(times=30)
        shots = bot.seen(ShotResolved)
        assert len(shots) == bot.pawn.shots
        gun_mode = bot.world.weapons[weapon]
        hits = bot.pawn.damage_dealt / (gun_mode.alternate if alternate else gun_mode).damage
        assert [shot.damage for shot in shots if shot.hit] == [pytest.approx(damage)] * round(hits)
        assert [(shot.weapon, shot.victim) for shot in shots if shot.killed] == [(weapon, enemy.id)]
        assert shots[0].situation.distance == pytest.approx(units.length(600), abs=1)
        assert [(kill.killer, kill.victim, kill.weapon) for kill in bot.seen(Kill)] == [(0, enemy.id, weapon)]


async def test_our_own_splash_is_self_damage():
    async with driving() as bot:
        await bot.put(1100, 1000)
        bot.server.game.give(bot.pawn, "RocketLauncher")
        bot.pawn.listener.started_with("RocketLauncher")
        intent = Intent(aim=place(1200, 1000), weapon="rocket_launcher")
        await bot.step(intent, times=15)
        intent.fire = True
        await bot.until(lambda: bot.seen(ShotResolved), intent)
        (shot,), (hurt,) = bot.seen(ShotResolved), bot.seen(DamageTaken)
        assert (shot.damage, shot.self_damage, hurt.amount) == (0, 100 - bot.pawn.health, 100 - bot.pawn.health)


@DIALECTS
async def test_left_is_left_and_a_dodge_goes_along_the_move(dialect):
    async with driving(dialect=dialect) as bot:
        await bot.put(1000, 600)
        ahead = bot.world.me.eye + EAST * 500
        await bot.step(Intent(aim=ahead), times=10)
        assert abs(math.remainder(bot.pawn.yaw, 65536)) < 100
        await bot.step(Intent(aim=ahead, move=EAST.left(), dodge=True))
        assert bot.pawn.velocity[1] < -600  # Unreal's +Y is to the right
        await bot.step(times=15)
        heights = []
        for _ in range(20):
            await bot.step(Intent(double_jump=not heights))
            heights.append(bot.pawn.at[2] - 44)
        assert max(heights) > 120


@DIALECTS
async def test_asking_to_respawn_for_some_steps_costs_one_life(dialect):
    async with driving(dialect=dialect) as bot:
        await bot.step(Intent(respawn=True), times=8)
        await bot.until(lambda: bot.seen(Kill) and bot.world.me.alive)
        assert [kill.victim for kill in bot.seen(Kill)] == [bot.world.me.id]
