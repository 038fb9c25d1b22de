"""Where players have stood, which is all there is to draw of a map that is not installed."""

from botclient.viewer.floor_plan import whole
from botclient.world.state import World

MAX_PLACES = 20_000
_GRID = 32


class Footsteps:
    def __init__(self) -> None:
        self.places: set[tuple[int, int, int]] = set()

    def note(self, world: World) -> None:
        for player in (world.me, *world.players.visible()):
            if player.alive and player.on_ground and len(self.places) < MAX_PLACES:
                x, y, z = whole(player.position)
                self.places.add((round(x / _GRID) * _GRID, round(y / _GRID) * _GRID, z // 8 * 8))
