"""What a learner knows for each map and opponent, and keeping that in the memory."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from botclient import Memory, World, log
from brains.game_time import is_recent

FORMAT_VERSION = 1
"""Stored with each model. One of another version is neither read nor overwritten."""
ANYONE = ""
"""The opponent's name while we know of none."""
ANY_MAP = ""
"""The map's name for a model that holds on all of them."""
MAX_MODELS = 4096
"""From this many on, new opponents share one model on each map."""
_MODELS_BLENDED = 256
_MAX_UNTRAINED = 256
_FEW_MODELS = 4  # among more, one hardly changes the blend
_SAVE_INTERVAL_MS = 10_000
_SAVE_GAP_MS = 4000  # between two models

_Model = TypeVar("_Model")
_Key = tuple[str, str]  # map, opponent


class OpponentModels(Generic[_Model]):
    """Keeps one model for each map and opponent, under a topic of the memory.

    `blend` starts a new model from the newest trained ones. `read` and `write` turn a model from and into what JSON
    holds; `read` may raise KeyError, TypeError or ValueError. Without `recall`, what the memory holds is not read.
    Without `for_each_map`, an opponent has one model for all maps. With `copy`, the newcomers of a crowd share the
    cost of one blend.
    """

    def __init__(
        self,
        memory: Memory,
        topic: str,
        *,
        blend: Callable[[Sequence[_Model]], _Model],
        read: Callable[[dict[str, Any]], _Model],
        write: Callable[[_Model], dict[str, Any]],
        recall: bool = True,
        for_each_map: bool = True,
        copy: Callable[[_Model], _Model] | None = None,
    ) -> None:
        self._memory = memory
        self._topic = topic
        self._for_each_map = for_each_map
        self._blend = blend
        self._copy = copy
        self._blended: _Model | None = None
        self._write = write
        self._trained: dict[_Key, _Model] = {}
        self._untrained: dict[_Key, _Model] = {}
        self._unsaved: set[_Key] = set()
        self._due: list[_Key] = []
        self._unreadable: set[_Key] = set()
        self._round_ms = self._saved_ms = 0
        if recall:
            self._load(read)

    def model_for(self, world: World, opponent: int | None) -> _Model:
        """Return the model to go by. Until it has learned something itself, it follows the blend of the others."""
        key = self._key(world, opponent)
        if key in self._trained:
            return self._trained[key]
        if key not in self._untrained:
            if len(self._untrained) >= _MAX_UNTRAINED:
                self._untrained.clear()
            self._untrained[key] = self._new_model()
        return self._untrained[key]

    def model_to_train(self, world: World, opponent: int | None) -> _Model:
        """Return the same model, and note that it will need saving."""
        key = self._key(world, opponent)
        if key not in self._trained:
            self._trained[key] = self.model_for(world, opponent)
        self._unsaved.add(key)
        return self._trained[key]

    def on_map(self, world: World) -> dict[str, _Model]:
        """Return the models that have learned something on this map, by opponent."""
        here = self._map_name(world)
        return {opponent: model for (map_name, opponent), model in self._trained.items() if map_name == here}

    def save_if_due(self, world: World) -> None:
        """Save the changed models in rounds, one at a time, as all those of a crowd would make a step late."""
        if self._unsaved and not self._due and not is_recent(world, self._round_ms, _SAVE_INTERVAL_MS):
            self._round_ms = world.time_ms
            self._due = sorted(self._unsaved)
            self._untrained, self._blended = {}, None
        if self._due and not is_recent(world, self._saved_ms, _SAVE_GAP_MS):
            self._saved_ms = world.time_ms
            self._save_model(self._due.pop())

    def save(self) -> None:
        """Save every model that has changed."""
        for key in sorted(self._unsaved):
            self._save_model(key)
        self._due.clear()
        self._untrained, self._blended = {}, None

    def _new_model(self) -> _Model:
        if self._blended is None or self._copy is None or len(self._trained) <= _FEW_MODELS:
            self._blended = self._blend(list(self._trained.values())[-_MODELS_BLENDED:])
        return self._copy(self._blended) if self._copy else self._blended

    def _load(self, read: Callable[[dict[str, Any]], _Model]) -> None:
        for key, value in self._memory.recall(self._topic).items():
            try:
                if value["version"] != FORMAT_VERSION:
                    raise ValueError(f"version {value['version']}")
                self._trained[key] = read(value)
            except (KeyError, TypeError, ValueError) as error:
                self._unreadable.add(key)
                message = "cannot read a learned value, and leaves it as it is"
                log.warning(message, topic=self._topic, key=key, cause=repr(error))

    def _save_model(self, key: _Key) -> None:
        if key not in self._unreadable:
            self._memory.store(self._topic, *key, {"version": FORMAT_VERSION, **self._write(self._trained[key])})
        self._unsaved.discard(key)

    def _map_name(self, world: World) -> str:
        return world.map_name.lower() if self._for_each_map else ANY_MAP

    def _key(self, world: World, opponent: int | None) -> _Key:
        map_name = self._map_name(world)
        if opponent is None:
            return map_name, ANYONE
        key = map_name, world.name_of(opponent)
        has_room = key in self._trained or len(self._trained) < MAX_MODELS
        return key if has_room else (map_name, ANYONE)
