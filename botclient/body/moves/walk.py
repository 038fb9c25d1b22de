"""Walking."""

from botclient.body.moves.move import Move
from botclient.world.navigation import Link
from botclient.world.terrain import Motion, Style, Terrain


class Walk(Move):
    """Runs along a floor, cutting corners where the straight line is free."""

    is_direct = True
    can_be_dashed = True
    needs_exact_start = True
    approach_style = Style.RUN

    @staticmethod
    def allows_shortcut(swimming: bool) -> bool:
        return not swimming

    @classmethod
    def is_passable(cls, terrain: Terrain, start: Motion, link: Link) -> bool:
        return terrain.can_walk(start.position, link.aim)
