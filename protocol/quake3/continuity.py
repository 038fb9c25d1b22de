"""Telling a stray message from the server's real ones.

One that jumps ahead is believed only if the next does too. A single stray would otherwise make all real ones look
stale: to us by its sequence, or to the server by the time that our moves take from it.
"""

from protocol.quake3.server_message import ServerMessage

TRUSTED_SEQUENCE_JUMP, TRUSTED_TIME_JUMP_MS = 32, 1000


class Continuity:
    """`sequence` is that of the message before the first, or None if the session's start was missed."""

    def __init__(self, sequence: int | None) -> None:
        self._sequence = sequence
        self._time_ms: int | None = None
        self._doubted_sequence: int | None = None

    def believes(self, message: ServerMessage, latest_command: int) -> bool:
        sequence, snapshot = message.sequence, message.snapshot
        time_ms = snapshot.time_ms if snapshot and snapshot.active else None
        is_confirmed = 0 < sequence - (self._doubted_sequence or sequence) <= TRUSTED_SEQUENCE_JUMP
        if not (is_confirmed or self._follows_on(message, time_ms, latest_command)):
            self._doubted_sequence = sequence
            return False
        self._sequence, self._doubted_sequence = sequence, None
        if snapshot or message.gamestate:
            self._time_ms = time_ms
        return True

    def _follows_on(self, message: ServerMessage, time_ms: int | None, latest_command: int) -> bool:
        if self._sequence is None or message.gamestate is not None:  # which takes several datagrams
            return True
        for number, _ in message.commands:
            if number > latest_command + 1:
                return False
            latest_command = max(latest_command, number)
        is_timely = time_ms is None or self._time_ms is None or 0 <= time_ms - self._time_ms <= TRUSTED_TIME_JUMP_MS
        return is_timely and message.sequence <= self._sequence + TRUSTED_SEQUENCE_JUMP
