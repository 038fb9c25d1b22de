"""Crawling."""

from botclient.body.moves.move import Move
from botclient.world.navigation import Link
from botclient.world.terrain import Motion, Style, Terrain


class Crouch(Move):
    """Crawls under a low ceiling, from each point to the next."""

    is_direct = True
    crouches = True
    approach_style = Style.RUN

    @classmethod
    def is_passable(cls, terrain: Terrain, start: Motion, link: Link) -> bool:
        return terrain.can_walk(start.position, link.aim, crouch=True)
