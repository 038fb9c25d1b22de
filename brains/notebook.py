"""What a learner knows for each map and opponent, and keeping that in the memory."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from botclient import Memory, World, log

FORMAT_VERSION = 1
ANYONE = ""  # the opponent, while we know of none
MAX_PAGES = 4096  # from then on, new opponents share one page on each map
_PAGES_BLENDED = _MAX_DRAFTS = 256
_SAVE_INTERVAL_MS = 10_000

Model = TypeVar("Model")


class Notebook(Generic[Model]):
    """`blend` starts a new page from the newest known ones. `read` may raise KeyError, TypeError or ValueError."""

    def __init__(
        self,
        memory: Memory,
        topic: str,
        blend: Callable[[Sequence[Model]], Model],
        read: Callable[[dict[str, Any]], Model],
        write: Callable[[Model], dict[str, Any]],
    ) -> None:
        self._memory, self._topic, self._blend, self._write = memory, topic, blend, write
        self.pages: dict[tuple[str, str], Model] = {}
        self._drafts: dict[tuple[str, str], Model] = {}
        self._unsaved: set[tuple[str, str]] = set()
        self._due: list[tuple[str, str]] = []
        self._foreign: set[tuple[str, str]] = set()
        self._saved_ms = 0
        for key, value in memory.recall(topic).items():
            try:
                if value["version"] != FORMAT_VERSION:
                    raise ValueError(f"version {value['version']}")
                self.pages[key] = read(value)
            except (KeyError, TypeError, ValueError) as error:
                self._foreign.add(key)
                log.warning(
                    "cannot read a learned value, and leaves it as it is", topic=topic, key=key, cause=repr(error)
                )

    def page(self, world: World, opponent: int | None) -> Model:
        """Return the model to go by. Until it has learned something itself, it follows the blend of the others."""
        key = self._key(world, opponent)
        model = self.pages.get(key, self._drafts.get(key))
        if model is None:
            if len(self._drafts) >= _MAX_DRAFTS:
                self._drafts.clear()
            model = self._drafts[key] = self._blend(list(self.pages.values())[-_PAGES_BLENDED:])
        return model

    def page_to_change(self, world: World, opponent: int | None) -> Model:
        key = self._key(world, opponent)
        self.pages[key] = self.page(world, opponent)
        self._unsaved.add(key)
        return self.pages[key]

    def on_map(self, world: World) -> dict[str, Model]:
        """Return the models that have learned something on this map, by opponent."""
        here = world.map_name.lower()
        return {opponent: model for (map_name, opponent), model in self.pages.items() if map_name == here}

    def save_if_due(self, time_ms: int) -> None:
        """Save a page at a time, as one for each opponent of a crowd would make a step late."""
        if self._unsaved and not 0 <= time_ms - self._saved_ms < _SAVE_INTERVAL_MS:
            self._saved_ms, self._due = time_ms, sorted(self._unsaved)
            self._drafts.clear()
        if self._due:
            self._save_page(self._due.pop())

    def save(self) -> None:
        for key in sorted(self._unsaved):
            self._save_page(key)
        self._due.clear()
        self._drafts.clear()

    def _save_page(self, key: tuple[str, str]) -> None:
        if key not in self._foreign:
            self._memory.store(self._topic, *key, {"version": FORMAT_VERSION, **self._write(self.pages[key])})
        self._unsaved.discard(key)

    def _key(self, world: World, opponent: int | None) -> tuple[str, str]:
        key = world.map_name.lower(), ANYONE if opponent is None else world.name_of(opponent)
        return key if key in self.pages or len(self.pages) < MAX_PAGES else (key[0], ANYONE)
