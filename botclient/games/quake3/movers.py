"""Doors, lifts and the like, which stay in the terrain as we last saw or heard them."""

from collections.abc import Iterable, Sequence

from botclient.games.quake3.digest import Entity
from botclient.games.quake3.maps.fixtures import Mover
from botclient.games.quake3.maps.terrain import MapTerrain
from botclient.games.quake3.senses import Senses
from botclient.world.vector import Vec3

_SET_OFF_BY_PLAYERS = ("door", "plat", "button")  # the others keep a rhythm, which a player knows
_CLEAR_OF_ITS_FACE = 4.0


class MoverWatcher:
    """Keeps the movers of one map's terrain current."""

    def __init__(self, terrain: MapTerrain, movers: Iterable[Mover], senses: Senses) -> None:
        self._terrain = terrain
        self._senses = senses
        self._telltales = {mover.model: mover for mover in movers if mover.kind in _SET_OFF_BY_PLAYERS}
        self._origins = {model: mover.rest for model, mover in self._telltales.items()}

    def see(self, movers: Sequence[Entity]) -> None:
        """Take the movers of a snapshot."""
        self._terrain.movers_in_view = [entity.model for entity in movers]
        for entity in movers:
            if mover := self._telltales.get(entity.model):
                believed = self._origins[mover.model]
                if believed == entity.position:
                    continue
                if not (self._is_noticed(mover, entity.position) or self._is_noticed(mover, believed)):
                    continue
                self._origins[mover.model] = entity.position
            self._terrain.place_movers([(entity.model, entity.position, entity.angles)])

    def _is_noticed(self, mover: Mover, origin: Vec3) -> bool:
        """Tell whether we would hear the mover at that origin, or see its nearest point or the middle of a side."""
        senses = self._senses
        margin = Vec3(_CLEAR_OF_ITS_FACE, _CLEAR_OF_ITS_FACE, _CLEAR_OF_ITS_FACE)
        low, high = origin + mover.low - margin, origin + mover.high + margin
        nearest = Vec3(*map(min, map(max, senses.eye, low), high))
        if senses.hears(nearest):
            return True
        middle = (low + high) / 2
        sides = [middle._replace(x=nearest.x), middle._replace(y=nearest.y), middle._replace(z=nearest.z)]
        return any(senses.in_sight([nearest, *sides]))
