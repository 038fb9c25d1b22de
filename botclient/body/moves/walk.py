"""Walking."""

from botclient.body.moves.move import Move
from botclient.world.navigation import Link
from botclient.world.terrain import Style, Terrain
from botclient.world.vector import Vec3


class Walk(Move):
    """Runs along a floor, cutting corners where the straight line is free."""

    is_direct = True
    needs_exact_start = True
    approach_style = Style.RUN

    @staticmethod
    def allows_shortcut(swimming: bool) -> bool:
        return not swimming

    @classmethod
    def is_passable(cls, terrain: Terrain, start: Vec3, link: Link) -> bool:
        return terrain.can_walk(start, link.aim)
