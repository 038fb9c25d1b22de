"""Putting Ctrl-C off. Raised in the middle of a frame, it would leave the players out of step with the server."""

# What `signal` wraps. The wrapper tries to turn each handler into an enum, which costs a twentieth of a step.
import _signal  # type: ignore[import-not-found]
from types import FrameType
from typing import Any


class InterruptionPutOff:
    """A `with` block that Ctrl-C does not break into, unless it comes twice. It is raised after the block."""

    _usual: Any
    _is_interrupted = False

    def __enter__(self) -> None:
        self._usual = _signal.getsignal(_signal.SIGINT)
        if callable(self._usual):
            try:
                _signal.signal(_signal.SIGINT, self._note)
            except ValueError:  # only the main thread gets signals
                self._usual = None

    def __exit__(self, error_type: object, *details: object) -> None:
        if callable(self._usual):
            _signal.signal(_signal.SIGINT, self._usual)
            if self._is_interrupted and error_type is None:
                self._usual(_signal.SIGINT, None)

    def _note(self, number: int, frame: FrameType | None) -> None:
        if self._is_interrupted:
            self._usual(number, frame)
        self._is_interrupted = True
