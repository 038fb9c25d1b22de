"""Playing a match for just as long as a test needs."""

import asyncio

from tests.live import until

ENDLESS_MINUTES = 600


async def play_until(match, condition):
    """Play until the condition holds, and fail at once if the match or one of our bots does."""
    playing = asyncio.create_task(match.play(record=None))

    def is_done():
        if playing.done():
            playing.result()
        assert not any(seat.bot.brain_failures for seat in match.seats)
        return condition()

    try:
        await until(is_done)
    finally:
        playing.cancel()
        await asyncio.gather(playing, return_exceptions=True)
