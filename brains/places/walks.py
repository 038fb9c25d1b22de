"""How an unseen player gets about: it picks a goal, takes the quickest way there, stays a while, and picks again.

A table of chances has a row for each cell and a column for each goal. The goals are the landmarks, then our cell.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from botclient import ItemKind, World
from brains.places.hindsight import walk_back
from brains.places.layout import Floats, Layout, appeal_of
from brains.places.stepping import STRAYING_SHARE, walk, weigh

TICK_MS = 250
"""The game time from one table of chances to the next."""
TICK_S = TICK_MS / 1000

_PACE = 1.1  # players cut the corners that a way through the cells' middles has
_STRAYING_S = 0.7

# The choice of a goal, by a player of whom we know nothing.
_FLOOR_APPEAL = 5.0
_OUR_APPEAL = 60.0
_TIME_OFFSET_S = 1.5
_TIME_EXPONENT = 1.5
_GONE_SHARE = 0.15  # of its appeal, for an item that is not due within...
_DUE_SOON_MS = 4000
_UNARMED_FACTOR = 4.0  # on the appeal of weapons, to a player who has just spawned
_ALREADY_THERE_SHARE = 0.05

_Rows = tuple[NDArray[np.int32], NDArray[np.int32], Floats]  # of a sparse matrix


class Whims(NamedTuple):
    """What decides one player's moves in a tick."""

    choices: Floats
    """For each cell, the chance of each goal being picked there. Shaped like a table of chances."""
    leaving: Floats
    """For each landmark, the chance that a player who is there for its own sake picks anew."""
    anywhere: Floats
    """The chances that are added in each tick, as the player may turn up anywhere for a reason that the model lacks."""
    our_cell: int
    """Where the last goal is."""


class Counts(NamedTuple):
    """What a player most likely did in some ticks, as sums of chances."""

    picked: Floats
    """That it picked each goal in each cell."""
    left: Floats
    """That it ended a stay at each landmark."""
    presence: Floats
    """That it was in each cell, with each goal."""


class Walks:
    """Moves a table of chances through time, on one map."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._cells = np.arange(len(layout.positions))
        self._landmark_at = np.full(len(self._cells), -1, np.int32)
        self._landmark_at[layout.landmarks] = range(len(layout.landmarks))
        goals = [*layout.landmarks.tolist(), 0]
        stride_s = layout.seconds[self._cells[:, None], layout.following] / _PACE
        self._moving_to = (TICK_S / np.maximum(stride_s, TICK_S)).astype(np.float32)  # by cell and goal
        self._next_cells = np.ascontiguousarray(layout.following[:, goals], np.int32)
        self._moving = np.ascontiguousarray(self._moving_to[:, goals])
        self._ways = self._landmark_at, self._next_cells, self._moving
        self._scratch = np.empty_like(self._moving), np.empty(len(self._cells), np.float32)
        self._all_followed = np.ones((1, len(self._cells)), np.float32)
        self._nearness = self._nearness_of(layout.seconds[:, goals].T)
        self._our_cell = 0
        close = (layout.seconds <= _STRAYING_S) * layout.floor_shares
        straying = csr_array((STRAYING_SHARE * close / close.sum(axis=1, keepdims=True)).astype(np.float32))
        self._straying_back, self._straying = _rows_of(straying), _rows_of(straying.T.tocsr())
        self._no_straying = _rows_of(csr_array(STRAYING_SHARE * np.eye(len(self._cells), dtype=np.float32)))

    def usual_choices(self, world: World, our_cell: int, is_unarmed: bool) -> Floats:
        """Return the choices of a player of whom we know nothing: what is worth most for its time.

        Unlike a table of chances, they have a row for each goal.
        """
        due_by_ms = world.time_ms + _DUE_SOON_MS
        appeals = []
        for items in self._layout.items:
            appeal = _FLOOR_APPEAL
            for item in items:
                share = 1.0 if item.available or item.returns_at_ms <= due_by_ms else _GONE_SHARE
                factor = _UNARMED_FACTOR if is_unarmed and item.kind is ItemKind.WEAPON else 1.0
                appeal += appeal_of(item) * share * factor
            appeals.append(appeal)
        self._nearness[-1] = self._nearness_of(self._layout.seconds[:, our_cell])
        return normalised(self._nearness * np.array([*appeals, _OUR_APPEAL], np.float32)[:, None])

    def forward(self, chances: Floats, whims: Whims, evidence: Floats) -> tuple[Floats, Floats]:
        """Return the chances a tick later, given how well each cell fits the evidence, and the chance of each cell."""
        later, (cells,) = self._walk(chances, whims, self._straying, self._all_followed)
        weigh(later, np.ascontiguousarray(evidence, np.float32), cells)
        return later, cells

    def foresee(self, chances: Floats, whims: Whims, followed: Floats) -> Floats:
        """Return the chance of each cell after each tick. `followed` has for each the cells' shares that go on.

        It leaves out straying, which is most of a tick's work, and changes little in a few seconds.
        """
        _, cells = self._walk(chances, whims, self._no_straying, followed)
        return cells

    def backward(self, fit: Floats, chances: Floats, whims: Whims, evidence: Floats, counts: Counts) -> None:
        """Take a tick back: change the fit after it into that before it, and add to the counts."""
        self._head_for(whims.our_cell)
        tick = chances, np.ascontiguousarray(evidence, np.float32)
        walk_back(fit, tick, whims[:3], self._ways, self._straying_back, self._scratch, tuple(counts))

    def _walk(self, chances: Floats, whims: Whims, straying: _Rows, followed: Floats) -> tuple[Floats, Floats]:
        self._head_for(whims.our_cell)
        table, sums = chances.copy(), np.empty_like(followed)
        walk(table, whims[:3], self._ways, straying, self._scratch[0], followed, sums)
        return table, sums

    def _head_for(self, our_cell: int) -> None:
        if our_cell != self._our_cell:
            self._our_cell = our_cell
            self._next_cells[:, -1] = self._layout.following[:, our_cell]
            self._moving[:, -1] = self._moving_to[:, our_cell]

    @staticmethod
    def _nearness_of(seconds: Floats) -> Floats:
        nearness = np.where(seconds > 0, 1.0, _ALREADY_THERE_SHARE) / (seconds + _TIME_OFFSET_S) ** _TIME_EXPONENT
        return np.ascontiguousarray(nearness, np.float32)


def _rows_of(matrix: "csr_array[np.float32]") -> _Rows:
    return matrix.indptr, matrix.indices, matrix.data


def normalised(weights: Floats) -> Floats:
    """Scale each column to a sum of 1."""
    shares: Floats = weights / weights.sum(axis=0)
    return shares
