"""Telling a stray message from the server's real ones.

One that jumps ahead is believed only if the next does too. A single stray would otherwise make all real ones look
stale: to us by its sequence, or to the server by the time that our moves take from it.
"""

from protocol.quake3.server_message import ServerMessage

TRUSTED_SEQUENCE_JUMP, TRUSTED_TIME_JUMP_MS = 32, 1000


class Continuity:
    """Judges the messages of one session by those before them.

    `sequence` is that of the message before the first, or None if the session's start was missed.
    """

    def __init__(self, sequence: int | None) -> None:
        self._sequence = sequence
        self._time_ms: int | None = None
        self._doubted_sequence: int | None = None

    def believes(self, message: ServerMessage, latest_command: int) -> bool:
        """Tell whether to take a message. `latest_command` is the number of the last server command taken."""
        sequence, snapshot = message.sequence, message.snapshot
        time_ms = snapshot.time_ms if snapshot and snapshot.active else None
        if not (self._confirms_jump(sequence) or self._follows_on(message, time_ms, latest_command)):
            self._doubted_sequence = sequence
            return False
        self._sequence, self._doubted_sequence = sequence, None
        if snapshot or message.gamestate:
            self._time_ms = time_ms
        return True

    def _confirms_jump(self, sequence: int) -> bool:
        if not self._doubted_sequence:
            return False
        return 0 < sequence - self._doubted_sequence <= TRUSTED_SEQUENCE_JUMP

    def _follows_on(self, message: ServerMessage, time_ms: int | None, latest_command: int) -> bool:
        if self._sequence is None:
            return True
        if message.gamestate is not None:  # it takes several datagrams, so it is no stray
            return True
        for number, _ in message.commands:
            if number > latest_command + 1:
                return False
            latest_command = max(latest_command, number)
        if message.sequence > self._sequence + TRUSTED_SEQUENCE_JUMP:
            return False
        if time_ms is None or self._time_ms is None:
            return True
        return 0 <= time_ms - self._time_ms <= TRUSTED_TIME_JUMP_MS
