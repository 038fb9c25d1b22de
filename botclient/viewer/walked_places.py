"""Where players have stood or can walk, which is all there is to draw of a map whose geometry we lack."""

from botclient.viewer.page_data import rounded
from botclient.world.navigation import Navigation, Way
from botclient.world.state import World
from botclient.world.vector import Vec3

MAX_PLACES = 50_000
_GRID = 32  # game units
_HEIGHT_GRID = 8
_MAX_STRIDES = 200  # along one link


class WalkedPlaces:
    """Collects places on a grid: where players stand, and along the nav graph if there is one."""

    def __init__(self) -> None:
        self.places: set[tuple[int, int, int]] = set()
        self._has_paths = False

    def note(self, world: World) -> None:
        if world.navigation and not self._has_paths:
            self._has_paths = True
            self._note_paths(world.navigation)
        for player in (world.me, *world.players.visible()):
            if player.alive and player.on_ground:
                self._add(player.position)

    def _note_paths(self, navigation: Navigation) -> None:
        goal = int(navigation.roamable.argmax())
        for point in range(len(navigation.points)):
            start = navigation.position(point)
            self._add(start)
            for link in navigation.exits(point, goal):
                if link.way <= Way.SWIM and len(self.places) < MAX_PLACES:
                    self._add_between(start, link.aim)

    def _add_between(self, start: Vec3, end: Vec3) -> None:
        strides = min(int(start.distance_to(end) / _GRID) + 1, _MAX_STRIDES)
        for stride in range(1, strides):
            self._add(start + (end - start) * (stride / strides))

    def _add(self, position: Vec3) -> None:
        if len(self.places) < MAX_PLACES:
            x, y, z = rounded(position)
            self.places.add((round(x / _GRID) * _GRID, round(y / _GRID) * _GRID, z // _HEIGHT_GRID * _HEIGHT_GRID))
