"""The viewer's web server. It has a thread of its own, answers only GET, and only to pages of its own."""

import asyncio
import json
import re
import socket
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib.resources import files
from typing import Self

from aiohttp import web

from botclient.errors import UsageError
from botclient.viewer.live import FRAME_INTERVAL_S, LiveSource
from botclient.viewer.playback import Playback

DEFAULT_PORT = 27980
MAX_STREAMS = 16
_LOOPBACK_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)
_PLAYER_ID = re.compile(r"[0-9]{1,6}")
_STALL_S = 10.0  # a browser that takes nothing for this long is dropped
_QUIET_S = 1.0  # after this long something is sent, as only a write tells that the browser has gone
_FRAME_POLL_S = FRAME_INTERVAL_S / 2
_CLOSING_POLL_S = 0.1
_REQUESTS_END_S = 0.5  # on closing
_THREAD_ENDS_S = 3.0
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Viewer:
    """Serves the page during a `with` block. With no port it takes DEFAULT_PORT, or any if that is in use."""

    def __init__(self, source: LiveSource | Playback, port: int | None = None, host: str = "127.0.0.1") -> None:
        self._source = source
        self._socket = _listen(host, port)
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}/"
        self._files = {each.name: each.read_bytes() for each in (files(__package__) / "static").iterdir()}
        self._streams = 0
        self._closing = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), name="viewer", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing.set()
        self._thread.join(_THREAD_ENDS_S)
        self._socket.close()

    async def _serve(self) -> None:
        app = web.Application(middlewares=[_guard])
        app.on_response_prepare.append(_add_headers)
        app.router.add_get("/contents", self._contents)
        app.router.add_get("/plan", self._plan)
        app.router.add_get("/live", self._live, allow_head=False)
        app.router.add_get("/reel/{number:[0-9]{1,9}}", self._chunk)
        app.router.add_get("/{name:[a-z.]*}", self._file)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=_REQUESTS_END_S)
        await runner.setup()
        await web.SockSite(runner, self._socket).start()
        while not self._closing.is_set():
            await asyncio.sleep(_CLOSING_POLL_S)
        await runner.cleanup()

    async def _file(self, request: web.Request) -> web.Response:
        name = request.match_info["name"] or "viewer.html"
        if name not in self._files:
            raise web.HTTPNotFound
        _, _, suffix = name.rpartition(".")
        return web.Response(body=self._files[name], content_type=_TYPES[suffix], charset="utf-8")

    async def _contents(self, request: web.Request) -> web.Response:
        return web.json_response(self._source.contents() if isinstance(self._source, Playback) else {"live": True})

    async def _plan(self, request: web.Request) -> web.Response:
        return web.json_response(self._source.plan(request.query.get("map", "")))

    async def _chunk(self, request: web.Request) -> web.Response:
        number = int(request.match_info["number"])
        if not isinstance(self._source, Playback) or number >= len(self._source.chunks):
            raise web.HTTPNotFound
        headers = {"Content-Encoding": "gzip"}
        return web.Response(body=self._source.chunks[number], content_type="application/json", headers=headers)

    async def _live(self, request: web.Request) -> web.StreamResponse:
        """Send the newest frame whenever the browser has taken the last, so that a slow one just gets fewer."""
        if not isinstance(self._source, LiveSource):
            raise web.HTTPNotFound
        player = request.query.get("player", "")
        chosen = int(player) if _PLAYER_ID.fullmatch(player) else None
        if self._streams >= MAX_STREAMS:
            raise web.HTTPServiceUnavailable(text=f"{MAX_STREAMS} pages are watching already; close one.")
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        self._streams += 1
        try:
            with suppress(ConnectionError, TimeoutError):
                await response.prepare(request)
                await self._stream(response, self._source, chosen)
                return response
            if request.transport:
                request.transport.abort()
            return response
        finally:
            self._streams -= 1

    async def _stream(self, response: web.StreamResponse, source: LiveSource, chosen: int | None) -> None:
        sent_ms = None
        quiet_s = 0.0
        while not self._closing.is_set():
            frame = source.frame(chosen)
            message = ""
            if frame and frame["time_ms"] != sent_ms:
                sent_ms = frame["time_ms"]
                message = f"data: {json.dumps(frame, separators=(',', ':'))}\n\n"
            elif quiet_s >= _QUIET_S:
                message = ":\n\n" if frame else "event: waiting\ndata:\n\n"
            if message:
                quiet_s = 0.0
                await asyncio.wait_for(response.write(message.encode()), _STALL_S)
            else:
                quiet_s += _FRAME_POLL_S
            await asyncio.sleep(_FRAME_POLL_S)
        await response.write(b"event: over\ndata:\n\n")


@web.middleware
async def _guard(
    request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
) -> web.StreamResponse:
    """A foreign Host is a name that was pointed at loopback; a foreign Origin is another site's script."""
    host = request.headers.get("Host", "")
    own_origin = f"http://{host}"
    if not _LOOPBACK_HOST.fullmatch(host) or request.headers.get("Origin", own_origin) != own_origin:
        raise web.HTTPForbidden(text="The viewer answers only its own page, at localhost or 127.0.0.1.")
    return await handler(request)


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def _listen(host: str, port: int | None) -> socket.socket:
    try:
        return socket.create_server((host, DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise UsageError(f"The viewer cannot listen on port {port} ({cause}); give another --watch-port.") from None
