"""Which snapshots a brain steps at, so that it steps 20 times a game second at any frame rate."""

from collections import deque

from botclient.world.state import STEP_MS

_GAPS_KEPT = 8


class StepClock:
    """Lays a grid of STEP_MS over the server's time. A step falls due with the first snapshot past each line.

    Commands are timed by the grid, so each lasts STEP_MS, however unevenly the frames fall on it.
    """

    def __init__(self) -> None:
        self.frame_ms = STEP_MS
        """The length of the server's frames, judged by the latest snapshots, and at most STEP_MS."""
        self.command_frame_ms = 0
        """The time of the server's latest frame when it got the newest command that it has run."""
        self._gaps_ms: deque[int] = deque(maxlen=_GAPS_KEPT)
        self._offset_ms = 0  # of the lines from the multiples of STEP_MS
        self._time_ms: int | None = None
        self._command_ms = 0

    def restart(self) -> None:
        """Forget the time, as a new map has its own."""
        self._time_ms = None
        self._offset_ms = 0

    def line_at(self, time_ms: int) -> int:
        """Return the first line of the grid at or after a time."""
        return time_ms + (self._offset_ms - time_ms) % STEP_MS

    def tick(self, time_ms: int, command_ms: int) -> bool:
        """Note a snapshot's time, and that of the newest command that it shows. Tell whether a step falls due."""
        before_ms, self._time_ms = self._time_ms, time_ms
        if before_ms is None or time_ms < before_ms:
            return True
        if command_ms != self._command_ms:
            self._command_ms, self.command_frame_ms = command_ms, before_ms
        gap_ms = time_ms - before_ms
        if gap_ms:
            self._gaps_ms.append(gap_ms)
            self.frame_ms = min(STEP_MS, *self._gaps_ms)
        if gap_ms == STEP_MS:  # where each frame is a step, the lines are the frames
            self._offset_ms = time_ms % STEP_MS
        return time_ms > self.line_at(before_ms)
