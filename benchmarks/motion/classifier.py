"""Telling a bot from people by ten seconds of view motion, with logistic regression."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from benchmarks.motion.figures import correlation, plateau_share
from benchmarks.motion.tracks import STEPS_PER_S, Numbers, Track

STRETCH_STEPS = 10 * STEPS_PER_S
MIN_DEMOS = 2
"""On each side: one to learn from, and one to judge."""

_PLAYING_SPEED = 100.0  # a stretch with a lower mean speed is a pause
_STILL_DEG_S = 1.0
_FOLDS = 5
_RIDGE = 1e-3
_RESAMPLINGS = 2000


class Verdict(NamedTuple):
    """How often the classifier is right about demos that it has not learned from. People and bots count equally."""

    accuracy: float
    """From 0 to 1, where 0.5 is chance."""
    low: float
    """The lower end of the 95% interval, from resampling whole demos."""
    high: float
    """Its upper end."""


def stretches(tracks: Sequence[Track]) -> list[Track]:
    """Cut play into stretches of ten seconds, and leave out the pauses."""
    parts = []
    for track in tracks:
        starts = range(0, len(track.speed) - STRETCH_STEPS + 1, STRETCH_STEPS)
        parts += [track.part(start, STRETCH_STEPS) for start in starts]
    return [part for part in parts if part.speed.mean() > _PLAYING_SPEED]


def features(stretch: Track) -> list[float]:
    """Return the twelve numbers that the classifier sees of a stretch."""
    yaw, pitch = stretch.yaw_rate_deg_s, stretch.pitch_rate_deg_s
    moving_yaw = yaw[np.abs(yaw) > _STILL_DEG_S]
    return [
        *np.log1p(np.percentile(np.abs(yaw), [50, 90, 99])),
        *np.log1p(np.percentile(np.abs(pitch), [50, 99])),
        correlation(yaw[:-1], yaw[1:]),
        correlation(pitch[:-1], pitch[1:]),
        correlation(np.abs(yaw), np.abs(pitch)),
        plateau_share(yaw),
        1 - len(moving_yaw) / len(yaw),  # time at rest
        np.count_nonzero(np.diff(np.sign(moving_yaw))) / len(yaw),  # reversals
        np.log1p(np.abs(np.diff(yaw)).mean()) - np.log1p(np.abs(yaw).mean()),  # roughness
    ]


def judge(people: Sequence[Numbers], bots: Sequence[Numbers]) -> Verdict:
    """Cross-validate by demo. Each array is one demo, with a row of `features` for each stretch."""
    folds = min(_FOLDS, len(people), len(bots))
    people_right, bots_right = np.zeros(len(people)), np.zeros(len(bots))
    for fold in range(folds):
        weights, bias = _fit(_outside_fold(people, fold, folds), _outside_fold(bots, fold, folds))
        people_right[fold::folds] = [np.sum(demo @ weights + bias < 0) for demo in people[fold::folds]]
        bots_right[fold::folds] = [np.sum(demo @ weights + bias >= 0) for demo in bots[fold::folds]]
    rng = np.random.default_rng(0)
    people_share, people_resampled = _share_right(people_right, people, rng)
    bots_share, bots_resampled = _share_right(bots_right, bots, rng)
    low, high = np.percentile((people_resampled + bots_resampled) / 2, [2.5, 97.5])
    return Verdict((people_share + bots_share) / 2, float(low), float(high))


def _outside_fold(demos: Sequence[Numbers], fold: int, folds: int) -> Numbers:
    return np.concatenate([demo for index, demo in enumerate(demos) if index % folds != fold])


def _fit(people: Numbers, bots: Numbers) -> tuple[Numbers, float]:
    """Return the weights and the bias of a score that is positive for a bot."""
    rows = np.concatenate([people, bots])
    mean, spread = rows.mean(axis=0), rows.std(axis=0)
    spread[spread == 0] = 1
    inputs = np.column_stack([(rows - mean) / spread, np.ones(len(rows))])
    counts = [len(people), len(bots)]
    signs, importance = np.repeat([-1, 1], counts), np.repeat(0.5 / np.array(counts), counts)

    def loss_and_slope(weights: Numbers) -> tuple[float, Numbers]:
        margins = signs * (inputs @ weights)
        loss = _RIDGE * weights @ weights / 2 - importance @ special.log_expit(margins)
        return float(loss), _RIDGE * weights - (importance * signs * special.expit(-margins)) @ inputs

    fitted = optimize.minimize(loss_and_slope, np.zeros(inputs.shape[1]), jac=True).x
    weights = fitted[:-1] / spread
    return weights, float(fitted[-1] - weights @ mean)


def _share_right(right: Numbers, demos: Sequence[Numbers], rng: np.random.Generator) -> tuple[float, Numbers]:
    """Return the share of the stretches that were told rightly, and the same for demos drawn at random."""
    totals = np.array([len(demo) for demo in demos])
    drawn = rng.integers(len(demos), size=(_RESAMPLINGS, len(demos)))
    return float(right.sum() / totals.sum()), right[drawn].sum(axis=1) / totals[drawn].sum(axis=1)
