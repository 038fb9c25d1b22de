"""Bots that are playing, as the viewer sees them. A bot only ever replaces its latest view, and waits for nobody."""

import math
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path

from botclient.bot.bot import Bot
from botclient.viewer.floor_plan import Plan, has_map_files, plan_of_map, plan_of_places
from botclient.viewer.views import View, ViewBuilder
from botclient.viewer.walked_places import WalkedPlaces
from botclient.world.intent import Intent
from botclient.world.state import World

FRAME_INTERVAL_S = 0.05
KEPT_PLANS = 4
_VIEW_INTERVAL_S = 0.7 * FRAME_INTERVAL_S  # short of a frame, so that jitter skips no step in real time
_DEMAND_LASTS_S = 1.0
_STALE_MS = 1000  # a view that is further behind the shown one adds nothing to it


class LiveSource(ABC):
    """Where live views come from. The server's thread calls it."""

    @abstractmethod
    def views(self, chosen: int | None) -> list[View]:
        """Return each bot's latest view, and ask for more: with what the chosen one knows, and the first."""

    @abstractmethod
    def plan(self, map_name: str) -> Plan | None:
        """Return a map's floor plan, if it is ready."""

    def frame(self, chosen: int | None) -> View | None:
        """Return the chosen bot's view, with what the other bots see added to it."""
        views = self.views(chosen)
        candidates = [view for view in views if view["mind"]]
        if not candidates:
            return None
        shown = next((view for view in candidates if view["me"] == chosen), candidates[0])
        players = {player["id"]: player for player in shown["players"]}
        missiles = {}
        for view in views:
            if view["map"] != shown["map"] or abs(view["time_ms"] - shown["time_ms"]) > _STALE_MS:
                continue
            missiles.update({missile["id"]: missile for missile in view["missiles"]})
            for player in view["players"]:
                known = players.get(player["id"])
                if known and _tells_more(player, known):
                    players[player["id"]] = player
        has_plan = self.plan(shown["map"]) is not None
        plan = shown["map"] if has_plan else None
        return shown | {"players": list(players.values()), "missiles": list(missiles.values()), "plan": plan}


def _tells_more(player: View, known: View) -> bool:
    """A bot's word on itself is the best, and then that of one who sees the player."""
    if player["ours"]:
        return True
    if known["ours"]:
        return False
    return "at" in player and "at" not in known


def survey_in_background(world: World, data: Path | None, deliver: Callable[[Plan], None]) -> None:
    """Where a game has no geometry to read, its floor is drawn along its nav graph."""
    game, map_name, mode = world.game, world.map_name, world.mode
    walked = WalkedPlaces()
    if not has_map_files(game):
        walked.note(world)

    def survey() -> None:
        if plan := plan_of_map(game, map_name, mode, data) or plan_of_places(walked.places):
            deliver(plan)

    threading.Thread(target=survey, name="floor plan", daemon=True).start()


class LocalSource(LiveSource):
    """The bots of this process. Making it adds a listener to each."""

    def __init__(self, bots: Sequence[Bot]) -> None:
        self._latest: list[View | None] = [None] * len(bots)
        self._asked_s: dict[int | None, float] = {}
        self._plans: dict[str, Plan | None] = {}
        for index, bot in enumerate(bots):
            bot.listeners.append(self._listener(index, bot))
        self._bots = bots

    def views(self, chosen: int | None) -> list[View]:
        now = time.monotonic()
        held = {player: asked_s for player, asked_s in self._asked_s.items() if now - asked_s < _DEMAND_LASTS_S}
        self._asked_s = held | {None: now, chosen: now}
        return [view for view, bot in zip(self._latest, self._bots, strict=True) if view and bot.link]

    def plan(self, map_name: str) -> Plan | None:
        return self._plans.get(map_name)

    def _listener(self, index: int, bot: Bot) -> Callable[[World, Intent], None]:
        view_builder = ViewBuilder(bot.brain)
        due_s = 0.0

        def listen(world: World, intent: Intent) -> None:
            nonlocal due_s
            view_builder.note(world)
            if world.map_name not in self._plans:
                self._survey(world, bot.options.data)
            now = time.monotonic()
            if not self._is_asked_for(None, now):
                self._latest[index] = None
            elif now >= due_s:
                due_s = now + _VIEW_INTERVAL_S
                is_first = not any(other.link for other in self._bots[:index])
                with_knowledge = is_first or self._is_asked_for(world.me.id, now)
                self._latest[index] = view_builder.view(world, intent, with_knowledge=with_knowledge)

        return listen

    def _is_asked_for(self, player: int | None, now_s: float) -> bool:
        return now_s - self._asked_s.get(player, -math.inf) < _DEMAND_LASTS_S

    def _survey(self, world: World, data: Path | None) -> None:
        name = world.map_name
        newest_first = list(self._plans)[::-1]
        for old in newest_first[KEPT_PLANS - 1 :]:
            del self._plans[old]
        self._plans[name] = None
        survey_in_background(world, data, lambda plan: self._plans.update({name: plan}))
