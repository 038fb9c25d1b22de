"""The shipped brains do not stay on one spot, and can leave a trap."""

import random

import pytest

from botclient import STEP_MS, Intent, Kill, Spawned, Vec3, make_world
from brains.restlessness import LEAVE_AFTER_MS, RESPAWN_AFTER_MS, SPOT_RADIUS, Restlessness
from tests.live import Scripted, playing, server_with, tallies, until


def intents(restlessness, world, duration_ms):
    """Step a bot that wants to stand and fire, and that no move shifts."""
    amended = []
    for _ in range(duration_ms // STEP_MS):
        world.time_ms += STEP_MS
        amended.append(Intent(aim=Vec3(100, 0, 0), fire=True))
        restlessness.amend(world, amended[-1])
    return amended


def test_a_trapped_bot_struggles_while_it_fires_on_and_then_respawns():
    restlessness, world = Restlessness(random.Random(0)), make_world()
    assert not any(each.move or each.respawn for each in intents(restlessness, world, LEAVE_AFTER_MS))
    struggle = intents(restlessness, world, RESPAWN_AFTER_MS - LEAVE_AFTER_MS)
    assert all(each.jump and each.fire and not each.respawn for each in struggle)
    assert len({each.move for each in struggle}) > 5
    assert intents(restlessness, world, STEP_MS)[0].respawn


@pytest.mark.parametrize("change", ["moves away", "was dead", "new map"])
def test_the_count_starts_anew(change):
    restlessness, world = Restlessness(random.Random(0)), make_world()
    assert intents(restlessness, world, RESPAWN_AFTER_MS)[-1].move
    if change == "moves away":
        world.me.position = Vec3(SPOT_RADIUS + 1, 0, 0)
    else:
        world.time_ms += 1700 if change == "was dead" else -5000
    assert not any(each.move or each.respawn for each in intents(restlessness, world, LEAVE_AFTER_MS))


@pytest.mark.usefixtures("game_data")
async def test_a_bot_with_nothing_to_do_moves_on_by_the_map():
    restlessness, reasons = Restlessness(random.Random(0)), set()

    def stand(world):
        intent = Intent()
        restlessness.amend(world, intent)
        reasons.add(intent.reason)
        return intent

    async with server_with() as server, playing(server.address, Scripted()) as bot:
        start, bot.brain.script = bot.brain.world.me.position, stand
        await until(lambda: bot.brain.world.me.position.distance_to(start) > 2 * SPOT_RADIUS, bot)
    assert "moving on" in reasons


@pytest.mark.usefixtures("game_data")
async def test_asking_to_respawn_is_a_suicide_and_a_new_life():
    async with server_with() as server, playing(server.address, Scripted(), name="quitter") as bot:
        lives = len(bot.brain.seen(Spawned))
        bot.brain.script = lambda world: Intent(respawn=not bot.brain.seen(Kill))
        await until(lambda: bot.brain.seen(Kill) and len(bot.brain.seen(Spawned)) > lives, bot)
        assert [kill.means for kill in bot.brain.seen(Kill)] == ["MOD_SUICIDE"]
        assert tallies(server)["quitter"].suicides == 1
