"""The recorded player's motion in a Quake III demo, sampled once a step."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient.games.quake3 import numbering as game
from botclient.world.state import STEP_MS
from protocol.quake3.demo import read_records
from protocol.quake3.fields import PLAYER, STATS
from protocol.quake3.server_message import Snapshot
from protocol.quake3.stream import ServerStream

Numbers = NDArray[np.float64]

STEPS_PER_S = 1000 // STEP_MS
_LONGEST_GAP_MS = 150
_SHORTEST_TRACK_MS = 1000
_FLOATS = [PLAYER[name] for name in ("viewangles[1]", "viewangles[0]", "velocity[0]", "velocity[1]")]
# When one of these changes, the view is another player's, or the server has turned it, as at a teleporter.
_BREAKS = [PLAYER["clientNum"], PLAYER["delta_angles[1]"]]


class Track(NamedTuple):
    """Unbroken play by one living player. Each array has a value for each step."""

    yaw_rate_deg_s: Numbers
    """Anticlockwise."""
    pitch_rate_deg_s: Numbers
    """Upward."""
    speed: Numbers
    """Over the ground, in game units a second."""
    heading_deg: Numbers
    """Of the movement."""
    in_air: Numbers
    """1 off the ground, and 0 on it."""

    def part(self, start: int, steps: int) -> "Track":
        """Return some consecutive steps."""
        return Track(*(values[start : start + steps] for values in self))


def read_tracks(path: Path) -> list[Track]:
    """Return all the play in a demo. Raises OSError or MalformedData."""
    runs = [np.array(run) for run in _unbroken_runs(path) if run]
    return [_resampled(run) for run in runs if run[-1, 0] - run[0, 0] >= _SHORTEST_TRACK_MS]


def _snapshots(path: Path) -> Iterator[Snapshot]:
    stream = ServerStream()
    with path.open("rb") as file:
        for record in read_records(file):
            for update in stream.feed(record.payload, record.sequence):
                if isinstance(update, Snapshot) and update.active:
                    yield update


def _unbroken_runs(path: Path) -> Iterator[list[list[float]]]:
    """Yield rows of time, yaw, pitch, two speeds and being in the air. The time is that of the player's command."""
    run: list[list[float]] = []
    last_breaks: list[int] = []
    for snapshot in _snapshots(path):
        state = snapshot.player
        time_ms, breaks = int(state[PLAYER["commandTime"]]), state[_BREAKS].tolist()
        gap_ms = time_ms - run[-1][0] if run else STEP_MS
        is_alive = state[PLAYER["pm_type"]] == game.PM_NORMAL and state[STATS] > 0
        if not is_alive or breaks != last_breaks or not 0 <= gap_ms <= _LONGEST_GAP_MS:
            yield run
            run = []
        last_breaks = breaks
        if is_alive and gap_ms:
            in_air = state[PLAYER["groundEntityNum"]] == game.NO_ENTITY
            run.append([time_ms, *state.view(np.float32)[_FLOATS].tolist(), float(in_air)])
    yield run


def _resampled(run: Numbers) -> Track:
    times_ms = run[:, 0]
    steps_ms = np.arange(times_ms[0], times_ms[-1], STEP_MS)
    run[:, 1:3] = np.unwrap(run[:, 1:3], period=360, axis=0)
    yaw_deg, down_deg, x_speed, y_speed, in_air = (np.interp(steps_ms, times_ms, column) for column in run.T[1:])
    return Track(
        yaw_rate_deg_s=np.diff(yaw_deg) * STEPS_PER_S,
        pitch_rate_deg_s=-np.diff(down_deg) * STEPS_PER_S,
        speed=np.hypot(x_speed, y_speed)[1:],
        heading_deg=np.degrees(np.arctan2(y_speed, x_speed))[1:],
        in_air=np.rint(in_air)[1:],
    )
