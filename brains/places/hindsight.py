"""A tick of `stepping` taken back, as a kernel. A fit is how likely all later evidence is, for each cell and goal."""

from functools import cache
from typing import Any

import numpy as np

from botclient import kernel
from brains.places.layout import Floats
from brains.places.stepping import CHANGE_OF_MIND_SHARE, STRAYING_SHARE

_Float = np.float32
_unsigned = np.uint32  # such an index needs no test for being negative


@kernel
def walk_back(fit: Floats, tick: Any, whims: Any, ways: Any, straying: Any, scratch: Any, counts: Any) -> None:
    """Turn the fit after a tick into that before it, scaled so that it sums to 1 with the chances before it.

    `tick` has those chances and the tick's evidence. In the light of all evidence, it adds to `counts` the chances
    that each goal was picked in each cell, that each landmark was left, and of each cell and goal.
    """
    (chances, evidence), (unstrayed, fit_if_picking) = tick, scratch
    fit_if_lost = _unstray(fit, evidence, whims[2], straying, unstrayed)
    _unstride(unstrayed, ways, fit)
    total = 0.0
    for cell in range(len(fit)):
        fit_if_picking[cell] = _dot(whims[0][cell], fit[cell])
        _unpick(fit[cell], fit_if_picking[cell], fit_if_lost, whims[1], ways[0][cell], unstrayed[cell])
        total += float(_dot(chances[cell], unstrayed[cell]))
    _count(fit, chances, np.float32(1 / total), whims, ways[0], scratch, counts)


@kernel
def _unstray(fit: Floats, evidence: Floats, anywhere: Floats, straying: Any, unstrayed: Floats) -> _Float:
    """Also return the fit of a player who turns up anywhere."""
    row_starts, targets, shares = straying
    cells, goals = fit.shape
    fit_if_lost = np.float32(0)
    for cell in range(cells):
        fit_if_lost += evidence[cell] * _dot(anywhere[cell], fit[cell])
        staying = evidence[cell] * np.float32(1 - STRAYING_SHARE)
        for goal in range(goals):
            unstrayed[cell, goal] = fit[cell, goal] * staying
        for entry in range(row_starts[cell], row_starts[cell + 1]):
            target = _unsigned(targets[entry])
            share = shares[entry] * evidence[target]
            for goal in range(goals):
                unstrayed[cell, goal] += share * fit[target, goal]
    return fit_if_lost


@kernel
def _unstride(after: Floats, ways: Any, before: Floats) -> None:
    _, next_cells, moving = ways
    for cell in range(len(after)):
        for goal in range(after.shape[1]):
            gain = after[_unsigned(next_cells[cell, goal]), goal] - after[cell, goal]
            before[cell, goal] = after[cell, goal] + moving[cell, goal] * gain


@kernel
def _unpick(after: Floats, if_picking: _Float, if_lost: _Float, leaving: Floats, landmark: int, before: Floats) -> None:
    for goal in range(len(after)):
        before[goal] = after[goal] + np.float32(CHANGE_OF_MIND_SHARE) * (if_picking - after[goal]) + if_lost
    if landmark >= 0:
        before[landmark] = after[landmark] + leaving[landmark] * (if_picking - after[landmark]) + if_lost


@kernel
def _count(
    fit: Floats, chances: Floats, scale: _Float, whims: Any, landmark_at: Any, scratch: Any, counts: Any
) -> None:
    (choices, leaving, _), (fit_before, fit_if_picking), (picked, left, presence) = whims, scratch, counts
    for cell in range(len(fit)):
        picking, landmark = np.float32(0), landmark_at[cell]
        for goal in range(fit.shape[1]):
            picking += chances[cell, goal] * np.float32(CHANGE_OF_MIND_SHARE)
        if landmark >= 0:
            picking += chances[cell, landmark] * (leaving[landmark] - np.float32(CHANGE_OF_MIND_SHARE))
            left[landmark] += chances[cell, landmark] * leaving[landmark] * scale * fit_if_picking[cell]
        for goal in range(fit.shape[1]):
            picked[cell, goal] += picking * scale * choices[cell, goal] * fit[cell, goal]
            fit[cell, goal] = fit_before[cell, goal] * scale
            presence[cell, goal] += chances[cell, goal] * fit[cell, goal]


@kernel
def _dot(first: Floats, second: Floats) -> _Float:
    total = np.float32(0)
    for index in range(len(first)):
        total += first[index] * second[index]
    return total


@cache
def compile_hindsight() -> None:
    """Have the kernel ready before a game begins. The first call blocks."""
    table, row, index = np.zeros((0, 0), np.float32), np.zeros(0, np.float32), np.zeros(0, np.int32)
    ways = index, np.zeros((0, 0), np.int32), table
    walk_back(table, (table, row), (table, row, table), ways, (index, index, row), (table, row), (table, row, table))
