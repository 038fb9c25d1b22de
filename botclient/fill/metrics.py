"""The service's figures for Prometheus, and its health check."""

import contextlib
import re
import statistics
import time
from collections.abc import AsyncIterator, Mapping

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, Gauge, ProcessCollector, generate_latest

from botclient.errors import UsageError
from botclient.fill.head_count import Census
from botclient.games.party import Party
from botclient.games.registry import MAX_PORT
from botclient.logs import log
from botclient.world.events import Kill
from botclient.world.state import World

_PREFIX = "botclient_fill"
_STALLED_S = 30.0
_HOST_AND_PORT = re.compile(r"(?:\[?(?P<host>[\w.:-]+?)\]?:)?(?P<port>[0-9]{1,5})")


class Metrics:
    """No label holds a player's name, so nobody on the server can add a series."""

    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.joins = self._counter("joins", "Bots sent to the server")
        self.departures = self._counter("departures", "Ends of a bot's stay", "reason")
        self.reloads = self._counter("reloads", "Readings of the roster after SIGHUP", "result")
        self.steps = self._counter("steps", "Snapshots that the bots have answered, 20 a second each")
        self._frags = self._counter("frags", "Kills of one player by another", "killer", "victim")
        self._server_up = self._gauge("server_up", "1 while the server answers")
        self._bots = self._gauge("bots", "Our bots in the game")
        self._bots_wanted = self._gauge("bots_wanted", "How many there should be")
        self._people = self._gauge("people", "People on the server, those who watch included")
        self._level = self._gauge("level", "The mean of the present people's levels under --skill auto")
        self._is_up = False
        self._round_s = time.monotonic()

    def note_round(self, is_up: bool, bots: int) -> None:
        self._is_up, self._round_s = is_up, time.monotonic()
        self._server_up.set(is_up)
        self._bots.set(bots)

    def note_census(self, census: Census, bots_wanted: int) -> None:
        self._people.set(census.people)
        self._bots_wanted.set(bots_wanted)

    def note_news(self, world: World, party: Party, levels: Mapping[str, float]) -> None:
        def kind_of(number: int) -> str:
            player = world.players_by_id.get(number)
            return "person" if player and party.is_person(player) else "bot"

        self._level.set(statistics.fmean(levels.values()) if levels else 0)
        for kill in world.events_of(Kill):
            if kill.killer is not None and not kill.is_suicide:
                self._frags.labels(kind_of(kill.killer), kind_of(kill.victim)).inc()

    @property
    def trouble(self) -> str | None:
        """What is wrong, if anything."""
        if time.monotonic() - self._round_s > _STALLED_S:
            return "the service has stalled"
        return None if self._is_up else "the server does not answer"

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(name, meaning, labels, namespace=_PREFIX, registry=self.registry)

    def _gauge(self, name: str, meaning: str) -> Gauge:
        return Gauge(name, meaning, namespace=_PREFIX, registry=self.registry)


def parse_listener(text: str) -> tuple[str, int]:
    """Read `PORT`, which is on loopback, or `HOST:PORT`. Raises UsageError."""
    found = _HOST_AND_PORT.fullmatch(text.strip())
    if not found or int(found["port"]) > MAX_PORT:
        raise UsageError(f"--metrics takes PORT or HOST:PORT, with a port of up to {MAX_PORT}, not {text!r}.")
    return found["host"] or "127.0.0.1", int(found["port"])


@contextlib.asynccontextmanager
async def serving(metrics: Metrics, host: str, port: int) -> AsyncIterator[None]:
    """Answer `/metrics` and `/health` during the block. Raises UsageError if the port cannot be had."""

    async def figures(request: web.Request) -> web.Response:
        return web.Response(body=generate_latest(metrics.registry), headers={"Content-Type": CONTENT_TYPE_LATEST})

    async def health(request: web.Request) -> web.Response:
        trouble = metrics.trouble
        return web.Response(text=f"{trouble or 'ok'}\n", status=503 if trouble else 200)

    app = web.Application()
    app.add_routes([web.get("/metrics", figures), web.get("/health", health)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1.0)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except (OSError, UnicodeError) as error:
            raise UsageError(f"Cannot serve metrics on {host}:{port} ({error}); give another --metrics.") from None
        log.info("serving /metrics and /health", host=host, port=runner.addresses[0][1])
        yield
    finally:
        await runner.cleanup()
