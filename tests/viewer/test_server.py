"""Who the viewer answers, and what a browser can and cannot do to a bot."""

import http.client
import json
import socket
from urllib.parse import urlsplit

import pytest

from botclient import Bot, Brain, Intent, UsageError, make_world
from botclient.viewer import server
from botclient.viewer.live import LocalSource
from botclient.viewer.server import Viewer
from tests.commands import wait_until


class Showy(Brain):
    shown = 0

    def step(self, world):
        return None

    def show(self, world, display):
        self.shown += 1
        for number in range(200):  # large frames soon fill the buffers of a stalled socket
            display.mark(world.me.position, f"{number:0150}")


def playing(*worlds):
    """Return a source of views, its bots, and a function that makes each take a step."""
    bots = [Bot(Showy()) for _ in worlds]
    for bot, world in zip(bots, worlds, strict=True):
        bot.link, world.game = object(), "toy"

    def step():
        for bot, world in zip(bots, worlds, strict=True):
            world.time_ms += 50
            bot.listeners[0](world, Intent(reason="testing"))

    return LocalSource(bots), bots, step


def ask(viewer, path="/", method="GET", **headers):
    connection = http.client.HTTPConnection(urlsplit(viewer.url).netloc, timeout=30)
    connection.request(method, path, headers=headers)
    return connection.getresponse()


@pytest.fixture(scope="module")
def viewer():
    with Viewer(LocalSource([]), 0) as viewer:
        yield viewer


@pytest.mark.parametrize("path", ["/", "/live", "/contents", "/plan", "/viewer.js"])
def test_a_foreign_host_or_origin_is_refused(viewer, path):
    port = urlsplit(viewer.url).port
    for host in ("example.test", f"example.test:{port}", f"127.0.0.1.example.test:{port}", "localhost@example.test"):
        assert ask(viewer, path, Host=host).status == 403
    for origin in ("http://example.test", "null", f"http://127.0.0.1:{port + 1}"):
        assert ask(viewer, path, Origin=origin).status == 403
    assert ask(viewer, path, Origin=viewer.url.rstrip("/")).status == 200
    assert ask(viewer, path, Host="localhost:8080").status == 200  # as through a tunnel


@pytest.mark.parametrize("method", ["POST", "PUT", "DELETE", "PATCH"])
def test_nothing_can_be_changed(viewer, method):
    assert {ask(viewer, path, method).status for path in ("/", "/live", "/contents", "/plan", "/reel/0")} == {405}


def test_only_the_pages_own_files_are_served(viewer):
    for path in ("/../server.py", "/..", "/%2e%2e/server.py", "/server.py", "/reel/0"):
        assert ask(viewer, path).status == 404


def test_a_port_in_use_is_explained_and_the_default_one_gives_way(viewer, monkeypatch):
    port = urlsplit(viewer.url).port
    with pytest.raises(UsageError, match="--watch-port"):
        Viewer(LocalSource([]), port)
    monkeypatch.setattr(server, "DEFAULT_PORT", port)
    with Viewer(LocalSource([])) as second:
        assert second.url != viewer.url


def test_with_no_browser_a_brain_is_never_asked_to_show():
    source, (bot,), step = playing(make_world())
    with Viewer(source, 0):
        for _ in range(20):
            step()
    assert bot.brain.shown == 0


def test_a_browser_that_stops_reading_is_dropped_while_the_bot_steps_on(monkeypatch):
    monkeypatch.setattr(server, "_STALL_S", 0.2)
    source, (bot,), step = playing(make_world())
    with Viewer(source, 0) as viewer, socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", urlsplit(viewer.url).port))
        stalled.sendall(b"GET /live HTTP/1.1\r\nHost: localhost\r\n\r\n")

        def is_no_longer_asked():
            step()
            return bot.brain.shown and not source._latest[0]

        wait_until(is_no_longer_asked)
        assert viewer._streams == 0


def test_a_frame_adds_what_the_other_bots_see():
    first, second = make_world(enemies=[(100, 0, 0), (200, 0, 0)]), make_world(enemies=[(0, 0, 0), (300, 0, 0)])
    first.players_by_id[2].visible = False
    second.me.id, second.players_by_id = 1, {2: second.players_by_id[2]}
    source, _, step = playing(first, second)
    assert source.frame(0) is None
    step()
    frame = json.loads(json.dumps(source.frame(0)))
    assert [(each["ours"], each["at"][0]) for each in frame["players"]] == [(True, 0), (True, 0), (False, 300)]
    assert [belief["at"] for belief in frame["mind"]["beliefs"]] == [[200, 0, 0]]
