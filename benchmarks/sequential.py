"""Whether the sequential test keeps its error rates, by simulation: `python -m benchmarks.sequential`.

A simulated duel has a chance of winning each frag that varies from match to match, and a binomial count of frags won.
The map and the join order shift that chance, but not its mean over a block.
"""

import argparse
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest

from botclient.arena.tournament.gsprt import Gsprt

BLOCKS_AT_ONCE = 32


class Scenario(NamedTuple):
    """A test, and the noise of its matches."""

    title: str
    h0: float
    h1: float
    error_rate: float = 0.05
    """Both alpha and beta."""
    is_gain: bool = False
    maps: int = 1
    frags: tuple[int, int] = (30, 50)
    form_deviation: float = 0.1
    """Of the chance of a frag, from match to match."""
    map_effect: float = 0.0
    """The best map adds this much to the chance, and the worst takes it away."""
    join_effect: float = 0.03


SCENARIOS = (
    Scenario("usual", 0.5, 0.6),
    Scenario("close hypotheses", 0.5, 0.55),
    Scenario("very close hypotheses", 0.5, 0.525),
    Scenario("far hypotheses", 0.5, 0.7),
    Scenario("rates of 0.01", 0.5, 0.6, error_rate=0.01),
    Scenario("rates of 0.1", 0.5, 0.6, error_rate=0.1),
    Scenario("six unlike maps", 0.5, 0.6, maps=6, map_effect=0.1),
    Scenario("short, one-sided matches", 0.5, 0.6, frags=(4, 16), form_deviation=0.25),
    Scenario("lopsided", 0.8, 0.9, form_deviation=0.08),
    Scenario("gain", 0.0, 0.1, is_gain=True),
)
CONTROL_SHARE = 0.55  # that of the second challenger, in a test of gain


def match_shares(scenario: Scenario, mean: float, rng: np.random.Generator) -> NDArray[np.float64]:
    """Return frag shares with this mean, shaped (blocks, maps, join orders)."""
    by_map = np.linspace(-1, 1, scenario.maps) * scenario.map_effect
    means = mean + by_map[:, None] + np.array([-1, 1]) * scenario.join_effect
    shape = (BLOCKS_AT_ONCE, *means.shape)
    concentration = means * (1 - means) / scenario.form_deviation**2 - 1
    chances = rng.beta(means * concentration, (1 - means) * concentration, shape)
    frags = rng.integers(*scenario.frags, shape, endpoint=True)
    return rng.binomial(frags, chances) / frags


def blocks(scenario: Scenario, truth: float, rng: np.random.Generator) -> Iterator[list[float]]:
    """Yield the samples of one block after another, without end."""
    while True:
        if scenario.is_gain:
            values = match_shares(scenario, CONTROL_SHARE + truth, rng) - match_shares(scenario, CONTROL_SHARE, rng)
        else:
            values = match_shares(scenario, truth, rng)
        yield from values.mean(axis=2).tolist()


def simulate(scenario: Scenario, truth: float, runs: int, rng: np.random.Generator) -> tuple[int, float]:
    """Return how many of the runs accepted H1, and their mean number of matches."""
    accepted = samples = 0
    supply = blocks(scenario, truth, rng)
    for _ in range(runs):
        test = Gsprt(scenario.h0, scenario.h1, alpha=scenario.error_rate, beta=scenario.error_rate)
        while test.verdict == "undecided":
            test.add(next(supply))
        accepted += test.verdict == "h1"
        samples += len(test.samples)
    return accepted, samples / runs * (4 if scenario.is_gain else 2)


def _rate(count: int, runs: int) -> str:
    low, high = binomtest(count, runs).proportion_ci()
    return f"{count / runs:.3f} [{low:.3f}, {high:.3f}]"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    runs, rng = arguments.runs, np.random.default_rng(arguments.seed)
    print("| Scenario | H0, H1 | Deviation | Allowed | Wrong under H0 | Wrong under H1 | Matches: H0, midway, H1 |")
    print("|---|---|---|---|---|---|---|")
    for scenario in SCENARIOS:
        h0, h1 = scenario.h0, scenario.h1
        under_h0, midway, under_h1 = (simulate(scenario, truth, runs, rng) for truth in (h0, (h0 + h1) / 2, h1))
        share = CONTROL_SHARE if scenario.is_gain else h0
        deviation = np.std([match_shares(scenario, share, rng) for _ in range(100)])
        cells = [
            scenario.title,
            f"{h0:g}, {h1:g}",
            f"{deviation:.2f}",
            f"{scenario.error_rate:g}",
            _rate(under_h0[0], runs),
            _rate(runs - under_h1[0], runs),
            ", ".join(f"{matches:.0f}" for _, matches in (under_h0, midway, under_h1)),
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
