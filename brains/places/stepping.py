"""Ticks of a table of chances, as kernels: forecasts take many for each step of a bot.

A table has a row for each cell, so that the work on all the goals of a cell is vectorised.
"""

from functools import cache
from typing import Any

import numpy as np

from botclient import kernel
from brains.places.layout import Floats

STRAYING_SHARE = 0.1
"""Of the chances in each tick, which go to any cell close by."""
CHANGE_OF_MIND_SHARE = 0.05
"""In each tick."""

_unsigned = np.uint32  # such an index needs no test for being negative


@kernel
def walk(table: Floats, whims: Any, ways: Any, straying: Any, scratch: Floats, followed: Floats, sums: Floats) -> None:
    """Move a table on by a tick for each row of `sums`, and put each cell's chance after that tick there.

    `followed` has for each tick the share of each cell that goes on. `Walks` says what the tuples hold.
    """
    for tick in range(len(sums)):
        _choose_goals(table, whims, ways[0], followed[tick])
        _stride(table, ways, scratch)
        _stray(scratch, straying, whims[2], table, sums[tick])


@kernel
def weigh(table: Floats, evidence: Floats, sums: Floats) -> None:
    """Multiply each cell's chances by how well it fits the evidence, and scale them all to a sum of 1."""
    total = 0.0
    for cell in range(len(sums)):
        total += sums[cell] * evidence[cell]
    for cell in range(len(sums)):
        factor = np.float32(evidence[cell] / total)
        sums[cell] *= factor
        for goal in range(table.shape[1]):
            table[cell, goal] *= factor


@kernel
def _choose_goals(table: Floats, whims: Any, landmark_at: Any, followed: Floats) -> None:
    choices, leaving, _ = whims
    cells, goals = table.shape
    for cell in range(cells):
        picking = _sum(table[cell]) * np.float32(CHANGE_OF_MIND_SHARE)
        landmark = landmark_at[cell]
        left_early = np.float32(0)
        if landmark >= 0:
            left_early = table[cell, landmark] * (leaving[landmark] - np.float32(CHANGE_OF_MIND_SHARE))
        kept, picked = followed[cell] * np.float32(1 - CHANGE_OF_MIND_SHARE), followed[cell] * (picking + left_early)
        for goal in range(goals):
            table[cell, goal] = table[cell, goal] * kept + picked * choices[cell, goal]
        if landmark >= 0:
            table[cell, landmark] -= left_early * followed[cell]


@kernel
def _stride(table: Floats, ways: Any, walked: Floats) -> None:
    _, next_cells, moving = ways
    cells, goals = table.shape
    for cell in range(cells):
        for goal in range(goals):
            walked[cell, goal] = table[cell, goal] * (np.float32(1) - moving[cell, goal])
    for cell in range(cells):
        for goal in range(goals):
            walked[_unsigned(next_cells[cell, goal]), goal] += table[cell, goal] * moving[cell, goal]


@kernel
def _stray(walked: Floats, straying: Any, anywhere: Floats, table: Floats, sums: Floats) -> None:
    row_starts, sources, shares = straying
    cells, goals = table.shape
    for cell in range(cells):
        for goal in range(goals):
            table[cell, goal] = walked[cell, goal] * np.float32(1 - STRAYING_SHARE) + anywhere[cell, goal]
        for entry in range(row_starts[cell], row_starts[cell + 1]):
            source, share = _unsigned(sources[entry]), shares[entry]
            for goal in range(goals):
                table[cell, goal] += share * walked[source, goal]
        sums[cell] = _sum(table[cell])


@kernel
def _sum(row: Floats) -> np.float32:
    total = np.float32(0)
    for index in range(len(row)):
        total += row[index]
    return total


@cache
def compile_stepping() -> None:
    """Have the kernel ready before a game begins. The first call blocks."""
    table, row, index = np.zeros((0, 0), np.float32), np.zeros(0, np.float32), np.zeros(0, np.int32)
    walk(table, (table, row, table), (index, np.zeros((0, 0), np.int32), table), (index, index, row), *[table] * 3)
    weigh(table, row, row)
