"""Lockstep on the real server: every frame is 50 ms, and waits for every bot's move."""

import asyncio
import itertools
import os
import signal
import time

import pytest
from structlog.testing import capture_logs

from botclient.arena.match import FALLBACK_SPEED, Match
from botclient.arena.plan import Entrant, MatchPlan, Native
from botclient.errors import BotclientError, ServerError
from botclient.games.hosting import ServerOptions
from botclient.games.quake3.server import lockstep
from botclient.games.quake3.server.hosting import MAX_BUILT_IN_BOTS
from botclient.world.state import STEP_MS
from protocol.quake3.fields import PLAYER
from protocol.quake3.netchan import Reassembler

pytestmark = pytest.mark.usefixtures("game_data")

# The lengths of the faults that are injected. No test depends on them being met exactly.
SLOW_STEP_S = 0.4
STALL_S = 0.3


def make_match(players, steps):
    return Match(MatchPlan(players, steps * STEP_MS / 60_000, 0, ServerOptions("aggressor", speed="max")))


def watch(seat):
    """Return a list that gets each step's time, and the time of our latest move that the server has run."""
    seen = []

    def note(world, intent):
        if seat.started:
            seen.append((world.time_ms, seat.link._observer.scene.myself.state[PLAYER["commandTime"]]))

    seat.bot.listeners.append(note)
    return seen


def at_steps(seat, steps, action):
    """Do something inside the brain's step."""
    step, counter = seat.bot.brain.step, itertools.count()

    def hooked(world):
        if next(counter) in steps:
            action()
        return step(world)

    seat.bot.brain.step = hooked


async def assert_exact(match, steps):
    watched = [watch(seat) for seat in match.seats]
    result = await match.play()
    assert result.speed == "max"
    assert [player.missed_steps for player in result.players] == [0] * len(match.plan.players)
    for seen in watched:
        start_ms = seen[0][0]
        assert [time_ms - start_ms for time_ms, _ in seen] == list(range(0, (steps + 1) * STEP_MS, STEP_MS))
        assert [time_ms for time_ms, move_ms in seen[1:] if move_ms != time_ms] == []
    return result


async def test_several_bots_miss_nothing_while_one_is_very_slow():
    match = make_match([Entrant(), Native("Sarge", 3), Entrant(), Entrant()], 300)
    at_steps(match.seats[1], {5, 6, 7, 200}, lambda: time.sleep(SLOW_STEP_S))  # both on the event loop and off it
    await assert_exact(match, 300)


async def test_a_server_that_is_kept_from_running_loses_nothing():
    match = make_match([Entrant(), Native("Sarge", 3)], 200)

    def stall_the_server():
        os.kill(match.server.pid, signal.SIGSTOP)
        asyncio.run_coroutine_threadsafe(wake_it(), loop)

    async def wake_it():
        await asyncio.sleep(STALL_S)
        os.kill(match.server.pid, signal.SIGCONT)

    loop = asyncio.get_running_loop()
    at_steps(match.seats[0], {10, 11, 100}, stall_the_server)
    await assert_exact(match, 200)


async def test_snapshots_in_fragments_arrive_before_the_next_frame(monkeypatch):
    match = make_match([Entrant(), Entrant(), Native("Sarge", 3)], 100)
    incomplete, add = [], Reassembler.add

    def counting(self, packet):
        payload = add(self, packet)
        if payload is None and match.seats[0].started:
            incomplete.append(packet.sequence)
        return payload

    def lengthen_the_next_snapshot():
        match.server.command("exec chatter.cfg")

    def write_the_chatter():
        (match.server.folder / "chatter.cfg").write_text(f"say {'qzxj' * 200}\n" * 5)

    monkeypatch.setattr(Reassembler, "add", counting)
    at_steps(match.seats[0], {1}, write_the_chatter)
    at_steps(match.seats[0], {10, 11, 50}, lengthen_the_next_snapshot)
    await assert_exact(match, 100)
    assert len(incomplete) >= 2 * 3 * 2


async def test_built_in_bots_alone_play():
    result = await assert_exact(make_match([Native("Sarge", 5)] * 4, 600), 600)
    assert sorted(player.name for player in result.players) == ["Sarge", "Sarge-2", "Sarge-3", "Sarge-4"]
    assert sum(bool(player.items) for player in result.players) >= 2  # so they were not left paused


async def test_a_crowd_of_built_in_bots_is_not_dropped_while_it_gathers():
    await assert_exact(make_match([Native("Sarge", 4)] * MAX_BUILT_IN_BOTS + [Entrant("breaker")] * 2, 20), 20)


@pytest.mark.parametrize("lack", ["FIFOs", "gate"])
async def test_without_lockstep_the_match_runs_at_a_fixed_speed_and_says_so(monkeypatch, lack):
    if lack == "FIFOs":
        monkeypatch.delattr(os, "mkfifo")
    else:
        monkeypatch.setattr(lockstep, "_GATE", "echo a server without writeconfig")
        monkeypatch.setattr(lockstep, "FIRST_PARK_TIMEOUT_S", 0.25)
    with capture_logs() as logs:
        result = await make_match([Entrant(), Native("Sarge", 3)], 20).play()
    assert result.speed == FALLBACK_SPEED
    assert any("no lockstep" in entry["event"] and lack in entry["cause"] for entry in logs)


async def test_a_server_that_dies_ends_the_match():
    match = make_match([Entrant(), Native("Sarge", 3)], 200)
    at_steps(match.seats[0], {10}, lambda: os.kill(match.server.pid, signal.SIGKILL))
    with pytest.raises(ServerError, match="The server stopped"):
        await match.play()


async def test_text_that_the_game_leaves_on_a_line_does_not_stall_it(monkeypatch):
    match = make_match([Entrant(), Native("Sarge", 3)], 20)
    hear = lockstep.Lockstep._hear
    monkeypatch.setattr(lockstep.Lockstep, "_hear", lambda self, line: hear(self, f",{line}"))
    assert (await match.play()).speed == "max"


async def test_a_match_that_fails_keeps_its_log(tmp_path):
    match = make_match([Entrant(), Native("Sarge", 3)], 6000)
    match.seats[0].bot.listeners.append(lambda world, intent: match.elapsed_ms > 500 and match.server.command("quit"))
    with pytest.raises(BotclientError):
        await match.play(tmp_path)
    assert "InitGame" in (tmp_path / "games.log").read_text("latin-1")
