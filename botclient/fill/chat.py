"""What the bots say: seldom anything, but always the truth to a person who asks whether they are bots."""

import random
import re
from collections.abc import Sequence
from typing import NamedTuple

from botclient.fill.roster import RosterBot
from botclient.games.party import Party
from botclient.text import plain
from botclient.world.events import Chat, Event, Kill, PlayerJoined
from botclient.world.state import World

QUIET_MS = 120_000
"""The least game time between two remarks of all the bots together."""
ANSWERS_APART_MS = 5000

_CHANCES = {"greeting": 1.0, "kill": 0.03, "death": 0.08, "match_end": 0.5}
_ABOUT_BOTS = re.compile(r"\b(bots?|robots?|humans?|real|people|persons?|ai|npcs?|computers?)\b", re.IGNORECASE)
_ASKING = re.compile(r"\?|^(is|are|any|who|which)\b|\b(you|u|ur|youre|anyone|anybody)\b", re.IGNORECASE)
_MAX_NAME_CHARS = 36


class Remark(NamedTuple):
    speaker: RosterBot
    text: str


def asks_about_bots(text: str) -> bool:
    return bool(_ABOUT_BOTS.search(text.replace("[bot]", " ")) and _ASKING.search(text))


class Talk:
    """Chooses the remarks of all the bots, from what one of them notices."""

    def __init__(self, party: Party, rng: random.Random) -> None:
        self._party = party
        self._rng = rng
        self._quiet_ms = self._deaf_ms = self._time_ms = 0

    def remarks(self, world: World, bots: Sequence[RosterBot], has_match_ended: bool) -> list[Remark]:
        """Return what is to be said after a step. `bots` are those in the game, and there must be one."""
        elapsed_ms, self._time_ms = max(0, world.time_ms - self._time_ms), world.time_ms
        self._quiet_ms -= elapsed_ms
        self._deaf_ms -= elapsed_ms
        found = [self._react(world, bots, event) for event in world.events]
        if has_match_ended and (person := next(filter(self._party.is_person, world.players), None)):
            found.append(self._remark(self._rng.choice(bots), "match_end", person.name))
        return [remark for remark in found if remark]

    def _react(self, world: World, bots: Sequence[RosterBot], event: Event) -> Remark | None:
        match event:
            case Chat() if self._is_person(world, event.player) and asks_about_bots(event.text):
                return self._answer(bots, event)
            case PlayerJoined() if self._is_person(world, event.player):
                return self._remark(self._rng.choice(bots), "greeting", event.name)
            case Kill():
                by_name = {plain(bot.name): bot for bot in bots}
                killer, victim = world.name_of(event.killer), world.name_of(event.victim)
                if killer in by_name and self._is_person(world, event.victim):
                    return self._remark(by_name[killer], "kill", victim)
                if victim in by_name and self._is_person(world, event.killer):
                    return self._remark(by_name[victim], "death", killer)
        return None

    def _answer(self, bots: Sequence[RosterBot], question: Chat) -> Remark | None:
        if self._deaf_ms > 0:
            return None
        self._deaf_ms = ANSWERS_APART_MS
        words = set(re.findall(r"\w+", question.text.lower())) - {"bot"}
        speaker = next((bot for bot in bots if words & set(re.findall(r"\w+", plain(bot.name).lower()))), bots[0])
        return Remark(speaker, self._line(speaker.lines.asked or (), question.name))

    def _remark(self, speaker: RosterBot, occasion: str, name: str) -> Remark | None:
        lines = getattr(speaker.lines, occasion)
        if not lines or self._quiet_ms > 0 or self._rng.random() >= _CHANCES[occasion]:
            return None
        self._quiet_ms = QUIET_MS
        return Remark(speaker, self._line(lines, name))

    def _line(self, lines: Sequence[str], name: str) -> str:
        """Mods run a line of chat that begins with ! as a command, so a person's name must not put one there."""
        return self._rng.choice(lines).replace("{name}", name[:_MAX_NAME_CHARS].lstrip("!/\\ "))

    def _is_person(self, world: World, number: int | None) -> bool:
        player = None if number is None else world.players_by_id.get(number)
        return player is not None and self._party.is_person(player)
