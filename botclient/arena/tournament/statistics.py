"""Statistics over matches. The match is the unit throughout, as kills within one are not independent."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from botclient.arena.result import MatchResult

CONFIDENCE = 0.95
MEAN_RATING = 1500.0
RESAMPLES = 1000
_ELO_PER_LOGIT = 400 / math.log(10)
_PRIOR_DEVIATION = 400 / _ELO_PER_LOGIT  # keeps the rating of an unbeaten entrant finite
_MAX_NEWTON_STEPS = 50
_CONVERGED_LOGITS = 1e-6
_NO_VARIANCE = 1e-24  # rounding error


class Estimate(NamedTuple):
    """A figure with its 95% interval. What too few matches cannot give is NaN."""

    mean: float
    """The best guess, in the figure's own unit."""
    low: float
    """The interval's lower end."""
    high: float
    """The interval's upper end."""
    matches: int
    """How many matches it rests on."""

    def clipped(self, least: float = 0.0, most: float = 1.0) -> "Estimate":
        """Cut the interval to the values that the figure can take. NaN stays."""
        return self._replace(low=max(self.low, least), high=min(self.high, most))

    def __format__(self, spec: str) -> str:
        mean, low, high = (format(value, spec or ".2f") for value in self[:3])
        if math.isnan(self.mean):
            return "-"
        if math.isnan(self.low):
            return mean
        return f"{mean} [{low}, {high}]"

    def __str__(self) -> str:
        return format(self)


class Comparison(NamedTuple):
    """The outcome of a test between two samples."""

    difference: Estimate
    """The first minus the second."""
    p_value: float
    """Two-sided, for there being no difference."""


def frag_share(result: MatchResult, *names: str) -> float:
    """Return these players' part of all the match's kills, suicides left out; NaN if nobody killed."""
    kills = {player.name: player.kills for player in result.players}
    own, total = sum(kills[name] for name in names), sum(kills.values())
    return own / total if total else math.nan


def mean_interval(values: Iterable[float]) -> Estimate:
    """Return the mean of one value a match, with Student's interval. NaNs are left out."""
    mean, variance, count = _moments(values)
    return _estimate(mean, variance, count - 1, count)


def ratio_interval(parts: Sequence[float], wholes: Sequence[float]) -> Estimate:
    """Return a pooled ratio, such as all hits over all shots, with an interval from its spread between matches."""
    pairs = [(part, whole) for part, whole in zip(parts, wholes, strict=True) if whole]
    if not pairs:
        return mean_interval([])
    total = sum(whole for _, whole in pairs)
    ratio = sum(part for part, _ in pairs) / total
    return mean_interval(ratio + (part - ratio * whole) * len(pairs) / total for part, whole in pairs)


def paired_test(first: Iterable[float], second: Iterable[float]) -> Comparison:
    """Compare values that belong together one by one: of the same match, or of the same map and opponent."""
    mean, variance, count = _moments(a - b for a, b in zip(first, second, strict=True))
    return _comparison(mean, variance, count - 1, count)


def welch_test(first: Iterable[float], second: Iterable[float]) -> Comparison:
    """Compare two independent sets of matches, which may differ in size and spread."""
    mean_a, variance_a, count_a = _moments(first)
    mean_b, variance_b, count_b = _moments(second)
    variance = variance_a + variance_b
    freedom = float(count_a + count_b - 2)
    if variance > 0:
        freedom = variance**2 / (variance_a**2 / (count_a - 1) + variance_b**2 / (count_b - 1))
    return _comparison(mean_a - mean_b, variance, freedom, count_a + count_b)


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust p-values for there being several tests, by Holm's method."""
    order = sorted((index for index, p in enumerate(p_values) if not math.isnan(p)), key=lambda i: p_values[i])
    adjusted, floor = list(p_values), 0.0
    for rank, index in enumerate(order):
        floor = max(floor, min(1.0, (len(order) - rank) * p_values[index]))
        adjusted[index] = floor
    return adjusted


