"""Traces, movement and navigation against the real server."""

import json

import pytest

from benchmarks import movement, traces
from botclient.arena.tour import tour
from botclient.games.hosting import ServerOptions
from tests.commands import run

pytestmark = pytest.mark.usefixtures("game_data")


async def test_traces_end_where_the_server_puts_bullets():
    errors = await traces.impact_errors("oa_rpg3dm2", 800, seed=1)
    assert len(errors) > 200
    assert sum(as_sent <= traces.TOLERANCE for as_sent, _ in errors) >= 0.97 * len(errors)


async def test_the_movement_model_follows_the_server():
    errors = await movement.frame_errors("oa_rpg3dm2", 1200, seed=1)
    assert len(errors) > 1000
    assert sum(error <= movement.TOLERANCE for error in errors) >= 0.97 * len(errors)


async def test_a_tour_rides_lifts_and_works_buttons():
    result = await tour(ServerOptions("oa_dm2", speed="max"))
    reached, total = result.essentials
    assert reached >= 0.7 * total


def test_the_map_command_draws_and_tours(tmp_path):
    facts = json.loads(run("map", "aggressor", "--tour", "--json", "--png", tmp_path / "a.png").stdout)
    assert facts["teleporters"] == 4
    assert facts["tour"]["reached"] >= len(facts["items"]) - 1 > 20
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
