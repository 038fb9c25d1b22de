"""Live views from bots in other processes, through a folder that they share with the viewer, as containers do."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from botclient.bot.bot import Bot
from botclient.viewer.floor_plan import Plan
from botclient.viewer.live import LiveSource, survey_in_background
from botclient.viewer.views import View, ViewBuilder
from botclient.world.intent import Intent
from botclient.world.state import World
from botclient.writing import write_whole

FORMAT_VERSION = 1
MAX_FILE_BYTES = 16 * 2**20
_INTERVAL_S = 0.09
_FRESH_S = 2.0  # for this long a view, or the wish for views, holds
_WISH, _PLAN, _VIEW = "watched", "floor.plan", ".view"


def relay(bot: Bot, folder: Path, draws_map: bool) -> None:
    """Make a bot write its view into the folder, while a browser is open. One of the bots should draw the map."""
    view_builder, due_s, drawn = ViewBuilder(bot.brain), 0.0, ""

    def listen(world: World, intent: Intent) -> None:
        nonlocal due_s, drawn
        view_builder.note(world)
        if draws_map and world.map_name != drawn:
            drawn = name = world.map_name
            survey_in_background(world, bot.options.data, lambda plan: _write(folder / _PLAN, plan | {"map": name}))
        if (now := time.monotonic()) >= due_s:
            due_s = now + _INTERVAL_S
            if _is_fresh(folder / _WISH):
                _write(folder / f"{bot.options.name}{_VIEW}", view_builder.view(world, intent))

    bot.listeners.append(listen)


class FolderSource(LiveSource):
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._wished_s = -_FRESH_S
        self._files: dict[Path, tuple[int, dict[str, Any]]] = {}

    def views(self, chosen: int | None) -> list[View]:
        if time.monotonic() - self._wished_s > _FRESH_S / 4:
            self._wished_s = time.monotonic()
            _write(self._folder / _WISH, {})
        fresh = filter(_is_fresh, sorted(self._folder.glob(f"*{_VIEW}")))
        return list(filter(None, map(self._read, fresh)))

    def plan(self, map_name: str) -> Plan | None:
        plan = self._read(self._folder / _PLAN)
        return plan if plan and plan["map"] == map_name else None

    def _read(self, path: Path) -> dict[str, Any] | None:
        try:
            with path.open("rb") as file:
                written_ns = os.fstat(file.fileno()).st_mtime_ns
                if path not in self._files or self._files[path][0] != written_ns:
                    self._files[path] = written_ns, json.loads(file.read(MAX_FILE_BYTES))
        except (OSError, ValueError):
            return None
        contents = self._files[path][1]
        return contents if isinstance(contents, dict) and contents.get("version") == FORMAT_VERSION else None


def _is_fresh(path: Path) -> bool:
    try:
        return time.time() - path.stat().st_mtime < _FRESH_S
    except OSError:
        return False


def _write(path: Path, contents: dict[str, Any]) -> None:
    """A picture that cannot be written is no reason to stop playing."""
    with suppress(OSError):
        write_whole(path, json.dumps(contents | {"version": FORMAT_VERSION}, separators=(",", ":")))
