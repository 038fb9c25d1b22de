"""Bots make way for people on the real server."""

import contextlib
import time
from collections import Counter
from dataclasses import replace

import pytest

from botclient import Banned, JoinOptions, LocalServer, Mode, Team
from botclient.games.quake3.query import query_status
from botclient.games.registry import default_game
from protocol.quake3.handshake import Handshake
from tests.fill.guests import bots_in, filling, in_game, person, settles
from tests.live import PATIENCE_S, Scripted, play_on, playing, server_with, until

pytestmark = pytest.mark.usefixtures("game_data")
SPEED = 2


async def next_map(server, service, mode):
    server.command("vstr nextmap")
    await until(lambda: all(seat.link and seat.link.world.mode is mode for seat in service.seats), service)


async def test_people_come_and_go_through_a_rotation_with_one_slot_free(tmp_path):
    async with (
        server_with(SPEED, sv_maxclients=5, sv_floodProtect=1) as server,
        filling(server.address, tmp_path, players=4) as service,
        contextlib.AsyncExitStack() as visit,
    ):
        stops = [replace(server.options, mode=mode) for mode in (Mode.FFA, Mode.TDM, Mode.DUEL)]
        default_game().hosting().rotate(server, stops)
        await settles(service, server, bots=4)
        async with person(server, "Ann"):
            await settles(service, server, bots=3, players=4)
        await settles(service, server, bots=4, players=4)

        await next_map(server, service, Mode.TDM)
        await until(lambda: Counter(in_game(server).values()) == {Team.RED: 2, Team.BLUE: 2}, service)
        ann = await visit.enter_async_context(person(server, "Ann", team=Team.RED))
        await settles(service, server, bots=3, players=4)
        await until(lambda: Counter(in_game(server).values()) == {Team.RED: 2, Team.BLUE: 2}, service)
        ann.options = replace(ann.options, team=None)

        await next_map(server, service, Mode.DUEL)
        await settles(service, server, bots=1, players=2)
        assert "Ann" in in_game(server)
        await visit.aclose()
        await settles(service, server, bots=2, players=2)


async def test_a_bot_changes_sides_when_a_person_does(tmp_path):
    async with (
        server_with(SPEED, Mode.TDM) as server,
        filling(server.address, tmp_path, players=4) as service,
        person(server, "Ann") as ann,
    ):
        await settles(service, server, bots=3, players=4)
        await play_on(ann, 5500)  # the game allows one change in five seconds
        other = Team.RED if in_game(server)["Ann"] is Team.BLUE else Team.BLUE
        ann.link.change_team(other)
        await until(lambda: in_game(server).get("Ann") is other, service)
        await until(lambda: Counter(in_game(server).values()) == {Team.RED: 2, Team.BLUE: 2}, service)


async def test_resting_bots_come_for_a_person_and_not_for_a_built_in_bot(tmp_path):
    async with server_with(SPEED) as server, filling(server.address, tmp_path, players=3, rest=True) as service:
        server.command("addbot Sarge 1")
        await until(lambda: "Sarge" in in_game(server) and not service.metrics.trouble, service)
        async with person(server, "Ann"):
            await settles(service, server, bots=1, players=3)
        await settles(service, server, bots=0, players=1)
        assert service.metrics.registry.get_sample_value("botclient_fill_joins_total") == 1


async def test_a_kicked_seat_stays_empty_until_the_next_map_and_a_ban_ends_it_all(tmp_path):
    async with server_with(SPEED) as server, filling(server.address, tmp_path, players=2) as service:
        await settles(service, server, bots=2)
        server.command(f"clientkick {service.seats[0].link.world.me.id}")
        await settles(service, server, bots=1)
        await play_on_seat(service, 8000)
        assert len(bots_in(server)) == 1
        server.command("map aggressor")
        await settles(service, server, bots=2)

        server.command("banaddr 127.0.0.1;kickall;wait 20;map oa_dm4")
        with pytest.raises(Banned):
            await until(lambda: False, service)


async def play_on_seat(service, game_ms):
    bot = service.seats[0].bot
    end_ms = bot.played_ms + game_ms
    await until(lambda: bot.played_ms >= end_ms, service)


async def test_it_waits_for_a_server_that_has_gone(tmp_path):
    async with contextlib.AsyncExitStack() as stack:
        first = await stack.enter_async_context(server_with(SPEED))
        async with filling(first.address, tmp_path, players=2) as service:
            await settles(service, first, bots=2)
            await stack.aclose()
            await until(lambda: service.metrics.trouble and not service.seats, service)
            async with LocalServer(replace(first.options, port=first.address.port)) as second:
                await settles(service, second, bots=2)
                assert service.metrics.trouble is None


async def test_a_bot_that_leaves_just_as_the_map_changes_frees_its_slot():
    async with server_with(SPEED) as server:
        async with playing(server.address, Scripted(), goodbye_timeout_s=PATIENCE_S):
            server.command("map oa_dm4")
            while server.log_path.read_text("latin-1").count("InitGame") < 2:
                time.sleep(0.01)  # which keeps the bot from hearing of it
        assert not (await query_status(server.address, PATIENCE_S)).players


async def test_a_slot_whose_welcome_was_lost_is_not_taken_for_a_persons(tmp_path, monkeypatch):
    read_welcome, is_lossy = Handshake._read_welcome, True
    monkeypatch.setattr(Handshake, "_read_welcome", lambda *given: not is_lossy and read_welcome(*given))
    async with (
        server_with(sv_timeout=10_000, sv_reconnectlimit=0) as server,
        filling(server.address, tmp_path, joining=JoinOptions(connect_timeout_s=2), players=1) as service,
    ):
        await until(lambda: service.seats, service)
        first_try = service.seats[0]
        await until(first_try.task.done, service)
        is_lossy = False
        await settles(service, server, bots=1)
        assert bots_in(server) == ["[bot]A"]
