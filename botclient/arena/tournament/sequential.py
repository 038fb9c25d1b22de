"""Stopping a tournament as soon as one comparison is decided.

A sample is the mean of two matches that differ only in join order and sides. With memory, matches depend on each other,
so a sample is the mean of a whole seed. A block is the samples of one seed and two rounds, on every map and against
every opponent. The test looks only after whole blocks, and takes them in the order of the schedule: so its verdict
depends neither on which maps come first, nor on which matches end first.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from botclient.arena.result import MatchResult
from botclient.arena.tournament.file import SequentialSpec, TournamentFile
from botclient.arena.tournament.gsprt import Gsprt
from botclient.arena.tournament.schedule import Fixture
from botclient.arena.tournament.statistics import frag_share, mean_interval
from botclient.arena.tournament.summary import Row

_Sample = list[int]  # the indices of its fixtures


class _Block(NamedTuple):
    """Blocks are played and taken in the order of these fields."""

    pair_of_rounds: int
    seed_index: int


def in_blocks(spec: TournamentFile, fixtures: Sequence[Fixture]) -> list[Fixture]:
    """Return the fixtures in the order that completes each block soonest. Each seed keeps its own order."""
    blocks = _blocks_of(spec, fixtures)
    return [fixtures[index] for index in sorted(range(len(fixtures)), key=blocks.__getitem__)]


class SequentialTest:
    """The file's `[sequential]` test, which is told of finished matches in any order."""

    def __init__(self, spec: TournamentFile, test: SequentialSpec, fixtures: Sequence[Fixture]) -> None:
        self._test = test
        self._fixtures = fixtures
        self._gsprt = Gsprt(*test.hypotheses, alpha=test.alpha, beta=test.beta)
        self._shares: dict[int, float] = {}
        self._failed: set[int] = set()
        self._blocks_taken = 0
        self._matches_taken = 0
        blocks: defaultdict[_Block, defaultdict[object, _Sample]] = defaultdict(lambda: defaultdict(list))
        for index, (fixture, block) in enumerate(zip(fixtures, _blocks_of(spec, fixtures), strict=True)):
            if self.needs(index):
                opponents = frozenset(fixture.sides) - {test.entrant, test.against}
                sample = None if spec.has_memory else (fixture.plan.server.map, opponents)
                blocks[block][sample].append(index)
        self._blocks = [list(blocks[block].values()) for block in sorted(blocks)]

    @property
    def is_decided(self) -> bool:
        """Whether a hypothesis is accepted. No later match changes that."""
        return self._gsprt.verdict != "undecided"

    @property
    def is_over(self) -> bool:
        """Whether it is decided, or cannot go on. To pass over a match that has failed could bias it."""
        return self.is_decided or any(index in self._failed for sample in self._next_block() for index in sample)

    def needs(self, index: int) -> bool:
        """Tell whether the fixture at this index counts for the test."""
        plays = [name in self._fixtures[index].sides for name in (self._test.entrant, self._test.against)]
        return all(plays) if self._test.share else any(plays)

    def add(self, index: int, result: MatchResult | None) -> None:
        """Note a fixture's result, or None if it has failed; and take in the blocks that are whole and next in line."""
        if not self.needs(index):
            return
        if result is None:
            self._failed.add(index)
            return
        sides = self._fixtures[index].sides
        share = frag_share(result, *(sides.get(self._test.entrant) or sides[self._test.against]))
        self._shares[index] = 1 / len(sides) if math.isnan(share) else share  # with no kills, all are even
        while not self.is_decided and self._next_block_is_whole():
            block = self._next_block()
            self._gsprt.add(map(self._value, block))
            self._blocks_taken += 1
            self._matches_taken += sum(map(len, block))

    def summary(self) -> Row:
        """Return how the test stands, as `results.json` has it."""
        test, gsprt = self._test, self._gsprt
        return {
            "entrant": test.entrant,
            "against": test.against,
            "measure": "share" if test.share else "gain",
            "h0": test.hypotheses[0],
            "h1": test.hypotheses[1],
            "alpha": test.alpha,
            "beta": test.beta,
            "verdict": gsprt.verdict,
            "llr": gsprt.llr,
            "llr_lower": gsprt.lower,
            "llr_upper": gsprt.upper,
            "samples": len(gsprt.samples),
            "matches": self._matches_taken,
            "mean": mean_interval(gsprt.samples),
        }

    def _next_block(self) -> list[_Sample]:
        return self._blocks[self._blocks_taken] if self._blocks_taken < len(self._blocks) else []

    def _next_block_is_whole(self) -> bool:
        block = self._next_block()
        return bool(block) and all(index in self._shares for sample in block for index in sample)

    def _value(self, sample: _Sample) -> float:
        own = [index for index in sample if self._test.entrant in self._fixtures[index].sides]
        share = fmean(self._shares[index] for index in own)
        if self._test.share:
            return share
        return share - fmean(self._shares[index] for index in set(sample) - set(own))


def _blocks_of(spec: TournamentFile, fixtures: Sequence[Fixture]) -> list[_Block]:
    seed_indices = {seed: index for index, seed in enumerate(spec.seeds)}
    if spec.has_memory:
        return [_Block(0, seed_indices[fixture.seed]) for fixture in fixtures]
    return [_Block((fixture.round - 1) // 2, seed_indices[fixture.seed]) for fixture in fixtures]
