"""The settings that make a server run frames of a given length at a given speed."""

import math

import numpy as np

from botclient.errors import UsageError
from botclient.games.hosting import SPEEDS, ServerOptions, parse_speed
from botclient.world.state import STEP_MS

MIN_FPS, MAX_FPS = 20, 125
_RATE_SETTING = "sv_fps"


def is_frame_rate(name: str) -> bool:
    """Tell whether this is the setting that `frame_settings` takes care of."""
    return name.lower() == _RATE_SETTING


def frame_ms(options: ServerOptions) -> int:
    """Return the game time of one frame, which the engine rounds down. Raises UsageError."""
    return 1000 // _frames_per_s(options)


def frame_settings(options: ServerOptions) -> dict[str, object]:
    """Return the settings for the options' speed and frame rate. Raises UsageError."""
    speed, length_ms = parse_speed(options.speed), frame_ms(options)
    if speed == 1:
        return {_RATE_SETTING: _frames_per_s(options)}
    if speed == "max":  # frames are a step long until lockstep begins, so that it begins at the end of a step
        return _sped_up(STEP_MS, max(SPEEDS))
    return _sped_up(length_ms, speed)


def _frames_per_s(options: ServerOptions) -> int:
    given = [str(value) for name, value in options.cvars.items() if is_frame_rate(name)]
    if not given:
        return 1000 // STEP_MS
    if given[-1] not in map(str, range(MIN_FPS, MAX_FPS + 1)):
        raise UsageError(f"The server setting sv_fps takes a whole number from {MIN_FPS} to {MAX_FPS}.")
    return int(given[-1])


def _sped_up(length_ms: int, speed: int) -> dict[str, object]:
    """Run one frame in each loop. A loop waits for whole milliseconds, so the speed may fall short of that asked for.

    `fixedtime` makes a starved server slow down rather than skip snapshots.
    """
    wait_ms = math.ceil(length_ms / speed)
    # The engine gets a frame's length as this product in single precision, which must come out whole.
    while np.float32(length_ms / wait_ms) * np.float32(wait_ms) != length_ms:
        wait_ms += 1
    return {"timescale": f"{length_ms / wait_ms:.9g}", _RATE_SETTING: 1000 // wait_ms, "fixedtime": length_ms}
