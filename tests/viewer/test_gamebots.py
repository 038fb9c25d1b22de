"""The viewer and the report know no game: here they show Unreal Tournament, on the stand-in server."""

import gzip
import json

from botclient import Bot, JoinOptions, Kill, Recording
from botclient.bot.registry import make_brain
from botclient.viewer.live import LocalSource
from botclient.viewer.playback import Playback
from botclient.viewer.report import Reporter
from tests.stand_in.server import StandIn


async def test_a_session_is_shown_live_replayed_and_reported(tmp_path):
    path, frames = tmp_path / "session.gamebots", []
    bot = Bot(make_brain("adaptive", "champion"), JoinOptions(name="Ada", record=path))
    source = LocalSource([bot])

    def watch(world, _):
        frames.append(source.frame(None))
        if world.events_of(Kill) and frames[-1] and frames[-1]["plan"]:
            bot.played_ms = 10**9

    bot.listeners.append(watch)
    async with StandIn() as server:
        server.game.add("native")
        await bot.play(server.address, 10)
    assert source.plan(frames[-1]["plan"])["runs"]
    assert {player["name"] for player in frames[-1]["players"]} == {"Ada", "native"}

    playback = Playback(Recording(path))
    playback.build(make_brain("adaptive", "champion"))
    replayed = [frame for chunk in playback.chunks for frame in json.loads(gzip.decompress(chunk))]
    assert playback.contents()["plans"] == [frames[-1]["map"]]
    assert any(frame["mind"].get("path") for frame in replayed)

    assert Reporter().report(path)["rounds"][0]["deaths"]