def ratings(matches: Sequence[Mapping[str, float]], seed: int = 0) -> dict[str, Estimate]:
    """Fit Bradley-Terry ratings, on the Elo scale, to each match's scores by name.

    The order of the matches does not count. Intervals come from the Bayesian bootstrap over matches, widened to
    what the fit's own curvature gives, since resampling an unbeaten record shows no doubt at all.
    """
    names = sorted({name for scores in matches for name in scores})
    if not names:
        return {}
    index = {name: number for number, name in enumerate(names)}
    rows = []  # for each player against each other in each match: the match, their cell in `wins`, and the points
    for number, scores in enumerate(matches):
        for pair in combinations(scores, 2):
            for own, other in (pair, pair[::-1]):
                won = (1 + np.sign(scores[own] - scores[other])) / 2  # a draw is a half
                rows.append((number, index[own] * len(names) + index[other], won / (len(scores) - 1)))
    match_of, cell, points = np.array(rows, float).reshape(-1, 3).T

    def fit(weights: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        wins = np.bincount(cell.astype(int), points * weights[match_of.astype(int)], len(names) ** 2)
        return _fit_strengths(wins.astype(float).reshape(len(names), -1))

    strengths, deviations = fit(np.ones(len(matches)))
    rng = np.random.default_rng(seed)
    spread = np.std([fit(rng.exponential(size=len(matches)))[0] for _ in range(RESAMPLES)], axis=0)
    margins = special.ndtri((1 + CONFIDENCE) / 2) * np.maximum(spread, deviations) * _ELO_PER_LOGIT
    centres = MEAN_RATING + strengths * _ELO_PER_LOGIT
    return {
        name: Estimate(centre, centre - margin, centre + margin, sum(name in scores for scores in matches))
        for name, centre, margin in zip(names, centres.tolist(), margins.tolist(), strict=True)
    }


def _fit_strengths(wins: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the most likely strengths in logits, and their standard errors about the mean."""
    count, games = len(wins), wins + wins.T
    strengths = np.zeros(count)
    for _ in range(_MAX_NEWTON_STEPS):
        chance = special.expit(strengths[:, None] - strengths)
        slope = (wins - games * chance).sum(axis=1) - strengths / _PRIOR_DEVIATION**2
        doubt = games * chance * (1 - chance)
        curvature = np.diag(doubt.sum(axis=1) + _PRIOR_DEVIATION**-2) - doubt
        step = np.linalg.solve(curvature, slope)
        strengths += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < _CONVERGED_LOGITS:
            break
    centring = np.eye(count) - 1 / count
    return strengths, np.sqrt(np.diag(centring @ np.linalg.inv(curvature) @ centring))


def _moments(values: Iterable[float]) -> tuple[float, float, int]:
    """Return the mean, the variance of that mean, and the count."""
    sample = np.array([value for value in values if not math.isnan(value)], float)
    mean = float(sample.mean()) if len(sample) else math.nan
    variance = float(sample.var(ddof=1)) / len(sample) if len(sample) > 1 else math.nan
    return mean, variance, len(sample)


def _estimate(mean: float, variance: float, freedom: float, count: int) -> Estimate:
    if variance < _NO_VARIANCE:  # matches that all came out alike do not make a figure certain
        variance = math.nan
    margin = float(special.stdtrit(freedom, (1 + CONFIDENCE) / 2)) * math.sqrt(variance)
    return Estimate(mean, mean - margin, mean + margin, count)


def _comparison(mean: float, variance: float, freedom: float, count: int) -> Comparison:
    if variance < _NO_VARIANCE:  # t is undefined; the chance that every match falls on the same side is not
        p_value = min(1.0, 2.0**-freedom) if mean else 1.0
    else:
        p_value = 2 * float(special.stdtr(freedom, -abs(mean) / math.sqrt(variance)))
    return Comparison(_estimate(mean, variance, freedom, count), p_value)
