"""Figures that describe motion."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from benchmarks.motion.tracks import STEPS_PER_S, Numbers, Track

FLICK_REACH_STEPS = 6
"""A flick's shape covers this many steps on each side of its peak."""

_TURNING_DEG_S = 60.0
_PLATEAU_DIFFERENCE = 0.02
_FLICK_DEG_S = 300.0
_MOVING_SPEED, _FAST_SPEED = 100.0, 400.0
_SWERVE_STEPS, _SWERVE_DEG = 5, 90.0


def joined(tracks: Sequence[Track]) -> Track:
    """Return tracks laid end to end."""
    return Track(*(np.concatenate(values) for values in zip(*tracks, strict=True)))


def correlation(first: Numbers, second: Numbers) -> float:
    """Return Pearson's coefficient, or 0 if either series is constant."""
    if not first.std() or not second.std():
        return 0.0
    return float(np.corrcoef(first, second)[0, 1])


def plateau_share(rates_deg_s: Numbers) -> float:
    """Return the share that differ by under 2%, of the consecutive rates that are both over 60 degrees a second."""
    before, after = np.abs(rates_deg_s[:-1]), np.abs(rates_deg_s[1:])
    is_turning = np.minimum(before, after) > _TURNING_DEG_S
    is_level = np.abs(after - before) < _PLATEAU_DIFFERENCE * before
    return float((is_turning & is_level).sum() / max(1, is_turning.sum()))


def flick_shapes(track: Track) -> Numbers:
    """Return a row for each turn that peaks above 300 degrees a second: the rates around its peak, as shares of it."""
    windows = np.lib.stride_tricks.sliding_window_view(track.yaw_rate_deg_s, 2 * FLICK_REACH_STEPS + 1)
    is_peak = np.abs(windows).round().argmax(axis=1) == FLICK_REACH_STEPS
    flicks = windows[is_peak & (np.abs(windows[:, FLICK_REACH_STEPS]) > _FLICK_DEG_S)]
    return np.asarray(flicks / flicks[:, [FLICK_REACH_STEPS]])


def swerve_steps(track: Track) -> list[int]:
    """Return the steps at which the movement comes to differ by over 90 degrees from that of 250 ms before."""
    turns_deg = (track.heading_deg[_SWERVE_STEPS:] - track.heading_deg[:-_SWERVE_STEPS] + 180) % 360 - 180
    is_moving = np.minimum(track.speed[_SWERVE_STEPS:], track.speed[:-_SWERVE_STEPS]) > _MOVING_SPEED
    steps = np.flatnonzero(is_moving & (np.abs(turns_deg) > _SWERVE_DEG)).tolist()
    return [step for last, step in pairwise([-2 * _SWERVE_STEPS, *steps]) if step - last > _SWERVE_STEPS]


def describe(tracks: Sequence[Track]) -> dict[str, float]:
    """Return the figures of some play, by their titles."""
    whole = joined(tracks)
    yaw_rates, pitch_rates = np.abs(whole.yaw_rate_deg_s), np.abs(whole.pitch_rate_deg_s)
    minutes = len(yaw_rates) / STEPS_PER_S / 60
    flicks = flick_shapes(whole)
    figures = {
        "Median turn rate, °/s": np.median(yaw_rates),
        "99th percentile of turn rate, °/s": np.percentile(yaw_rates, 99),
        "Correlation of one turn rate with the next": correlation(whole.yaw_rate_deg_s[:-1], whole.yaw_rate_deg_s[1:]),
        "Plateau, %": 100 * plateau_share(whole.yaw_rate_deg_s),
        "Median pitch rate, °/s": np.median(pitch_rates),
        "99th percentile of pitch rate, °/s": np.percentile(pitch_rates, 99),
        "Flicks a minute": len(flicks) / minutes,
        "A flick's rate 50 ms before its peak, %": _percent(flicks[:, FLICK_REACH_STEPS - 1]),
        "A flick's rate 100 ms after its peak, %": _percent(flicks[:, FLICK_REACH_STEPS + 2]),
        "Mean speed, units/s": whole.speed.mean(),
        "Time over 400 units/s, %": _percent(whole.speed > _FAST_SPEED),
        "Time in the air, %": _percent(whole.in_air),
        "Changes of direction a minute": len(swerve_steps(whole)) / minutes,
    }
    return {title: float(value) for title, value in figures.items()}


def _percent(shares: Numbers | np.typing.NDArray[np.bool_]) -> float:
    return 100 * float(shares.mean()) if len(shares) else np.nan
