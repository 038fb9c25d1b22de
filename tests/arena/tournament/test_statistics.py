import math

import numpy as np
import pytest
from scipy import stats

from botclient.arena.result import MatchResult, PlayerResult
from botclient.arena.tournament import statistics

FIRST = [0.61, 0.55, 0.72, 0.48, 0.66, 0.59]
SECOND = [0.52, 0.57, 0.41, 0.44, 0.35, 0.6]


def result(**kills):
    players = [PlayerResult(name=name, kills=count, suicides=3) for name, count in kills.items()]
    return MatchResult(map="m", mode="ffa", minutes=1, players=players)


def test_frag_share_leaves_suicides_out_and_is_unknown_without_kills():
    assert statistics.frag_share(result(a=3, b=1, c=4), "a") == 3 / 8
    assert statistics.frag_share(result(a=3, b=1, c=4), "a", "b") == 0.5
    assert math.isnan(statistics.frag_share(result(a=0, b=0), "a"))


def test_the_interval_of_a_mean_is_students():
    estimate = statistics.mean_interval([*FIRST, math.nan])
    assert estimate[1:3] == pytest.approx(tuple(stats.ttest_1samp(FIRST, 0).confidence_interval()))
    assert estimate.matches == 6
    assert f"{estimate:.1f}" == "0.6 [0.5, 0.7]"


def test_too_few_matches_give_no_interval():
    assert [str(statistics.mean_interval(values)) for values in ([], [0.5], [0.1] * 3)] == ["-", "0.50", "0.10"]
    assert math.isnan(statistics.welch_test([1], SECOND).p_value)
    assert math.isnan(statistics.paired_test([1], [0]).p_value)


def test_the_tests_agree_with_scipy():
    for ours, theirs in (
        (statistics.paired_test(FIRST, SECOND), stats.ttest_rel(FIRST, SECOND)),
        (statistics.welch_test(FIRST, SECOND[:4]), stats.ttest_ind(FIRST, SECOND[:4], equal_var=False)),
    ):
        assert ours.p_value == pytest.approx(theirs.pvalue)
        assert ours.difference[1:3] == pytest.approx(tuple(theirs.confidence_interval()))


def test_a_few_identical_matches_prove_nothing():
    assert statistics.paired_test([1, 1], [0, 0]).p_value == 0.5
    assert statistics.paired_test([0.7] * 3, [0.3] * 3).p_value == 0.25
    assert statistics.paired_test([1, 1], [1, 1]).p_value == 1


def test_a_ratio_is_pooled_and_its_interval_covers_the_truth():
    assert statistics.ratio_interval([1, 90, 0], [10, 100, 0]).mean == pytest.approx(91 / 110)
    rng, covered = np.random.default_rng(0), 0
    for _ in range(400):
        shots = rng.integers(20, 200, 16)
        estimate = statistics.ratio_interval(rng.binomial(shots, rng.beta(6, 14, 16)), shots)
        covered += estimate.low < 0.3 < estimate.high
    assert 0.91 < covered / 400 < 0.98


def test_holm():
    assert statistics.holm([0.04, math.nan, 0.01, 0.03]) == pytest.approx([0.06, math.nan, 0.03, 0.06], nan_ok=True)


def test_winning_three_in_four_is_worth_191_points():
    rated = statistics.ratings([{"a": 2, "b": 1}] * 300 + [{"a": 0, "b": 5}] * 100)
    assert rated["a"].mean - rated["b"].mean == pytest.approx(191, abs=2)
    assert rated["a"].mean + rated["b"].mean == pytest.approx(3000)
    assert rated["a"].high - rated["a"].mean == pytest.approx(1.96 * 173.7 / math.sqrt(400 * 3 / 16) / 2, rel=0.1)


def test_ratings_of_the_unbeaten_stay_finite_and_unsure():
    rated = statistics.ratings([{"a": 3, "b": 2, "c": 2}] * 2)
    assert rated["a"].low < 1500 < rated["a"].mean < 2000
    assert rated["b"].mean == pytest.approx(rated["c"].mean)
