"""Tiny BSP files made of boxes, for tests that need no game or a machine that no map of the game has."""

import numpy as np

from botclient.games.quake3.maps.bsp import ENTITY_LUMP, HEADER, LUMP_COUNT, LUMPS, PATCH_SURFACE
from botclient.games.quake3.maps.layout import LAVA, PLAYER_CLIP, SOLID, WATER
from botclient.games.quake3.maps.level import Level
from botclient.world.vector import Vec3

CONTENTS = {"solid": SOLID, "lava": LAVA, "water": WATER, "clip": PLAYER_CLIP}
STANDING_Z = 24.125  # on a floor at z = 0


def on_floor(x, y, floor_z=0.0):
    """Return the origin of a player who stands on a floor."""
    return Vec3(x, y, floor_z + STANDING_Z)


class ToyMap:
    """Collects boxes, patches and entities in a chain of calls, and builds a map of them."""

    def __init__(self):
        self._models = [[]]
        self._patches = []
        self._entities = [{"classname": "worldspawn"}]

    def box(self, low, high, kind="solid"):
        self._models[0].append((low, high, kind))
        return self

    def floor(self, x0, y0, x1, y1, z=0):
        return self.box((x0, y0, z - 32), (x1, y1, z))

    def patch(self, controls):
        """Add a curved surface from rows of control points."""
        self._patches.append(np.array(controls, float))
        return self

    def entity(self, classname, origin=None, box=None, **keys):
        """Add an entity. `box` is the two corners of its inline model."""
        if origin:
            keys["origin"] = " ".join(map(str, origin))
        if box:
            keys["model"] = f"*{len(self._models)}"
            self._models.append([(*box, "solid")])
        self._entities.append({"classname": classname, **keys})
        return self

    def spawn(self, x, y, floor_z=0):
        return self.entity("info_player_deathmatch", (x, y, floor_z + 24))

    def level(self, game_type=0):
        return Level("toy", self.build(), game_type)

    def build(self):
        """Return the bytes of the BSP file."""
        rows = self._records()
        lumps = {number: np.array(rows[name], dtype).tobytes() for name, (number, dtype) in LUMPS.items()}
        lumps[ENTITY_LUMP] = "".join(map(_entity_text, self._entities)).encode()
        lumps |= _one_leaf(len(self._models[0]))
        table, body = [], b""
        for number in range(LUMP_COUNT):
            lump = lumps.get(number, b"")
            table.append({"offset": HEADER.sizeof() + len(body), "length": len(lump)})
            body += lump
        return HEADER.build({"version": 46, "lumps": table}) + body

    def _records(self):
        rows = {name: [] for name in LUMPS}
        rows["shaders"] = [(name, 0, contents) for name, contents in CONTENTS.items()]
        for number, boxes in enumerate(self._models):
            corners = np.array([box[:2] for box in boxes])
            bounds = corners[:, 0].min(axis=0), corners[:, 1].max(axis=0)
            patch_count = len(self._patches) if number == 0 else 0
            rows["models"].append((bounds, (0, patch_count), (len(rows["brushes"]), len(boxes))))
            for low, high, kind in boxes:
                rows["brushes"].append(((len(rows["sides"]), 6), list(CONTENTS).index(kind)))
                for axis, direction in enumerate(np.eye(3)):
                    rows["sides"] += [(len(rows["planes"]), 0), (len(rows["planes"]) + 1, 0)]
                    rows["planes"] += [(-direction, -low[axis]), (direction, high[axis])]
        for controls in self._patches:
            height, width, _ = controls.shape
            rows["surfaces"].append(
                (0, 0, PATCH_SURFACE, (len(rows["vertices"]), width * height), b"", (width, height))
            )
            rows["vertices"] += [(position, b"") for position in controls.reshape(-1, 3)]
        return rows


def _one_leaf(brush_count):
    """Return a tree with all of the world's brushes in one leaf, which is all that a server needs besides."""
    bounds = [-9999] * 3 + [9999] * 3
    nodes, leaves, leaf_brushes = [0, -1, -1, *bounds], [0, 0, *bounds, 0, 0, 0, brush_count], range(brush_count)
    return {lump: np.array(values, "<i4").tobytes() for lump, values in ((3, nodes), (4, leaves), (6, leaf_brushes))}


def _entity_text(entity):
    keys = "".join(f'"{key}" "{value}"\n' for key, value in entity.items())
    return "{\n" + keys + "}\n"


def yard():
    """A floor of 1024 by 512 with a lava pit at its east end and the void all around, and a wall across most of it."""
    return (
        ToyMap()
        .floor(-512, -256, 512, 256)
        .box((512, -256, -64), (768, 256, -32))
        .box((512, -256, -32), (768, 256, -8), "lava")
        .box((-16, -256, 0), (16, 128, 128))
        .spawn(-256, 0)
    )
