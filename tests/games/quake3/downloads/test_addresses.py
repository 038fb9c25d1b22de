"""Where a server may send us for files. Nothing here opens a socket: the network is made up."""

import asyncio
import socket
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from botclient.games.quake3.downloads import over_http
from botclient.games.quake3.downloads.addresses import may_send_us_to
from protocol.quake3.download import DownloadFailed

INTERNET = ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"]
PRIVATE = ["10.1.2.3", "172.16.0.1", "192.168.1.1", "100.64.0.1", "fd12::1", "::ffff:10.1.2.3", "64:ff9b::a01:203"]
LOOPBACK = ["127.0.0.1", "127.9.9.9", "::1", "::ffff:127.0.0.1"]
NEVER = [
    "169.254.7.7", "fe80::1", "fe80::1%eth0", "::ffff:169.254.7.7", "0.0.0.0", "::", "224.0.0.1", "ff0e::1",
    "255.255.255.255", "240.0.0.1", "192.0.0.100", "198.18.0.1", "203.0.113.1", "2001:db8::1", "fec0::1", "::10.1.2.3",
    "2002:a01:203::1", "2001::1", "example.org",
]  # fmt: skip


@pytest.mark.parametrize(
    ("servers", "allowed"),
    [
        ([*INTERNET, "203.0.113.1"], INTERNET),
        ([*PRIVATE, "169.254.7.7"], INTERNET + PRIVATE),
        (LOOPBACK, INTERNET + PRIVATE + LOOPBACK),
    ],
    ids=["internet", "private", "loopback"],
)
def test_a_server_may_name_no_address_that_is_nearer_than_itself(servers, allowed):
    for server in servers:
        targets = INTERNET + PRIVATE + LOOPBACK + NEVER
        assert [target for target in targets if may_send_us_to(server, target)] == allowed


class MadeUpNetwork:
    """Stands in for DNS, sockets and connections. It records each address connected to, and answers from `replies`."""

    def __init__(self):
        self.names = {"files.test": [INTERNET[0]]}
        self.replies, self.connected = [], []

    async def getaddrinfo(self, host, port, **options):
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (ip, port)) for ip in self.names[host]]

    async def sock_connect(self, sock, address):
        self.connected.append(address[0])

    async def create_connection(self, make_protocol, *arguments, **options):
        protocol, reply = make_protocol(), self.replies.pop(0)
        transport = Mock(asyncio.Transport, **{"is_closing.return_value": False, "get_extra_info.return_value": None})
        transport.write.side_effect = lambda _: asyncio.get_running_loop().call_soon(protocol.data_received, reply)
        transport.close.side_effect = lambda: protocol.connection_lost(None)
        protocol.connection_made(transport)
        return transport, protocol


@pytest.fixture
async def network(monkeypatch):
    made_up = MadeUpNetwork()
    for name in ("getaddrinfo", "sock_connect", "create_connection"):
        monkeypatch.setattr(asyncio.get_running_loop(), name, getattr(made_up, name))
    monkeypatch.setattr(over_http, "socket", SimpleNamespace(socket=lambda *kind: Mock(socket.socket)))
    return made_up


def redirect(url):
    return f"HTTP/1.1 302 Found\r\nLocation: {url}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n".encode()


FILE = b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 2\r\n\r\nPK"


async def fetch(url):
    output = Mock()
    await over_http.fetch_over_http(url, "baseoa/edge.pk3", INTERNET[0], output)
    return b"".join(call.args[0] for call in output.write.call_args_list)


@pytest.mark.parametrize("by_redirect", [False, True])
@pytest.mark.parametrize(
    "url", ["http://10.1.2.3", "https://127.0.0.1:8", "http://[::1]", "http://[::ffff:10.1.2.3]", "http://inside.test"]
)
async def test_a_server_on_the_internet_cannot_send_us_inside(network, url, by_redirect):
    network.names["inside.test"] = ["192.168.1.1", "127.0.0.1"]
    network.replies = [redirect(url), FILE]
    with pytest.raises(DownloadFailed, match="may not send us to"):
        await fetch("http://files.test" if by_redirect else url)
    assert network.connected == ([INTERNET[0]] if by_redirect else [])


@pytest.mark.parametrize("url", ["http://2130706433", "http://127.1", "file:///a", "ftp://files.test", "http://[", "/"])
async def test_other_spellings_and_schemes_connect_nowhere(network, url):
    with pytest.raises(DownloadFailed):
        await fetch(url)
    assert network.connected == []


async def test_only_the_public_addresses_of_a_name_are_used(network):
    network.names["mixed.test"] = ["10.1.2.3", INTERNET[0]]
    network.replies = [redirect("https://mixed.test/edge.pk3"), FILE]
    assert await fetch("files.test/q3") == b"PK"
    assert network.connected == [INTERNET[0], INTERNET[0]]


async def test_a_proxy_in_the_environment_is_not_used(network, monkeypatch):
    monkeypatch.setenv("http_proxy", "http://proxy.test:3128")
    network.names["proxy.test"] = ["93.184.216.99"]
    network.replies = [FILE]
    assert await fetch("http://files.test") == b"PK"
    assert network.connected == [INTERNET[0]]
