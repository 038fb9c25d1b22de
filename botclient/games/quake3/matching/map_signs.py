"""Telling maps of one name apart by what a gamestate shows of them, since no checksum covers a loose file."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient.games.quake3.files.sources import GameFile
from botclient.games.quake3.maps.bsp import read_bsp
from botclient.games.quake3.maps.entities import read_all_entities
from protocol.quake3.fields import ENTITY
from protocol.quake3.message_kernel import Words

_TITLE = 3  # the configstring
_ITEM_ENTITY = 2
_SAME_PLACE_UNITS = 1.0
_MAPS_KEPT = 64
_NOT_A_LETTER = re.compile(r"\\n|[^A-Za-z0-9]")  # servers alter the others on the way


class Mismatch(NamedTuple):
    """How far a map file is from what the server shows. Less is closer."""

    stray_share: float
    """The share of the server's items, from 0 to 1, that stand where the file has no entity."""
    has_other_title: bool


NO_MISMATCH = Mismatch(0.0, False)


class MapSigns:
    """The title of a server's map, and the places of its items."""

    def __init__(self, configstrings: Mapping[int, str], baselines: Words | None) -> None:
        self._title = _letters(configstrings.get(_TITLE, ""))
        self._item_places = np.zeros((0, 2), np.float32)
        if baselines is not None:
            items = baselines[baselines[:, ENTITY["eType"]] == _ITEM_ENTITY]
            # Items have dropped to the floor by now, so their height says nothing.
            columns = [ENTITY["pos.trBase[0]"], ENTITY["pos.trBase[1]"]]
            self._item_places = items[:, columns].copy().view(np.float32)

    @property
    def has_items(self) -> bool:
        """Whether the server shows any item."""
        return len(self._item_places) > 0

    def compare(self, file: GameFile) -> Mismatch:
        """Hold a map file against the signs. Raises GameDataError if it is no readable map."""
        title, entity_places = _signs_in(file)
        strays = 0
        for place in self._item_places:
            is_there = np.isclose(entity_places, place, rtol=0, atol=_SAME_PLACE_UNITS).all(axis=1)
            strays += not is_there.any()
        stray_share = strays / len(self._item_places) if strays else 0.0
        return Mismatch(stray_share, has_other_title=self._title not in ("", title))


@lru_cache(maxsize=_MAPS_KEPT)
def _signs_in(file: GameFile) -> tuple[str, NDArray[np.float64]]:
    entities = read_all_entities(read_bsp(file.read(), file.name).entities)
    title = entities[0].get("message", "") if entities else ""
    places = np.array([entity.origin[:2] for entity in entities], np.float64).reshape(-1, 2)
    return _letters(title), places


def _letters(title: str) -> str:
    return _NOT_A_LETTER.sub("", title)
