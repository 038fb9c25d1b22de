"""One tick of a table of chances, as a kernel: forecasts take several for each step of a bot."""

from functools import cache
from typing import Any

import numpy as np

from botclient import kernel
from brains.places.layout import Floats

STRAYING_SHARE = 0.1
"""Of the chances in each tick, which go to any cell close by."""
CHANGE_OF_MIND_SHARE = 0.05
"""In each tick."""


@kernel
def step_forward(chances: Floats, whims: Any, ways: Any, straying: Any, scratch: Floats, later: Floats) -> None:
    """Fill in the table a tick later. `Walks` says what the tuples hold; `scratch` has a row more than it has cells."""
    choices, leaving, anywhere = whims
    landmarks, next_states, moving = ways
    row_starts, sources, shares = straying
    goals, cells = chances.shape

    kept = later
    for goal in range(goals):
        for cell in range(cells):
            kept[goal, cell] = chances[goal, cell] * np.float32(1 - CHANGE_OF_MIND_SHARE)
    for goal in range(len(landmarks)):
        kept[goal, landmarks[goal]] = chances[goal, landmarks[goal]] * (1 - leaving[goal])

    walked = scratch  # by cell, so that straying adds whole rows
    for cell in range(cells):
        for goal in range(goals):
            walked[cell, goal] = 0
    for cell in range(cells):
        picking = np.float32(0)
        for goal in range(goals):
            picking += chances[goal, cell] - kept[goal, cell]
        for goal in range(goals):
            chance = kept[goal, cell] + picking * choices[goal, cell]
            going = chance * moving[goal, cell]
            walked[cell, goal] += chance - going
            walked[next_states[goal, cell] - goal * cells, goal] += going

    arrived = scratch[cells]
    for cell in range(cells):
        for goal in range(goals):
            arrived[goal] = walked[cell, goal] * np.float32(1 - STRAYING_SHARE)
        for entry in range(row_starts[cell], row_starts[cell + 1]):
            source, share = walked[sources[entry]], shares[entry]
            for goal in range(goals):
                arrived[goal] += share * source[goal]
        for goal in range(goals):
            later[goal, cell] = arrived[goal] + anywhere[goal, cell]


@cache
def compile_stepping() -> None:
    """Have the kernel ready before a game begins. The first call blocks."""
    table, row, index = np.zeros((1, 1), np.float32), np.zeros(0, np.float32), np.zeros(2, np.int32)
    ways = np.zeros(0, np.intp), np.zeros((1, 1), np.intp), table
    step_forward(table, (table, row, table), ways, (index, index, row), np.zeros((2, 1), np.float32), table.copy())
