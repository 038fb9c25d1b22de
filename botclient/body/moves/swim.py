"""Swimming."""

from botclient.body.moves.move import Move
from botclient.world.navigation import Link
from botclient.world.terrain import Motion, Style, Terrain


class Swim(Move):
    """Swims in any direction, cutting corners where the straight line is free."""

    is_direct = True
    approach_style = Style.RUN

    @staticmethod
    def allows_shortcut(swimming: bool) -> bool:
        return swimming

    @classmethod
    def is_passable(cls, terrain: Terrain, start: Motion, link: Link) -> bool:
        return not terrain.trace_player(start.position, link.aim).blocked
