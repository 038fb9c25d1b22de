"""Every combination of parts plays on the real server."""

import pytest

from benchmarks.duels import duels, ours
from benchmarks.shots import judge_shots
from botclient import Entrant, Match, MatchPlan, Mode, Native, ServerOptions

pytestmark = pytest.mark.usefixtures("game_data")


@pytest.mark.parametrize("mode", [Mode.FFA, Mode.TDM])
async def test_brains_from_any_parts_collect_and_kill(mode):
    mixes = [
        ("adaptive", {}),
        ("adaptive", {"weapons": "tree", "navigation": "roam"}),
        ("sqlitebot", {}),
        ("sqlitebot", {"navigation": "control"}),
    ]
    players = [*(Entrant(brain, "champion", settings) for brain, settings in mixes), *[Native("Sarge", 1)] * 4]
    result = await Match(MatchPlan(players, 2, server=ServerOptions("aggressor", mode, "max"))).play()
    for player in result.players:
        if player.brain:
            assert (player.brain_failures, player.error) == (0, None)
            assert player.kills > 0
            assert player.items


def test_tracked_shots_agree_with_the_servers_damage_report():
    result, tallies = judge_shots(duels(Entrant("sqlitebot", "brawler"), 1, 4, ["aggressor"], skill=3)[0])
    shots, right, tracked, true = (
        sum(each[key] for each in tallies.values()) for key in ("shots", "right", "ours", "true")
    )
    assert shots == sum(record.shots for record in ours(result).weapons.values()) > 20
    assert right >= 0.9 * shots
    assert tracked == pytest.approx(true, rel=0.15)
