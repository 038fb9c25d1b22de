"""What a stranger's web server can and cannot get into the cache."""

import asyncio
import gzip
import ssl
import subprocess
from shutil import which
from types import SimpleNamespace

import pytest
from aiohttp import web

from botclient import GameDataError, JoinOptions
from botclient.games.quake3.downloads import limits
from botclient.games.quake3.downloads.fetcher import Fetcher
from botclient.games.quake3.files.pak_lists import WantedPak
from botclient.games.quake3.matching.server_files import download_path, pak_checksum_of
from tests.games.quake3.downloads.web import always, pak_bytes, serving

PAK = pak_bytes({"maps/edge.bsp": bytes(100_000)}, padding_bytes=5000)
SPOILT = PAK[:2000] + bytes(10) + PAK[2010:]  # its directory, and so its checksum, is still right


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BOTCLIENT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def pak(tmp_path, cache):
    (tmp_path / "edge.pk3").write_bytes(PAK)
    return WantedPak("baseoa/edge#1", pak_checksum_of(tmp_path / "edge.pk3"))


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


async def fetch(url, paks, allowed=0, **options):
    """Return the reasons for the failures."""
    info = {"sv_dlurl": url, "sv_allowdownload": str(allowed)}
    fetcher = Fetcher(SimpleNamespace(server_ip="127.0.0.1"), info, JoinOptions(**options))
    await fetcher.fetch(paks)
    return " ".join(fetcher.failures.values())


async def endless(request):
    response = web.StreamResponse()
    await response.prepare(request)
    while True:
        await response.write(bytes(2**16))


async def silent(request):
    await asyncio.Event().wait()


async def test_a_file_is_fetched_once_with_progress_and_what_killed_downloads_left_is_removed(pak, cache):
    left = download_path(WantedPak("baseoa/other", 1)).with_suffix(".pk3.partial")
    left.parent.mkdir(parents=True)
    left.write_bytes(PAK[:100])
    shown = []
    async with serving(always(PAK)) as (url, paths):
        fetches = [fetch(url, [pak], progress=lambda *report: shown.append(report)) for _ in range(3)]
        assert await asyncio.gather(*fetches) == [""] * 3
    assert paths == ["/q3/baseoa/edge#1.pk3"]
    assert [(path, path.read_bytes()) for path in files_in(cache)] == [(download_path(pak), PAK)]
    assert ("Downloading baseoa/edge_1.pk3", 0) in shown
    assert shown[-1] == ("Downloading baseoa/edge_1.pk3", 1)


@pytest.mark.parametrize(
    ("answer", "limit", "words"),
    [
        (always(status=404), {}, "answers 404"),
        (always(b"<html>"), {}, "no pk3"),
        (always(pak_bytes({"other": "file"})), {}, "checksum"),
        (always(SPOILT), {}, "damaged"),
        (always(gzip.compress(PAK), headers={"Content-Encoding": "gzip"}), {}, "no pk3"),
        (always(status=302, headers={"Location": "again"}), {}, "redirected more than 5"),
        (always(PAK), {"MAX_FILE_BYTES": 1000}, "larger than"),
        (always(PAK), {"MAX_CACHE_BYTES": 0}, "at its limit"),
        (always(PAK), {"MAX_UNPACKED_BYTES": 50_000}, "unpacks to over"),
        (always(PAK), {"MAX_DIRECTORY_BYTES": 100}, "too many entries"),
        (endless, {"MAX_FILE_BYTES": 2**20}, "larger than the 1 MiB"),
        (silent, {"STALL_S": 0.05}, "nothing came"),
    ],
)
async def test_a_bad_answer_leaves_nothing(pak, cache, monkeypatch, answer, limit, words):
    for name, value in limit.items():
        monkeypatch.setattr(limits, name, value)
    async with serving(answer) as (url, _):
        assert words in await fetch(url, [pak])
    assert files_in(cache) == []


async def test_all_the_files_of_a_map_have_limits_together(pak, cache, monkeypatch):
    paks = [pak._replace(name=f"baseoa/copy{number}") for number in range(limits.MAX_FILES_FOR_A_MAP + 1)]
    monkeypatch.setattr(limits, "MAX_BYTES_FOR_A_MAP", 2 * len(PAK))
    async with serving(always(PAK)) as (url, _):
        assert "33 pk3 files" in await fetch(url, paks)
        assert "larger than" in await fetch(url, paks[:3])
    monkeypatch.setattr(limits, "MAX_S_FOR_A_MAP", 0.05)
    async with serving(silent) as (url, _):
        with pytest.raises(GameDataError, match="did not come"):
            await fetch(url, [pak])
    assert sorted(files_in(cache)) == list(map(download_path, paks[:2]))


@pytest.mark.parametrize(("name", "allowed"), [("../edge", 0), ("/tmp/edge", 0), ("baseoa/edge", 2), ("baseoa/a", 7)])
async def test_a_bad_name_or_a_forbidden_way_asks_for_nothing(pak, cache, name, allowed):
    async with serving(always(PAK)) as (url, paths):
        assert await fetch(url, [pak._replace(name=name)], allowed)
    assert (paths, files_in(cache)) == ([], [])


async def test_a_cache_that_cannot_be_written_is_named(pak, cache):
    cache.write_text("a file, and no folder")
    async with serving(always(PAK)) as (url, _):
        with pytest.raises(GameDataError, match="BOTCLIENT_CACHE"):
            await fetch(url, [pak])


@pytest.mark.skipif(not which("openssl"), reason="openssl makes the certificate")
async def test_https_checks_the_certificate(pak, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    words = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test -addext"
    files = ["-keyout", key, "-out", certificate]
    subprocess.run(["openssl", *words.split(), "subjectAltName=IP:127.0.0.1", *files], check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, key)
    async with serving(always(PAK), context) as (url, _):
        assert "certificate" in await fetch(url, [pak])
        monkeypatch.setattr("aiohttp.connector._SSL_CONTEXT_VERIFIED", ssl.create_default_context(cafile=certificate))
        assert await fetch(url, [pak]) == ""
    assert download_path(pak).read_bytes() == PAK
