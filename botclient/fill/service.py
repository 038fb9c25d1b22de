"""The loop that brings bots in and sends them out."""

import asyncio
import random
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from botclient.bot.registry import bot_seed
from botclient.errors import BotclientError
from botclient.fill import head_count
from botclient.fill.chat import Talk
from botclient.fill.difficulty import Levels
from botclient.fill.holdups import Holdups
from botclient.fill.lookout import Lookout, Sighting
from botclient.fill.metrics import Metrics
from botclient.fill.roster import Roster, RosterBot
from botclient.fill.seat import Seat
from botclient.games.address import Address
from botclient.games.link import JoinOptions
from botclient.games.party import Party
from botclient.logs import log
from botclient.text import plain
from botclient.world.events import Chat, Kill, MapStarted
from botclient.world.intent import Intent
from botclient.world.memory import Memory
from botclient.world.radio import RadioNetwork
from botclient.world.state import World

_TICK_S, _IDLE_TICK_S = 0.1, 0.5
_SIDE_CHANGES_APART_S = 3.0  # for the last one to show
_REPLACEMENTS_APART_S = 2.0
_GOODBYE_TIMEOUT_S = 5.0


class Service:
    """Keeps one server filled. `options` are those of every bot, but for name and model."""

    def __init__(self, address: Address, roster: Roster, options: JoinOptions, memory: Memory, seed: int = 0) -> None:
        self.seats: list[Seat] = []
        """The bots on the server or on their way there, the oldest first."""
        self.metrics = Metrics()
        self._address = address
        self._roster = roster
        self._party = Party(waits_for_people=True)
        self._options = replace(options, party=self._party, goodbye_timeout_s=_GOODBYE_TIMEOUT_S)
        self._memory = memory
        self._seed = seed
        self._radio = RadioNetwork()
        self._levels = Levels(memory, self._party)
        self._talk = Talk(self._party, random.Random(seed))
        self._lookout = Lookout(address, self._party)
        self._holdups = Holdups()
        self._identities: dict[str, str] = {}  # with its old one, a bot that was cut off gets its old slot back
        self._leaving: dict[str, asyncio.Task[None]] = {}
        self._stays = 0
        self._was_intermission = False
        self._next_side_change_s = self._next_replacement_s = 0.0

    async def run(self) -> None:
        """Run until cancelled, and then let the bots leave. Raises Banned or UsageError."""
        try:
            while True:
                self._collect_endings()
                sighting = await self._lookout.look(self.seats, needs_people=self._roster.rest)
                self._collect_endings()
                if sighting:
                    self._act_on(sighting)
                elif not self._lookout.is_up:
                    self._holdups.forget()
                self.metrics.note_round(bool(self._lookout.is_up), sum(bool(seat.link) for seat in self.seats))
                await asyncio.sleep(_TICK_S if self.seats else _IDLE_TICK_S)
        finally:
            for seat in self.seats:
                seat.task.cancel()
            await asyncio.gather(*self._leaving.values(), *(seat.task for seat in self.seats), return_exceptions=True)

    async def reload(self, read: Callable[[], Roster]) -> None:
        """Take over a new roster, or keep the old one if that cannot be read. Changed bots are replaced in turn."""
        try:
            self._roster = await asyncio.to_thread(read)
        except BotclientError as error:
            self.metrics.reloads.labels("refused").inc()
            log.error("the roster is refused, so the old one stays", cause=str(error))
            return
        self._holdups.broken.clear()
        for seat in self.seats:
            seat.may_chat = self._roster.chat
        self.metrics.reloads.labels("taken").inc()
        log.info("the roster is reloaded", players=self._roster.players)

    def _act_on(self, sighting: Sighting) -> None:
        self._holdups.follow(sighting)
        census, roster = sighting.census, self._roster
        players = roster.players if census.people or not roster.rest else 0
        wanted = max(0, head_count.bots_wanted(census, players) - len(self._holdups.kicked))
        self.metrics.note_census(census, wanted)
        if self.seats and not sighting.is_from_inside:  # they are loading, and will soon know better
            wanted = min(len(self.seats), head_count.most_bots(census))
        if len(self.seats) != len(census.ours):  # one has gone while the server was asked
            return
        while len(self.seats) > wanted:
            leaver = head_count.next_to_leave(census)
            census = census._replace(ours=[bot for bot in census.ours if bot is not leaver])
            self._send_out(self._seat_of(leaver.name), "made way")
        while len(self.seats) < wanted and self._holdups.may_join(sighting, len(self.seats)):
            if self._leaving or not self._bring_in(sighting):
                break
        if len(self.seats) == wanted and all(seat.link for seat in self.seats):
            self._even_out(census)
            self._replace_an_outdated_bot()

    def _bring_in(self, sighting: Sighting) -> bool:
        """Start the first bot of the roster that is free to play, and tell whether there was one."""
        taken = {*(seat.name for seat in self.seats), *self._holdups.kicked, *self._holdups.broken}
        for entry in self._roster.bots:
            name = plain(entry.name)
            if name not in taken and name.lower() not in sighting.names:
                self._start(entry)
                return True
        return False

    def _start(self, entry: RosterBot) -> None:
        options = replace(self._options, identity=self._identities.setdefault(entry.name, JoinOptions().identity))
        self._stays += 1
        try:
            seat = Seat(entry, options, self._memory, self._radio, self._levels, bot_seed(self._seed, self._stays))
        except BotclientError as error:  # its file has changed since the roster was read
            self._holdups.broken.add(plain(entry.name))
            log.error("out until the roster is reloaded", bot=entry.name, cause=str(error))
            return
        seat.may_chat = self._roster.chat
        seat.bot.listeners.append(partial(self._witness, seat))
        seat.start(self._address)
        self.seats.append(seat)
        self.metrics.joins.inc()
        log.info("joining", bot=seat.name, skill=entry.skill)

    def _send_out(self, seat: Seat, reason: str) -> None:
        self.seats.remove(seat)
        seat.task.cancel()
        self._leaving[seat.name] = seat.task
        seat.task.add_done_callback(lambda _: self._leaving.pop(seat.name))
        self.metrics.departures.labels(reason).inc()
        log.info("leaving", bot=seat.name, reason=reason)

    def _collect_endings(self) -> None:
        for seat in [seat for seat in self.seats if seat.task.done()]:
            self.seats.remove(seat)
            if error := seat.task.exception():
                reason = self._holdups.note_ending(seat.name, error, has_played=seat.bot.steps > 0)
                self.metrics.departures.labels(reason).inc()

    def _even_out(self, census: head_count.Census) -> None:
        change = head_count.next_to_change_sides(census)
        if change and time.monotonic() >= self._next_side_change_s and not census.room.is_intermission:
            bot, team = change
            self._next_side_change_s = time.monotonic() + _SIDE_CHANGES_APART_S
            if link := self._seat_of(bot.name).link:
                link.change_team(team)
                log.info("changing sides", bot=bot.name, team=str(team))

    def _replace_an_outdated_bot(self) -> None:
        if time.monotonic() < self._next_replacement_s:
            return
        self._next_replacement_s = time.monotonic() + _REPLACEMENTS_APART_S
        for seat in self.seats:
            if seat.entry not in self._roster.bots and not seat.seated.is_carrying:
                self._send_out(seat, "replaced")
                return

    def _seat_of(self, name: str) -> Seat:
        return next(seat for seat in self.seats if seat.name == name)

    def _witness(self, seat: Seat, late_world: World, intent: Intent) -> None:
        """After each step of each bot. What all of them see is taken from the oldest."""
        self.metrics.steps.inc()
        link = seat.link
        if link is None or seat is not next((each for each in self.seats if each.link), None):
            return
        world, is_intermission = link.world, link.room.is_intermission
        has_match_ended, self._was_intermission = is_intermission and not self._was_intermission, is_intermission
        if not world.events and not has_match_ended:
            return
        _log_news(world)
        self._levels.observe(world)
        self.metrics.note_news(world, self._party, self._levels.present(world))
        if self._roster.chat:
            for speaker, text in self._talk.remarks(world, [s.entry for s in self.seats if s.link], has_match_ended):
                if speakers_link := self._seat_of(plain(speaker.name)).link:
                    speakers_link.say(text)


def _log_news(world: World) -> None:
    for event in world.events:
        if isinstance(event, MapStarted):
            log.info("playing", map=event.map_name, mode=str(world.mode))
        elif isinstance(event, Chat):
            log.debug("chat", player=event.name, text=event.text)
        elif isinstance(event, Kill):
            log.debug("kill", killer=world.name_of(event.killer), victim=world.name_of(event.victim), means=event.means)
