"""The frames before an episode, in which the players get their places, weapons and health."""

import math
from collections.abc import Callable, Sequence

from botclient.arena.driving import drive, driven_seats
from botclient.arena.match import Match
from botclient.arena.seats.bot import BotSeat
from botclient.games.hosting import Start
from botclient.games.registry import default_game
from botclient.world.intent import Controls
from botclient.world.state import STEP_MS

_MOST_SWITCHING_FRAMES = 20
_DONE = object()


async def stage(
    match: Match, seats: Sequence[BotSeat], starts: Sequence[Start], after_frame: Callable[[], None]
) -> None:
    """Give each seat its start, while all our bots stand still. An agent takes the first of its weapons in hand."""
    hosting, agents = default_game().hosting(), driven_seats(match)
    wanted = {seat: start for seat, start in zip(seats, starts, strict=True) if start._replace(yaw_deg=0.0) != Start()}
    in_hand = {seat: start.weapons[0] for seat, start in wanted.items() if start.weapons and seat in agents}
    stagings = [hosting.stage(seat.link, start) for seat, start in wanted.items() if seat.link]

    async def pass_frame() -> None:
        await drive(match, *(Controls(yaw_deg=seat.world.me.yaw_deg, weapon=in_hand.get(seat, "")) for seat in agents))
        after_frame()

    def is_armed() -> bool:
        own = [(seat.world.me, in_hand[seat]) for seat in agents if seat in in_hand]
        return all(me.weapon == weapon and not me.weapon_ready_in_ms for me, weapon in own)

    for seat in match.seats:
        seat.is_held = seat not in agents
    try:
        while stagings := [each for each in stagings if next(each, _DONE) is not _DONE]:
            await pass_frame()
        reaction_ms = max(seat.bot.brain.character.reaction_ms for seat in agents) if wanted else 0
        for _ in range(math.ceil(reaction_ms / STEP_MS)):  # or a lowered health would be felt as a hit in the episode
            await pass_frame()
        for _ in range(_MOST_SWITCHING_FRAMES):
            if is_armed():
                break
            await pass_frame()
    finally:
        for seat in match.seats:
            seat.is_held = False
