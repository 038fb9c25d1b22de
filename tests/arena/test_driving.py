"""Seats that are driven a step at a time, on the real server."""

import pytest

from botclient import Controls, Entrant, Match, MatchPlan, Mode, Native, ServerOptions
from botclient.arena.driving import alone, drive, driven_seats
from botclient.arena.seats.driven import Driven
from botclient.world.state import STEP_MS

pytestmark = pytest.mark.usefixtures("game_data")


async def test_a_driven_seat_plays_frame_for_frame_beside_the_other_kinds():
    players = [Entrant("breaker"), Driven(name="mine"), Native("Sarge")]
    match = Match(MatchPlan(players, server=ServerOptions("aggressor", speed="max")))
    (seat,) = driven_seats(match)
    async with match.running():
        for yaw_deg in (10, 20, 30):
            await drive(match, Controls(yaw_deg=yaw_deg))
            assert seat.world.me.yaw_deg == pytest.approx(yaw_deg, abs=0.1)
        assert [each.elapsed_ms for each in match.seats] == [3 * STEP_MS, 2 * STEP_MS]  # ours has yet to answer
        assert {tally.name for tally in match.standings()} == {"bot-breaker", "mine", "Sarge"}


@pytest.mark.parametrize(("mode", "speed"), [(Mode.DUEL, "max"), (Mode.TDM, "max"), (Mode.FFA, 10)])
async def test_a_player_can_be_alone_in_any_mode_and_at_a_fixed_speed(mode, speed):
    async with alone(ServerOptions("aggressor", mode, speed)) as (match, seat):
        for _ in range(5):
            before_ms = seat.world.time_ms
            await drive(match, Controls())
            assert seat.world.time_ms > before_ms
        assert seat.world.playing
