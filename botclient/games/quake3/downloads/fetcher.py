"""Fetching all the files that one map needs, by whichever ways the server offers."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from botclient.errors import GameDataError
from botclient.games.link import JoinOptions
from botclient.games.quake3.connection import Connection
from botclient.games.quake3.downloads import limits
from botclient.games.quake3.downloads.over_udp import fetch_over_udp
from botclient.games.quake3.downloads.partial_file import PartialFile, claim, remove_abandoned
from botclient.games.quake3.files.pak_lists import WantedPak
from botclient.games.quake3.matching.server_files import download_path, pak_checksum_of
from botclient.logs import log
from botclient.text import plain
from protocol.quake3.download import DownloadFailed
from protocol.quake3.text import to_int

# The bits of sv_allowDownload. As in the game, the first is not needed for HTTP.
_ENABLED, _NO_HTTP, _NO_UDP = 1, 2, 4
_MAX_QUOTED_CHARS = 200
_NOT_FOR_A_LABEL = re.compile(r"[^\w./+-]")

_Way = Callable[[str, PartialFile], Awaitable[None]]


class Fetcher:
    """Brings the pk3 files of one map into the cache, within the limits for a map."""

    def __init__(self, connection: Connection, server_info: Mapping[str, str], options: JoinOptions) -> None:
        self.failures: dict[WantedPak, str] = {}
        """Why each file that did not come did not, in one line."""
        self._connection = connection
        self._options = options
        self._allowed = to_int(server_info.get("sv_allowdownload"))
        self._base_url = server_info.get("sv_dlurl", "").strip()
        self._bytes_left = limits.MAX_BYTES_FOR_A_MAP

    async def fetch(self, paks: Sequence[WantedPak]) -> None:
        """Try each file, as the map may do without some. Raises GameDataError for what stops them all."""
        if len(paks) > limits.MAX_FILES_FOR_A_MAP:
            too_many = f"The server wants {len(paks)} pk3 files, and we fetch {limits.MAX_FILES_FOR_A_MAP} at most."
            self.failures = dict.fromkeys(paks, too_many)
            return
        try:
            async with asyncio.timeout(limits.MAX_S_FOR_A_MAP):
                for pak in paks:
                    await self._try(pak)
        except TimeoutError:
            raise GameDataError(
                f"The server's files did not come in {limits.MAX_S_FOR_A_MAP:g} s; get them by hand."
            ) from None

    async def _try(self, pak: WantedPak) -> None:
        try:
            target = download_path(pak)
        except GameDataError as error:
            self.failures[pak] = str(error)
            return
        label = _NOT_FOR_A_LABEL.sub("_", f"{pak.name}.pk3")
        try:
            async with claim(target, on_wait=lambda: self._report(f"Waiting for {label}", 0)) as output:
                output.on_progress = partial(self._report, f"Downloading {label}")
                if not await asyncio.to_thread(_is_there, target, pak.checksum):
                    await self._fetch_into(output, pak, downloads_folder=target.parents[1])
        except DownloadFailed as error:
            self.failures[pak] = f"Cannot download {label} ({error})."
        except OSError as error:
            raise GameDataError(f"Cannot write to {target.parent} ({error.strerror}); set BOTCLIENT_CACHE.") from None
        finally:
            self._report(f"Downloading {label}", 1)

    async def _fetch_into(self, output: PartialFile, pak: WantedPak, downloads_folder: Path) -> None:
        """Try each way in turn. Raises DownloadFailed with what went wrong in each."""
        name = f"{pak.name}.pk3"
        ways = self._ways()
        if not ways:
            raise DownloadFailed(f"the server offers none: sv_allowDownload is {self._allowed}")
        room_bytes = await asyncio.to_thread(_room_in, downloads_folder)
        if room_bytes <= 0:
            raise DownloadFailed(
                f"{downloads_folder} is at its limit of {limits.MAX_CACHE_BYTES // limits.MIB} MiB: empty it"
            )
        reasons = []
        for way_name, way in ways.items():
            log.info("downloading", bot=self._options.name, file=name, over=way_name)
            output.start(min(limits.MAX_FILE_BYTES, self._bytes_left, room_bytes))
            output.on_progress(0)
            try:
                await way(name, output)
                await output.finish(pak.checksum)
            except DownloadFailed as error:
                reasons.append(f"over {way_name}: {plain(str(error))[:_MAX_QUOTED_CHARS]}")
                log.warning("a download failed", bot=self._options.name, file=name, cause=reasons[-1])
            else:
                return
            finally:
                self._bytes_left -= output.size_bytes
        raise DownloadFailed("; ".join(reasons))

    def _ways(self) -> dict[str, _Way]:
        ways: dict[str, _Way] = {}
        if self._base_url and not self._allowed & _NO_HTTP:
            ways["HTTP"] = self._over_http
        if self._allowed & _ENABLED and not self._allowed & _NO_UDP:
            ways["UDP"] = partial(fetch_over_udp, self._connection)
        return ways

    async def _over_http(self, name: str, output: PartialFile) -> None:
        from botclient.games.quake3.downloads.over_http import fetch_over_http  # aiohttp is slow to import

        await fetch_over_http(self._base_url, name, self._connection.server_ip, output)

    def _report(self, stage: str, done: float) -> None:
        if self._options.progress:
            self._options.progress(stage, done)


def _is_there(target: Path, checksum: int) -> bool:
    """Tell whether another bot has brought a file since we looked."""
    try:
        return target.is_file() and pak_checksum_of(target) == checksum
    except GameDataError:
        return False


def _room_in(downloads_folder: Path) -> int:
    """Clear away what killed downloads have left, and return how many more bytes may be kept."""
    remove_abandoned(downloads_folder)
    return limits.MAX_CACHE_BYTES - sum(path.stat().st_size for path in downloads_folder.rglob("*.pk3"))
