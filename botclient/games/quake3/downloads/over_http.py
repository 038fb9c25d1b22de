"""Fetching a file from the web server that a game server names."""

import errno
import socket
from http import HTTPStatus

import aiohttp
from aiohttp.http import HttpProcessingError
from yarl import URL

from botclient.games.quake3.downloads import limits
from botclient.games.quake3.downloads.addresses import may_send_us_to
from botclient.games.quake3.downloads.partial_file import PartialFile
from protocol.quake3.download import DownloadFailed

_REDIRECTS = (
    HTTPStatus.MOVED_PERMANENTLY,
    HTTPStatus.FOUND,
    HTTPStatus.SEE_OTHER,
    HTTPStatus.TEMPORARY_REDIRECT,
    HTTPStatus.PERMANENT_REDIRECT,
)
_HEADERS = {"Accept-Encoding": "identity", "User-Agent": "botclient"}


class _AddressGuard:
    """Makes the sockets of a fetch, so it sees each address really connected to, after any DNS or redirect."""

    def __init__(self, server_ip: str) -> None:
        self.refused_ip: str | None = None
        self._server_ip = server_ip

    def make_socket(self, address_info: aiohttp.AddrInfoType) -> socket.socket:
        family, kind, protocol, _, address = address_info
        if not may_send_us_to(self._server_ip, address[0]):
            self.refused_ip = address[0]
            raise PermissionError(errno.EACCES, "not allowed")
        return socket.socket(family, kind, protocol)


async def fetch_over_http(base_url: str, name: str, server_ip: str, output: PartialFile) -> None:
    """Fetch the file `name`, such as `baseoa/edge.pk3`, from below an `sv_dlURL`. Raises DownloadFailed."""
    guard = _AddressGuard(server_ip)
    try:
        async with aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(socket_factory=guard.make_socket, resolver=aiohttp.ThreadedResolver()),
            timeout=aiohttp.ClientTimeout(connect=limits.STALL_S, sock_read=limits.STALL_S),
            headers=_HEADERS,
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            trust_env=False,  # no proxy, and nothing from .netrc
        ) as session:
            await _follow(session, _url_of(base_url, name), output)
    except TimeoutError:
        raise DownloadFailed(f"nothing came for {limits.STALL_S:g} s") from None
    except (aiohttp.ClientError, HttpProcessingError, ValueError) as error:
        if guard.refused_ip:
            raise DownloadFailed(f"a server at {server_ip} may not send us to {guard.refused_ip}") from None
        raise DownloadFailed(str(error) or type(error).__name__) from None


def _url_of(base_url: str, name: str) -> URL:
    """The game takes an address without a scheme for HTTP."""
    base = URL(base_url if "://" in base_url else f"http://{base_url}")
    return base.with_path(f"{base.path.rstrip('/')}/{name}")


async def _follow(session: aiohttp.ClientSession, url: URL, output: PartialFile) -> None:
    for _ in range(1 + limits.MAX_REDIRECTS):
        if url.scheme not in ("http", "https"):
            raise DownloadFailed(f"{url.scheme}: is neither http: nor https:")
        async with session.get(url, allow_redirects=False) as response:
            if response.status not in _REDIRECTS or "Location" not in response.headers:
                await _save(response, output)
                return
            url = url.join(URL(response.headers["Location"]))
    raise DownloadFailed(f"it is redirected more than {limits.MAX_REDIRECTS} times")


async def _save(response: aiohttp.ClientResponse, output: PartialFile) -> None:
    if response.status != HTTPStatus.OK:
        raise DownloadFailed(f"{response.url.host} answers {response.status}")
    if response.content_length is not None:
        output.expect(response.content_length)
    async for chunk in response.content.iter_any():
        output.write(chunk)
