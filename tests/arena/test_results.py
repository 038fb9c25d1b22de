"""A result is right or refused, and a finished match is not lost."""

import asyncio
import errno
import json
import os
import re

import pytest

from botclient import Entrant, Match, MatchPlan, MatchResult, Mode, Native, NotSaved, ServerError, ServerOptions
from botclient.arena import match_folder
from botclient.arena.judge import LOG_FILE
from botclient.errors import UsageError
from botclient.games.recordings.record_file import RecordFile, check_writable

pytestmark = pytest.mark.usefixtures("game_data")

INSTAGIB = {"g_instantgib": 1}


def brawl(minutes=0.4, mode=Mode.FFA, **cvars):
    players = [Entrant("breaker", "champion"), *[Native("Sarge", 5)] * 5]
    return Match(MatchPlan(players, minutes, server=ServerOptions("oa_dm4", mode, "max", cvars=INSTAGIB | cvars)))


@pytest.mark.parametrize("mode", [Mode.FFA, Mode.TDM])
async def test_a_frag_limit_restarts_the_game_and_every_round_counts(mode, tmp_path):
    result = await brawl(2, mode, fraglimit=2).play(tmp_path, record=None)
    rounds = (tmp_path / LOG_FILE).read_text().split("InitGame")[2:]
    assert len(rounds) > 1
    assert sum(player.deaths for player in result.players) == sum(each.count(" Kill: ") for each in rounds)
    last_scores = [dict(re.findall(r"(\S+) now has (-?\d+) points", each)) for each in rounds]
    for player in result.players:
        assert player.score == sum(int(scores.get(player.name, 0)) for scores in last_scores)


@pytest.mark.parametrize("lost", [b" Kill: ", b" Item: "])
async def test_a_log_that_lacks_lines_gives_no_result(lost, tmp_path, monkeypatch):
    match = brawl(g_instantgib=int(lost == b" Kill: "))
    ask = match._get_final_scores

    async def lose_lines_and_ask():
        lines = match.server.log_path.read_bytes().splitlines(keepends=True)
        blanked = [b" " * (len(line) - 1) + b"\n" if lost in line else line for line in lines]
        assert blanked[len(lines) // 2 :] != lines[len(lines) // 2 :]
        with match.server.log_path.open("r+b") as file:
            file.write(b"".join(blanked))
        await ask()

    monkeypatch.setattr(match, "_get_final_scores", lose_lines_and_ask)
    with pytest.raises(ServerError, match="kills that our bots saw" if lost == b" Kill: " else "lacks some lines"):
        await match.play(tmp_path)
    assert not (tmp_path / "result.json").exists()


async def test_a_full_disk_does_not_lose_the_result(tmp_path, monkeypatch):
    def no_room(*arguments):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setenv("BOTCLIENT_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(MatchResult, "save", no_room)
    with pytest.raises(NotSaved, match="No space left") as raised:
        await brawl(0.05).play(tmp_path / "out")
    (rescued,) = (tmp_path / "home").rglob("*.json")
    assert str(rescued) in str(raised.value)
    assert len(json.loads(rescued.read_text())["players"]) == len(raised.value.result.players) == 6


async def test_a_folder_holds_the_earlier_match_until_the_next_is_whole(tmp_path):
    def contents():
        return {path.name: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}

    await brawl(0.05).play(tmp_path)
    (tmp_path / "report.html").write_text("of the first")
    first, second = contents(), brawl(10)
    playing = asyncio.create_task(second.play(tmp_path))
    while second.elapsed_ms < 1000 and not playing.done():
        await asyncio.sleep(0.01)
    assert contents() == first
    with pytest.raises(UsageError, match="Another bot is recording"):
        await brawl().play(tmp_path)
    playing.cancel()
    await asyncio.gather(playing, return_exceptions=True)
    assert contents() == first

    await brawl(0.1).play(tmp_path, record="third.pcap")
    assert set(contents()) == {"result.json", LOG_FILE, "third.pcap"}
    assert json.loads(contents()["result.json"])["minutes"] == 0.1
    assert not (tmp_path / match_folder.NEXT_MATCH).exists()


def test_a_recording_in_use_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "one.dm_71"
    first, second = RecordFile(path, append=False), RecordFile(path, append=False)
    first.open(b"header")
    for attempt in (lambda: check_writable(path), second.open):
        with pytest.raises(UsageError, match="Another bot is recording"):
            attempt()
    first.close()
    assert path.read_bytes() == b"header"
    second.open(b"new")
    second.close()
    assert path.read_bytes() == b"new"
