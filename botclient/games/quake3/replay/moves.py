"""The user commands in a capture, as the controls that led to each snapshot."""

from collections import deque
from collections.abc import Iterable, Iterator

from botclient.games.quake3.myself import State
from botclient.games.quake3.replay.messages import Entry
from botclient.games.quake3.tables import WEAPON_NAMES
from botclient.world.intent import Controls
from botclient.world.things import Me
from botclient.world.vector import ZERO, Vec3
from protocol.quake3.captured_session import DecodedDatagram
from protocol.quake3.client_message import BUTTON_ATTACK, BUTTON_USE, ClientMessage, UserCommand
from protocol.quake3.fields import PLAYER

MAX_WAITING_MOVES = 4096
_FULL = 127
_LONGEST_LAG_MS = 1000


class HeardMoves:
    def __init__(self) -> None:
        self.controls: Controls | None = None
        """Those that the server ran between the last two steps; None if the recording holds none."""
        self._waiting: deque[UserCommand] = deque(maxlen=MAX_WAITING_MOVES)
        self._done_ms = 0

    def listen(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            if isinstance(entry.heard, DecodedDatagram) and isinstance(entry.heard.content, ClientMessage):
                self._waiting.extend(entry.heard.content.moves)
            yield entry

    def take(self, state: State, me: Me) -> None:
        """A person sends several commands in a step: the moves are averaged, and a button counts if any has it."""
        before_ms, done_ms = self._done_ms, state[PLAYER["commandTime"]]
        run = {
            move.time_ms: move
            for move in self._waiting
            if max(before_ms, done_ms - _LONGEST_LAG_MS) < move.time_ms <= done_ms
        }
        later = [move for move in self._waiting if 0 < move.time_ms - done_ms < _LONGEST_LAG_MS]
        self._waiting, self._done_ms = deque(later, MAX_WAITING_MOVES), done_ms
        self.controls = _controls_of(list(run.values()), me) if run else None


def _controls_of(moves: list[UserCommand], me: Me) -> Controls:
    ahead, total = Vec3.from_angles(me.yaw_deg), ZERO
    for move in moves:
        pace = min(1.0, max(abs(move.forward), abs(move.right)) / _FULL)
        total += (ahead * move.forward - ahead.left() * move.right).unit() * pace
    return Controls(
        move=total / len(moves),
        yaw_deg=me.yaw_deg,
        pitch_deg=me.pitch_deg,
        fire=any(move.buttons & BUTTON_ATTACK for move in moves),
        jump=any(move.up > 0 for move in moves),
        crouch=moves[-1].up < 0,
        use=any(move.buttons & BUTTON_USE for move in moves),
        weapon=WEAPON_NAMES.get(moves[-1].weapon, ""),
    )
