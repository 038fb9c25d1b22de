"""The stand-in's maps: boxes, and the nav points and edges that an editor would build. All in Unreal's units."""

import itertools
import math
from dataclasses import dataclass, field

RADIUS, HALF_HEIGHT, STEP = 25.0, 44.0, 35.0
WALK, JUMP, SPECIAL, PROSCRIBED, FORCED = 1, 8, 32, 128, 256


@dataclass
class Node:
    name: str
    at: tuple
    item: str | None = None
    edges: dict = field(default_factory=dict)  # flags, by the name of the end

    @property
    def kind(self):
        return self.name.rstrip("0123456789")


class Level:
    """A hall with a pillar, a wall, a pit and stairs; a plinth that takes a double jump; a gallery with a lift and a
    jump pad; and a cell that only a teleporter leads into. `mirrored` swaps x and y, which makes another map."""

    def __init__(self, name, mirrored=False):
        self.name = name
        self._swap = (lambda x, y, z: (y, x, z)) if mirrored else (lambda x, y, z: (x, y, z))
        corners = [
            ((0, 0, -100), (3000, 900, 0)), ((0, 1300, -100), (3000, 2200, 0)),
            ((0, 900, -100), (2000, 1300, 0)), ((2200, 900, -100), (3000, 1300, 0)),
            ((-100, -100, -100), (0, 2300, 900)), ((3000, -100, -100), (3100, 2300, 900)),
            ((0, -100, -100), (3000, 0, 900)), ((0, 2200, -100), (3000, 2300, 900)),
            ((1200, 800, 0), (1600, 1300, 900)), ((600, 0, 0), (660, 600, 900)),
            ((2500, 100, 0), (2900, 450, 120)), ((0, 1800, 0), (1200, 2200, 300)),
            ((0, 900, 0), (400, 1300, 24)), ((0, 900, 0), (300, 1300, 48)),
            ((4000, 0, -100), (4600, 400, 0)),
        ]  # fmt: skip
        self.boxes = [(*self._swap(*low), *self._swap(*high)) for low, high in corners]
        self.lift_at, self.lift_top = self._swap(1290, 2000, 0), 300.0
        self.lift_z = 0.0
        self.nodes = {}
        self._place_nodes()
        self._build_paths()

    def solids(self):
        x, y, _ = self.lift_at
        return [*self.boxes, (x - 90, y - 90, -20, x + 90, y + 90, self.lift_z)]

    def trace(self, start, end):
        """Return the fraction, the normal and the box's number at the first hit, or None."""
        best = None
        for number, box in enumerate(self.solids()):
            enter, leave, normal = 0.0, best[0] if best else 1.0, (0, 0, 0)
            for axis in range(3):
                origin, run = start[axis], end[axis] - start[axis]
                if run:
                    near, far = (box[axis] - origin) / run, (box[axis + 3] - origin) / run
                    if run < 0:
                        near, far = far, near
                    if near > enter:
                        enter, normal = near, tuple(-math.copysign(1, run) * (each == axis) for each in range(3))
                    leave = min(leave, far)
                    if enter >= leave:
                        break
                elif not box[axis] < origin < box[axis + 3]:
                    break
            else:
                best = enter, normal, number
        return best

    def floor(self, x, y, radius=RADIUS):
        """Return the top of the highest thing that a body here overlaps. Nothing overhangs."""
        return max(
            (
                z1
                for x0, y0, _, x1, y1, z1 in self.solids()
                if x0 - radius < x < x1 + radius and y0 - radius < y < y1 + radius
            ),
            default=-math.inf,
        )

    def _place_nodes(self):
        places = {
            "PlayerStart": [(300, 300), (2700, 1900), (1900, 300), (700, 1500)],
            "PathNode": [(400, 750), (900, 700), (1800, 650), (1800, 1500), (1000, 1450), (2500, 700), (2500, 1500),
                         (1900, 1100), (2300, 1100), (2300, 280), (600, 1100), (1700, 2000), (600, 1900)],
            "Teleporter": [(2850, 1100), (4100, 200)],
            "UTJumpPad": [(200, 1500)],
            "LiftExit": [(1500, 2000), (1100, 2000)],
        }  # fmt: skip
        for kind, spots in places.items():
            for number, spot in enumerate(spots):
                self._add(f"{kind}{number}", *spot)
        items = [
            (200, 550, "XWeapons.ShockRiflePickup"), (1000, 300, "XWeapons.MinigunPickup"),
            (2200, 1800, "XWeapons.RocketLauncherPickup"), (900, 1100, "XWeapons.FlakCannonPickup"),
            (2200, 600, "XWeapons.LinkGunPickup"), (150, 1100, "XPickups.ShieldPack"),
            (1400, 500, "XPickups.HealthPack"), (1400, 1550, "XPickups.HealthPack"),
            (2700, 1650, "XWeapons.MinigunAmmoPickup"), (1500, 200, "XPickups.AdrenalinePickup"),
            (2700, 280, "XPickups.SuperShieldPack"), (200, 2000, "XWeapons.SniperRiflePickup"),
            (4450, 200, "XPickups.UDamagePack"),
        ]  # fmt: skip
        for number, (x, y, item) in enumerate(items):
            self._add(f"InventorySpot{number}", x, y, item)

    def _add(self, name, x, y, item=None):
        x, y, _ = self._swap(x, y, 0)
        self.nodes[name] = Node(name, (x, y, self.floor(x, y, 1) + HALF_HEIGHT), item)

    def _build_paths(self):
        for start, end in itertools.permutations(self.nodes.values(), 2):
            if start.kind != "UTJumpPad" and math.dist(start.at, end.at) < 800 and self._is_walkable(start, end):
                start.edges[end.name] = WALK
        self.nodes["LiftCenter0"] = Node("LiftCenter0", (*self.lift_at[:2], HALF_HEIGHT + 6))
        for start, end, flags in [
            ("PathNode7", "PathNode8", WALK | JUMP), ("PathNode8", "PathNode7", WALK | JUMP),
            ("PathNode9", "InventorySpot10", FORCED), ("InventorySpot10", "PathNode5", WALK | JUMP),
            ("UTJumpPad0", "InventorySpot11", FORCED), ("PathNode12", "PlayerStart3", WALK | JUMP),
            ("Teleporter0", "Teleporter1", SPECIAL), ("Teleporter1", "Teleporter0", SPECIAL),
            ("LiftExit0", "LiftCenter0", SPECIAL), ("LiftCenter0", "LiftExit0", SPECIAL),
            ("LiftExit1", "LiftCenter0", SPECIAL), ("LiftCenter0", "LiftExit1", SPECIAL),
            ("InventorySpot3", "PathNode7", WALK | PROSCRIBED),
        ]:  # fmt: skip
            self.nodes[start].edges[end] = flags

    def _is_walkable(self, start, end):
        height = start.at[2] - HALF_HEIGHT
        traps = [node for node in self.nodes.values() if node.kind in ("Teleporter", "UTJumpPad")]
        for step in range(41):
            x, y, _ = (a + (b - a) * step / 40 for a, b in zip(start.at, end.at, strict=True))
            is_trapped = any(math.dist((x, y), trap.at[:2]) < 90 for trap in traps if trap not in (start, end))
            if is_trapped or max(abs(self.floor(x, y, radius) - height) for radius in (0.1, 34)) > STEP:
                return False
            height = self.floor(x, y, 0.1)
        return True
