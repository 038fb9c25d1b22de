"""Questions that are put to a release when it is recorded, and again to today's code by the tests."""

import gzip
import json
import re
import urllib.request
from importlib.metadata import entry_points
from pathlib import Path

from tests.commands import run, wait_until, watched
from tests.live import PATIENCE_S

RECORDINGS = {"demo": "match/recording.dm_71", "capture": "capture.pcap", "transcript": "session.gamebots"}
CHARACTERS = ("sniper.toml", "brawler.toml", "misguided.toml")
RULE_FILES = ("coward.xml", "default_rules.xml")
TEAM_SETTINGS = {"commander": "sap", "tap.round_ms": "4000", "sap.round_ms": "4000"}
LEARNERS = (
    {"weapons": "fuzzy", "tactics": "tap", **TEAM_SETTINGS},
    {"weapons": "tree", "tactics": "temporal-tap", **TEAM_SETTINGS},
)
"""Between them, these settings of `adaptive` store every kind of learned value."""


def output_of(*arguments):
    done = run(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def json_of(*arguments):
    return json.loads(output_of(*arguments, "--json"))


def shipped_brain(name):
    (entry,) = entry_points(group="botclient.brains", name=name)
    return entry.load()


def report_of(folder):
    """Return the problems that `botclient report` met, and the data in the page that it wrote."""
    answer = json_of("report", folder, "--html", "report.html")
    page = Path(answer["html"]).read_text(encoding="utf-8")
    data = re.search(r'<script id="data" type="application/json">(.*?)</script>', page)[1]
    return answer["problems"], json.loads(data)


def replay_routes():
    with watched("replay", RECORDINGS["demo"]) as (_, url):
        wait_until(lambda: _get(url + "contents")[1]["ready"])
        return {f"replay /{path}": _route(url + path) for path in ("", "contents", "plan?map=oa_dm4", "reel/0")}


def live_routes():
    with watched("match", "--map", "oa_dm4", "--memory", ":memory:", "--no-record", "--out", "watched") as (_, url):
        return {f"match /{path}": _route(url + path) for path in ("", "contents", "live", "live?player=0")}


def _route(url):
    kind, data = _get(url)
    first = data[0] if isinstance(data, list) else data
    return {"kind": kind, "keys": sorted(first)}


def _get(url):
    """Return the type of the answer, and its JSON or the first in its stream. A page has none."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(url, timeout=PATIENCE_S) as response:
        kind = response.headers.get_content_type()
        if kind == "text/html":
            return kind, {}
        if kind == "text/event-stream":
            body = next(line for line in response if line.startswith(b"data: {")).removeprefix(b"data: ")
        elif response.headers.get("Content-Encoding") == "gzip":
            body = gzip.decompress(response.read())
        else:
            body = response.read()
    return kind, json.loads(body)
