"""Live views from bots in other processes, through a folder that they share with the viewer, as containers do."""

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from botclient.bot.bot import Bot
from botclient.mailbox import Mailbox
from botclient.viewer.floor_plan import Plan
from botclient.viewer.live import LiveSource, survey_in_background
from botclient.viewer.views import View, ViewBuilder
from botclient.world.intent import Intent
from botclient.world.state import World

FORMAT_VERSION = 1
MAX_FILE_BYTES = 16 * 2**20
_INTERVAL_S = 0.09
_FRESH_S = 2.0  # for this long a view, or the wish for views, holds
_WISH, _PLAN, _VIEW = "watched", "floor.plan", ".view"


def relay(bot: Bot, folder: Path, draws_map: bool) -> None:
    """Make a bot write its view into the folder, while a browser is open. One of the bots should draw the map."""
    view_builder, due_s, drawn = ViewBuilder(bot.brain), 0.0, ""
    mailbox = Mailbox(folder, MAX_FILE_BYTES)

    def listen(world: World, intent: Intent) -> None:
        nonlocal due_s, drawn
        view_builder.note(world)
        if draws_map and world.map_name != drawn:
            drawn = name = world.map_name
            survey_in_background(world, bot.options.data, lambda plan: _post(mailbox, _PLAN, plan | {"map": name}))
        if (now := time.monotonic()) >= due_s:
            due_s = now + _INTERVAL_S
            if _is_fresh(mailbox, _WISH):
                _post(mailbox, f"{bot.options.name}{_VIEW}", view_builder.view(world, intent))

    bot.listeners.append(listen)


class FolderSource(LiveSource):
    def __init__(self, folder: Path) -> None:
        self._mailbox = Mailbox(folder, MAX_FILE_BYTES)
        self._wished_s = -_FRESH_S
        self._parsed: dict[str, tuple[int | None, object]] = {}  # by name: when it was posted, and what it held

    def views(self, chosen: int | None) -> list[View]:
        if time.monotonic() - self._wished_s > _FRESH_S / 4:
            self._wished_s = time.monotonic()
            _post(self._mailbox, _WISH, {})
        fresh = [name for name in self._mailbox.names(_VIEW) if _is_fresh(self._mailbox, name)]
        return list(filter(None, map(self._read, fresh)))

    def plan(self, map_name: str) -> Plan | None:
        plan = self._read(_PLAN)
        return plan if plan and plan["map"] == map_name else None

    def _read(self, name: str) -> dict[str, Any] | None:
        posted_ns = self._mailbox.posted_ns(name)
        if name not in self._parsed or self._parsed[name][0] != posted_ns:
            try:
                self._parsed[name] = posted_ns, json.loads(self._mailbox.read(name) or b"")
            except ValueError:
                return None
        contents = self._parsed[name][1]
        return contents if isinstance(contents, dict) and contents.get("version") == FORMAT_VERSION else None


def _is_fresh(mailbox: Mailbox, name: str) -> bool:
    posted_ns = mailbox.posted_ns(name)
    return posted_ns is not None and (time.time_ns() - posted_ns) / 1e9 < _FRESH_S


def _post(mailbox: Mailbox, name: str, contents: dict[str, Any]) -> None:
    """A picture that cannot be written is no reason to stop playing."""
    with suppress(OSError):
        mailbox.post(name, json.dumps(contents | {"version": FORMAT_VERSION}, separators=(",", ":")))
