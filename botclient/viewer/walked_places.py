"""Where players have stood or can walk, which is all there is to draw of a map whose geometry we lack."""

from botclient.viewer.floor_plan import whole
from botclient.world.navigation import Navigation, Way
from botclient.world.state import World
from botclient.world.vector import Vec3

MAX_PLACES = 50_000
_GRID = 32


class WalkedPlaces:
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
                    strides = min(int(start.distance_to(link.aim) / _GRID) + 1, 200)
                    for stride in range(1, strides):
                        self._add(start + (link.aim - start) * (stride / strides))

    def _add(self, position: Vec3) -> None:
        if len(self.places) < MAX_PLACES:
            x, y, z = whole(position)
            self.places.add((round(x / _GRID) * _GRID, round(y / _GRID) * _GRID, z // 8 * 8))
