from botclient import Mode, Team
from brains import Adaptive
from tests.live import playing, until
from tests.stand_in.server import StandIn


async def test_a_bot_takes_a_domination_point_and_is_told_so():
    async with StandIn().play_double_domination() as server, playing(server.address, Adaptive(), team=Team.BLUE) as bot:
        await until(lambda: any(place.team is Team.BLUE for place in bot.link.world.objectives), bot)
        world = bot.link.world
        assert world.mode is Mode.DOUBLE_DOMINATION
        assert {place.name: place.team is Team.BLUE for place in world.objectives} == {
            name: holder == 1 for name, holder in server.game.holders.items()
        }
