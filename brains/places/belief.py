"""Where one enemy is and what it is heading for, as a hidden Markov model, and what hindsight then teaches."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient import World
from brains.places.habits import Habits
from brains.places.layout import Floats, Layout
from brains.places.walks import TICK_S, Counts, Walks, Whims

_TICKS_PER_RETHINK = 8  # the choices of a goal change slowly
_UNARMED_TICKS = 12  # after a spawn
_FEWEST_TICKS_REVIEWED = 16
_MOST_TICKS_REVIEWED = 48
_LOST_SHARE = 0.002  # of the chances in each tick, for `Whims.anywhere`


class _Outlook(NamedTuple):
    """The choices of a goal for a few ticks, and where in the habits they are counted."""

    usual: Floats
    choices: Floats
    leaving: Floats
    starts: NDArray[np.intp]
    anywhere: Floats


class _Tick(NamedTuple):
    """One past tick: the chances before it, and the evidence at its end."""

    chances: Floats
    whims: Whims
    outlook: _Outlook
    evidence: Floats


class Belief:
    """The chances of each goal and cell, for one life of one enemy. `start` is the chance of each cell at first."""

    def __init__(self, layout: Layout, walks: Walks, start: Floats, *, has_just_spawned: bool = False) -> None:
        self.cells = start
        """The chance that the enemy is in each cell."""
        self._layout = layout
        self._walks = walks
        self._unarmed_ticks = _UNARMED_TICKS if has_just_spawned else 0
        self._age_ticks = 0
        self._past: list[_Tick] = []
        self._chances: Floats
        self._outlook: _Outlook
        self._whims: Whims

    @property
    def goals(self) -> Floats:
        """The chance that the enemy is heading for each landmark, and last for us."""
        goals: Floats = self._chances.sum(axis=0)
        return goals

    @property
    def chances(self) -> Floats:
        """The chance of each cell (rows) and goal (columns). There are none before the first `advance`."""
        return self._chances

    def advance(self, world: World, habits: Habits, evidence: Floats) -> None:
        """Let a tick pass. `evidence` is how well each cell fits what we noticed in it, and is never all 0."""
        our_cell = self._layout.cell_at(world.me.position)
        if self._age_ticks % _TICKS_PER_RETHINK == 0:
            self._outlook = self._rethink(world, habits, our_cell)
        outlook = self._outlook
        if self._age_ticks == 0:
            self._chances = outlook.choices * self.cells[:, None].astype(np.float32)
        self._age_ticks += 1
        self._whims = Whims(outlook.choices, outlook.leaving, outlook.anywhere, our_cell)
        self._past.append(_Tick(self._chances, self._whims, outlook, evidence))
        del self._past[:-_MOST_TICKS_REVIEWED]
        self._chances, self.cells = self._walks.forward(self._chances, self._whims, evidence)

    def forecast(self, ticks: int) -> Floats:
        """Return the chance of each cell now, and after each of the next ticks."""
        later = self._walks.foresee(self._chances, self._whims, np.ones((ticks, len(self.cells)), np.float32))
        return np.concatenate([self.cells[None], later])

    def first_sights(self, sights: Sequence[Floats]) -> Floats:
        """Return for now and each next tick the chance that the enemy first comes into sight in each cell.

        `sights` has the share of each cell that is in sight at those times.
        """
        firsts = np.array(sights, np.float32)
        firsts[1:] *= self._walks.foresee(self._chances, self._whims, 1 - firsts[:-1])
        firsts[0] *= self.cells
        return firsts

    def is_ripe(self, was_just_noticed: bool) -> bool:
        """Tell whether to `teach` now. Hindsight is best just after the enemy has shown where it went."""
        return len(self._past) >= (_FEWEST_TICKS_REVIEWED if was_just_noticed else _MOST_TICKS_REVIEWED)

    def teach(self, habits: Habits) -> float:
        """Add to the habits what the enemy most likely did since the last lesson. Return the seconds that this covers.

        It is one step of the Baum-Welch method: so an unseen stretch counts too, by where the enemy turned up after it.
        """
        past, self._past = self._past, []
        if not past:
            return 0.0
        landmarks = self._layout.landmarks
        fit, presence = np.ones_like(self._chances), np.zeros_like(self._chances)
        left = np.zeros(len(landmarks), np.float32)
        for _, ticks in groupby(reversed(past), lambda tick: id(tick.outlook)):
            counts = Counts(np.zeros_like(fit), left, presence)
            for tick in ticks:
                self._walks.backward(fit, tick.chances, tick.whims, tick.evidence, counts)
            is_start = (np.arange(len(habits.picked))[:, None] == tick.outlook.starts).astype(np.float32)
            habits.picked += is_start @ counts.picked
            habits.usually_picked += is_start @ (tick.outlook.usual * counts.picked.sum(axis=1)).T
        habits.left[:-1] += left
        habits.waited_s[:-1] += presence[landmarks, np.arange(len(landmarks))] * TICK_S
        habits.present_s += np.bincount(self._layout.region_of, presence.sum(axis=1), len(habits.present_s)) * TICK_S
        return len(past) * TICK_S

    def _rethink(self, world: World, habits: Habits, our_cell: int) -> _Outlook:
        layout = self._layout
        is_unarmed = self._age_ticks < self._unarmed_ticks
        starts = np.full_like(layout.region_of, len(layout.landmarks)) if is_unarmed else layout.region_of
        usual = self._walks.usual_choices(world, our_cell, is_unarmed)
        choices = np.ascontiguousarray(habits.choices(usual, starts).T, np.float32)
        leaving = (TICK_S / habits.stays_s()).astype(np.float32)
        return _Outlook(usual, choices, leaving, starts, choices * (_LOST_SHARE * habits.presence(layout)[:, None]))
