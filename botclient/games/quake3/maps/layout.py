"""The two flat arrays that the kernels read, and the bits in them.

`shapes` is shared by all bots on a map. It holds one bounding-box tree for each model, depth first, the world's at
offset 0. A node is NODE numbers; a leaf is one convex piece, and its planes follow it. After the trees come the
effects of the triggers. `movers` has one row for each door, lift or other moving model, and each bot has its own.
"""

from typing import cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def opaque(number: int) -> int:
    """Hide a constant's value from numba, which compiles a function anew for every plain integer that it is passed."""
    return cast(int, np.int64(number))


# A node and a mover both begin with the corners of their box.
LOW_CORNER = 0
HIGH_CORNER = 3

# The rest of a node.
CONTENTS = 6  # of all pieces below it
NEXT = 7  # the offset of what follows its subtree
PLANE_COUNT = 8  # 0 unless it is a leaf
IS_FACET = 9
EFFECT = 10  # the offset of a trigger's effect, or 0
NODE = 11  # its size

# A plane begins with its outward normal.
DISTANCE = 3
SURFACE = 4  # flags
PLANE = 5  # its size

# An effect begins with the velocity that it gives.
TELEPORTS = 3
DESTINATION = 4
EFFECT_SIZE = 7

# The rest of a mover.
ROOT = 6  # the offset of its tree
ORIGIN = 7
AXES = 10  # forward, left and up
MOVER = 19  # its size

WORLD_ROOT = opaque(0)

# The game's contents.
SOLID = opaque(0x1)
LAVA = opaque(0x8)
SLIME = opaque(0x10)
WATER = opaque(0x20)
PLAYER_CLIP = opaque(0x10000)
# Ours.
HURT = opaque(1 << 32)  # a hurt trigger
LAUNCH = opaque(1 << 33)  # a pad or a teleporter

BLOCKS_PLAYER = SOLID | PLAYER_CLIP
LIQUID = LAVA | SLIME | WATER
HARMFUL = LAVA | SLIME | HURT

SLICK = 0x2  # a surface flag
