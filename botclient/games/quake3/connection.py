"""A session on a UDP socket. It decodes and acknowledges each datagram as it comes, whatever the bot is doing."""

import asyncio
import contextlib
import itertools
import random
import secrets
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from botclient.errors import (
    Banned,
    ConnectionFailed,
    Disconnected,
    Kicked,
    Refused,
    ServerFull,
    TimedOut,
    Unreachable,
    UsageError,
)
from botclient.games.address import Address
from botclient.games.link import JoinOptions
from botclient.games.quake3.recorder import make_recorder
from botclient.games.quake3.sockets import ServerSocket, open_socket, wait_for_turn
from botclient.text import plain, speaks_of_a_ban
from protocol.quake3.client_message import UserCommand
from protocol.quake3.connectionless import NONCE_BITS
from protocol.quake3.errors import IllegalRequest
from protocol.quake3.handshake import Handshake
from protocol.quake3.server_message import Gamestate, Snapshot
from protocol.quake3.session import ClientSession, Received
from protocol.quake3.stream import ServerCommand, Update

MAX_QUEUED_UPDATES, MAX_QUEUED_BYTES = 20_000, 128 * 2**20
_STRING_OVERHEAD_BYTES = 64  # what Python needs for a string, beside its letters
_RETRY_S = 1.0
_FULL_RETRY_S = 3.0
_KEEPALIVE_S = 0.25
_UNANSWERED_MESSAGES = 2  # after this many the reader acknowledges by itself
_GOODBYES = 3  # as we may not stay to see it acknowledged
_MAX_QUOTED_CHARS = 200
_QPORT_COUNT = 1 << 16
# What the engines say when one of their limits stops us, and what they leave unsaid.
_LIMITS = {
    "too many connections": "Its sv_maxclientsPerIP limits the clients from one address; use fewer, or have it raised.",
    "low pings only": "Our ping is over its sv_maxPing.",
    "high pings only": "Our ping is under its sv_minPing.",
    "cd key": "Its sv_strictAuth asks for a CD key, which bots do not have.",
}

_qports = itertools.count(random.randrange(_QPORT_COUNT))


@dataclass
class _Ports:
    """What a server knows a client by, beside its host. Whoever comes with the same takes over the slot."""

    qport: int
    udp_port: int = 0
    """That of the last session, or 0. Only Quake3e asks for this too."""


@lru_cache(maxsize=4096)
def _ports_of(identity: str) -> _Ports:
    """Return the same ports for a bot that rejoins, and never for two bots."""
    return _Ports(next(_qports) % _QPORT_COUNT)


def _explained(refusal: str) -> str:
    """Add the setting behind a refusal, if it is one of the engines' limits."""
    for words, advice in _LIMITS.items():
        if words in refusal.lower():
            return f"{refusal.removesuffix('.')}. {advice}"
    return refusal


def _bytes_of_texts(texts: Iterable[str]) -> int:
    return sum(_STRING_OVERHEAD_BYTES + len(text) for text in texts)


def _bytes_of(update: Update) -> int:
    """Estimate the memory that an update takes while it is queued."""
    if isinstance(update, Snapshot):
        return len(update.words)
    if isinstance(update, Gamestate):
        return update.baselines.nbytes + _bytes_of_texts(update.configstrings.values())
    if isinstance(update, ServerCommand):
        return _bytes_of_texts(update.words)
    return _bytes_of_texts([update.value])


