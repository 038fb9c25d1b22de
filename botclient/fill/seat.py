"""One stay of one roster bot on the server."""

import asyncio
import random
import time
from dataclasses import replace

from botclient.bot.bot import Bot
from botclient.bot.registry import make_brain
from botclient.fill.courtesy import Courtesy
from botclient.fill.difficulty import FIRST_LEVEL, LevelMatcher, Levels
from botclient.fill.head_count import Seated
from botclient.fill.roster import RosterBot
from botclient.games.address import Address
from botclient.games.link import FillingLink, JoinOptions
from botclient.text import plain
from botclient.world.intent import Intent
from botclient.world.memory import Memory
from botclient.world.radio import RadioNetwork
from botclient.world.state import World
from botclient.world.things import Team
from characteristics.levels import level_character

_FRESH_S = 1.0


class Seat:
    """A bot from its joining to its leaving. It does not rejoin: the service decides who comes next."""

    task: asyncio.Task[None]

    def __init__(
        self, entry: RosterBot, options: JoinOptions, memory: Memory, radio: RadioNetwork, levels: Levels, seed: int
    ) -> None:
        assert options.party
        self.entry = entry
        self.name = plain(entry.name)
        self.may_chat = True
        character = level_character(FIRST_LEVEL if entry.skill == "auto" else entry.skill, entry.tastes)
        brain = make_brain(entry.brain, character, seed, entry.settings, memory)
        brain.radio_network = radio
        self.bot = Bot(brain, replace(options, name=entry.name, model=entry.model), seed=seed)
        self._stepped_s: float | None = None
        self.bot.mind.amenders += [Courtesy(options.party, random.Random(seed)), self._mind_our_tongue]
        self.bot.listeners.append(self._note_step)
        if entry.skill == "auto":
            self.bot.listeners.append(LevelMatcher(self.bot, entry.tastes, levels))

    def start(self, address: Address) -> None:
        self.task = asyncio.create_task(self.bot.play(address, rejoin=False))

    @property
    def link(self) -> FillingLink | None:
        """Its session, unless it is joining or loading a map, when what it knows is out of date."""
        is_fresh = self._stepped_s is not None and time.monotonic() - self._stepped_s < _FRESH_S
        return self.bot.link if is_fresh else None  # type: ignore[return-value]

    @property
    def seated(self) -> Seated:
        if self.link is None:
            return Seated(self.name, Team.SPECTATOR)
        me = self.link.world.me
        return Seated(self.name, me.team, bool(me.carrying), me.alive)

    def _note_step(self, world: World, intent: Intent) -> None:
        self._stepped_s = time.monotonic()

    def _mind_our_tongue(self, world: World, intent: Intent) -> None:
        if not self.may_chat:
            intent.say = intent.say_team = None
