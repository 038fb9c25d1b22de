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


# A node: lowest corner, highest corner, then these. EFFECT is the offset of a trigger's effect, or 0.
CONTENTS, NEXT, PLANE_COUNT, IS_FACET, EFFECT, NODE = 6, 7, 8, 9, 10, 11
# A plane: normal, distance, then the surface flags.
SURFACE, PLANE = 4, 5
# An effect: the velocity given, then whether it teleports, then where to.
TELEPORTS, DESTINATION, EFFECT_SIZE = 3, 4, 7
# A mover: lowest corner, highest corner, then these. ROOT is the offset of its tree.
ROOT, ORIGIN, AXES, MOVER = 6, 7, 10, 19

WORLD_ROOT = opaque(0)
SOLID, LAVA, SLIME, WATER, PLAYER_CLIP = map(opaque, (1, 8, 16, 32, 0x10000))
HURT, LAUNCH = opaque(1 << 32), opaque(1 << 33)  # ours: hurt triggers; pads and teleporters
BLOCKS_PLAYER = SOLID | PLAYER_CLIP
LIQUID = LAVA | SLIME | WATER
HARMFUL = LAVA | SLIME | HURT
SLICK = 0x2  # a surface flag