class Connection:
    """One client's session with a server. Entering it gets a slot on the server; leaving it says goodbye."""

    session: ClientSession
    _udp: ServerSocket
    _keeping_alive: asyncio.Task[None]

    def __init__(self, address: Address, userinfo: Mapping[str, str], options: JoinOptions) -> None:
        self.server_time_ms: int | None = None
        """That of the latest snapshot."""
        self.download_listener: Callable[[Received], None] | None = None
        """Given each message that holds blocks of a file."""
        self.gamestate_count = 0
        """How many have come."""
        self.may_have_slot = False
        """Whether we have asked for a slot and not been refused. The server's yes may have been lost."""
        self._address = address
        self._ports = _ports_of(options.identity)
        self.userinfo = {**userinfo, "cl_guid": options.identity}
        self._options = options
        self._recorder = make_recorder(options.record, options.record_appends)
        self._updates: deque[Update] = deque()
        self._arrival: asyncio.Future[None] | None = None
        self._ending: BaseException | None = None
        self._ended = asyncio.Event()
        self._unanswered = 0
        self._sent_since_tick = False
        self._silent_ticks = 0
        self._queued_bytes = 0
        self._queued_gamestates = 0

    async def __aenter__(self) -> Self:
        self._udp = await open_socket(self._address, self._options.source_host, self._ports.udp_port)
        self._ports.udp_port = self._udp.own_address[1]
        try:
            self._recorder.use_socket(self._udp.own_address, self._udp.server_address)
            self.session = await self._shake_hands()
            await self._udp.listen(self._read)
        except BaseException:
            self._udp.close()
            raise
        self._recorder.accepted()
        self.send()
        self._keeping_alive = asyncio.create_task(self._keep_alive())
        return self

    async def __aexit__(self, *exception: object) -> None:
        with contextlib.suppress(IllegalRequest):
            self.session.queue_command("disconnect")
        for _ in range(_GOODBYES):
            self.send()
        try:
            if self._options.goodbye_timeout_s:
                await self._wait_for_the_end()
        finally:
            self._keeping_alive.cancel()
            self._udp.close()
            self._recorder.close()
        await asyncio.gather(self._keeping_alive, return_exceptions=True)

    async def _wait_for_the_end(self) -> None:
        """The goodbye is repeated meanwhile. After a change of map it is ignored until we have the gamestate."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(self._options.goodbye_timeout_s):
                await self._ended.wait()

    def _note_arrival(self) -> None:
        if self._arrival is not None and not self._arrival.done():
            self._arrival.set_result(None)

    @property
    def server_ip(self) -> str:
        """The address that the server's name led to."""
        return str(self._udp.server_address[0])

    @property
    def backlog(self) -> int:
        """How many updates wait to be taken."""
        return len(self._updates)

    async def next_update(self) -> Update:
        """Return updates in order. When the session has ended and none is left, raise the reason."""
        while not self._updates:
            if self._ending:
                raise self._ending
            self._arrival = asyncio.Future()
            await self._arrival  # the keep-alive task ends this wait if the server falls silent
        update = self._updates.popleft()
        self._queued_bytes -= _bytes_of(update)
        if isinstance(update, Gamestate):
            self._queued_gamestates -= 1
        return update

    def send(self, moves: Sequence[UserCommand] = ()) -> None:
        """Send one message: acknowledgements, the commands that wait, and these moves."""
        if self._queued_gamestates:  # moves for the old map would put us into the new one before we have it
            moves = ()
        self._unanswered = 0
        self._sent_since_tick = True
        for datagram in self.session.datagrams(moves):
            self._recorder.sent(datagram)
            self._udp.send(datagram)

    def offer_command(self, text: str) -> None:
        """Send a command now, unless too many already await the server's acknowledgement."""
        if self.session.has_room_for_command:
            self.session.queue_command(text)
            self.send()

    def note_progress(self) -> None:
        """Count the server as alive. A client that downloads gets no snapshots to tell by."""
        self._silent_ticks = 0

    async def _shake_hands(self) -> ClientSession:
        options = self._options
        failure: ConnectionFailed = Unreachable(
            f"No answer from {self._address} in {options.connect_timeout_s:g} s; "
            "check the address, and that a server runs there."
        )
        try:
            handshake = Handshake(self.userinfo, self._ports.qport, secrets.randbits(NONCE_BITS))
        except IllegalRequest as error:
            raise UsageError(f"Cannot join: {error}.") from None
        deadline, next_send = time.monotonic() + options.connect_timeout_s, 0.0
        while (now := time.monotonic()) < deadline:
            had_challenge = handshake.challenge is not None
            request = None
            if now >= next_send:
                if not had_challenge:
                    deadline += await wait_for_turn(self._address, options.source_host)
                next_send = time.monotonic() + _RETRY_S
                request = handshake.request()
                self.may_have_slot |= had_challenge
            datagram = await self._udp.exchange(request, next_send - time.monotonic())
            self._recorder.handshake(request, datagram)
            if datagram is None or not handshake.receive(datagram):
                continue
            if handshake.accepted and handshake.challenge is not None:
                return ClientSession(handshake.challenge, handshake.qport)
            if handshake.refusal is not None:
                words = self._quoted(handshake.refusal)
                handshake.refusal, self.may_have_slot = None, False
                if speaks_of_a_ban(words):
                    raise Banned(f"{self._address} refused us: {words}")
                if "full" not in words.lower():
                    raise Refused(f"{self._address} refused us: {_explained(words)}")
                failure = ServerFull(f"{self._address} refused us: {words} Try again later.")
                next_send = now + _FULL_RETRY_S
            elif not had_challenge and handshake.challenge is not None:
                next_send = 0.0  # the challenge has just come, so connect at once
        raise failure

    def _read(self, datagrams: list[bytes]) -> None:
        if self._ending is not None:
            return
        try:
            will_be_answered = True
            for datagram in datagrams:
                received = self.session.receive(datagram)
                self._recorder.received(datagram, received)
                if received and self._ending is None:
                    will_be_answered = self._take_message(received)
            if not will_be_answered or self._unanswered >= _UNANSWERED_MESSAGES:
                self.send()
        except Exception as error:  # a bug of ours must reach whoever waits, and not only the loop's log
            self._end(error)

    def _take_message(self, received: Received) -> bool:
        """Pass on what a message holds, and tell whether it needs no answer from the reader."""
        will_be_answered = self._take(received.updates)
        if received.message.download_bit and self.download_listener:
            self.download_listener(received)
        if received.message.gamestate is not None:
            self.gamestate_count += 1
            self._queued_gamestates += 1
            self.send()  # Quake3e may send it anew unless this very message is acknowledged
            return True
        return will_be_answered

    def _take(self, updates: list[Update]) -> bool:
        """Queue a message's updates, and tell whether the bot will answer it with a move."""
        self._unanswered += 1
        will_be_answered = False
        for update in updates:
            if isinstance(update, Snapshot):
                will_be_answered = update.active
                if update.time_ms != self.server_time_ms:  # a server whose game stands still is as good as gone
                    self.server_time_ms, self._silent_ticks = update.time_ms, 0
            elif isinstance(update, ServerCommand) and update.words[0] == "disconnect":
                reason = self._quoted(" ".join(update.words[1:])) or "no reason given"
                kind = Kicked if "kick" in reason.lower() or speaks_of_a_ban(reason) else Disconnected
                self._end(kind(f"{self._address} ended the session: {reason}"))
                break
            self._updates.append(update)
            self._queued_bytes += _bytes_of(update)
        if len(self._updates) > MAX_QUEUED_UPDATES or self._queued_bytes > MAX_QUEUED_BYTES:
            self._end(Disconnected(f"The bot fell {len(self._updates)} updates behind {self._address}."))
            self._updates.clear()
        self._note_arrival()
        return will_be_answered

    async def _keep_alive(self) -> None:
        # Counting ticks, not reading the clock, so that a stall of our own process is not the server's silence.
        while self._silent_ticks * _KEEPALIVE_S < self._options.silence_timeout_s:
            self._sent_since_tick = False
            await asyncio.sleep(_KEEPALIVE_S)
            self._silent_ticks += 1
            if not self._sent_since_tick:
                self.send()
        self._end(TimedOut(f"{self._address} has been silent for {self._options.silence_timeout_s:g} s."))

    def _quoted(self, words: str) -> str:
        """Return a server's words, fit for an error."""
        password = self._options.password
        if password:
            words = words.replace(password, "(hidden)")
        return plain(words)[:_MAX_QUOTED_CHARS]

    def _end(self, reason: BaseException) -> None:
        self._ending = self._ending or reason
        self._ended.set()
        self._note_arrival()
