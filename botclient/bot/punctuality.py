"""Telling the user when a bot falls behind its server."""

import math
import time

from botclient.logs import log

WINDOW_S = 10.0
MOST_SKIPPED_SHARE = 0.1
_WARNINGS_APART_S = 60.0


class Punctuality:
    """Counts the steps that came due while the bot was still busy with an earlier one. Lost packets are not such."""

    _warned_s = -math.inf  # for all the bots of the process, as they fall behind together

    def __init__(self, name: str) -> None:
        self._name = name
        self._since_s = time.monotonic()
        self._answered = self._skipped_before = 0

    def note_step(self, skipped_so_far: int) -> None:
        self._answered += 1
        now_s = time.monotonic()
        if now_s - self._since_s < WINDOW_S:
            return
        skipped = skipped_so_far - self._skipped_before
        share = skipped / (skipped + self._answered)
        self._since_s, self._answered, self._skipped_before = now_s, 0, skipped_so_far
        if share > MOST_SKIPPED_SHARE and now_s - Punctuality._warned_s > _WARNINGS_APART_S:
            Punctuality._warned_s = now_s
            remedy = "use fewer bots, more cores, a quicker brain or a lower speed"
            log.warning(
                f"falling behind the server, and so playing badly; {remedy}", bot=self._name, skipped=f"{share:.0%}"
            )
