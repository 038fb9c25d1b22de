"""What a recording gives to brains, to programs and to the terminal."""

import csv
import io
import json
import sys

import numpy as np
import pytest

from botclient import Brain, Intent, Kill, Recording, SqliteMemory, UsageError, read_memory
from botclient.bot.registry import make_brain
from botclient.cli import main
from protocol.quake3 import connectionless
from protocol.quake3.demo import END_MARKER, build_record
from tests.protocol.quake3.wire import command, gamestate, message, snapshot
from tests.recordings import DEMO, as_ip, datagrams, expected, path_of, pcap

THE_MAP = 1022  # as a killer in the server's log

BRAIN_FILE = """
from botclient import Brain, Intent

class Watcher(Brain):
    def step(self, world):
        return Intent(aim=world.enemies.visible().nearest(), jump=self.rng.random() < 0.5)

class Faulty(Brain):
    def step(self, world):
        return 1 / 0
"""


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Run `botclient replay` on a machine with no game files; return its status, stdout and stderr."""
    monkeypatch.setenv("BOTCLIENT_DATA", str(tmp_path))
    monkeypatch.setattr("botclient.cli.app.configure_logging", lambda *_: None)
    monkeypatch.setattr("botclient.cli.app.tune_process", lambda: None)  # or it would outlast the test
    monkeypatch.setattr("botclient.logs.log.warning", lambda *_, **__: None, raising=False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(BRAIN_FILE)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["botclient", "replay", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code or 0, *capsys.readouterr()

    return run


class Watcher(Brain):
    finished = False

    def step(self, world):
        return Intent(aim=world.enemies.visible().nearest())

    def finish(self):
        self.finished = True


def test_decisions_keep_things_as_they_were_in_their_step():
    brain = Watcher()
    decisions = list(Recording(DEMO).play(brain, use_map=False))
    aiming = [decision for decision in decisions if decision.intent.aim]
    assert len(aiming) > 20
    assert all(decision.intent.aim.last_seen_ms == decision.time_ms for decision in aiming)
    assert len({decision.me.position for decision in decisions}) > 100
    assert brain.finished


def test_the_seed_decides_a_shipped_brains_intents():
    def decisions(seed):
        return list(Recording(DEMO).play(make_brain("breaker", "human", seed), seed=seed, use_map=False))

    first = decisions(1)
    assert decisions(1) == first
    assert decisions(2) != first


class Learner(Brain):
    def step(self, world):
        for kill in world.events_of(Kill):
            self.memory.record_fight(world, kill)
        self.memory.store("steps", "", "", self.memory.recall("steps").get(("", ""), 0) + 1)


def test_a_replay_reads_a_memory_file_and_never_writes_it(tmp_path):
    path = tmp_path / "memory.sqlite"
    with SqliteMemory(path) as memory:
        with pytest.raises(UsageError, match="read_memory"):
            next(Recording(DEMO).play(Learner(memory=memory), use_map=False))
        taught = Learner(memory=memory)
        steps = len([taught.step(world) for world, _ in Recording(DEMO).steps(use_map=False)])
        heat = memory.heat("oa_dm4")
    before, brain = path.read_bytes(), Learner(memory=read_memory(path))
    assert heat
    assert brain.memory.heat("oa_dm4") == heat
    list(Recording(DEMO).play(brain, use_map=False))
    assert (brain.memory.recall("steps")["", ""], path.read_bytes()) == (2 * steps, before)


def test_json_has_the_maps_and_kills(cli):
    status, out, err = cli(path_of("legacy-mapchange"), "--json")
    summary, wanted = json.loads(out), expected("legacy-mapchange")
    assert (status, err, summary["maps"], summary["complete"]) == (0, "", wanted["map"], True)
    kills = [[None if killer == THE_MAP else killer, *rest] for killer, *rest in wanted["kills"]]
    assert [[kill["killer"], kill["victim"], kill["means"]] for kill in summary["kills"]] == kills
    assert sum(player["deaths"] for player in summary["players"]) == len(kills)


def test_a_cut_file_is_summarised_with_a_warning(cli, tmp_path):
    (tmp_path / "results/first").mkdir(parents=True)
    (tmp_path / "results/first/recording.dm_71").write_bytes(DEMO.read_bytes()[:30_000])
    status, out, err = cli()
    assert (status, "Visitor died (MOD_LAVA)" in out, "incomplete" in out) == (0, True, True)
    assert "cut off at offset" in err


def test_events_are_json_lines(cli):
    events = [json.loads(line) for line in cli(DEMO, "--events")[1].splitlines()]
    kills = [event["time_ms"] for event in events if event["type"] == Kill.__name__]
    assert (events[0]["type"], kills) == ("MapStarted", [kill.time_ms for kill in Recording(DEMO).summary().kills])


def test_positions_are_the_same_as_array_npy_and_csv(cli, tmp_path):
    positions = Recording(DEMO).positions()
    assert set(positions["player"]) == {0, 1, 2, 3, 4}
    cli(DEMO, "--positions", "p.npy")
    assert np.array_equal(np.load(tmp_path / "p.npy"), positions)
    rows = list(csv.DictReader(io.StringIO(cli(DEMO, "--positions", "-")[1])))
    assert [float(row["x"]) for row in rows] == pytest.approx(positions["x"].tolist(), abs=0.001)
    assert rows[0]["name"] == "Visitor"


def test_the_dump_shows_both_directions_and_no_password(cli, tmp_path):
    session = list(datagrams("legacy-ffa")[:200])
    userinfo = connectionless.parse_connect_request(session[2].payload) | {"password": "sesame"}
    session[2] = session[2]._replace(payload=connectionless.connect_request(userinfo))
    session.append(session[2]._replace(payload=connectionless.rcon_request("sesame", "status")))
    session.append(session[2]._replace(payload=connectionless.build_text('userinfo "\\password\\sesame"')))
    (tmp_path / "a").write_bytes(pcap(map(as_ip, session)))
    out = cli("a", "--packets")[1]
    assert all(words in out for words in ("'name': 'Visitor'", "mapname\\oa_dm1", "snapshot at", "move time_ms="))
    assert "sesame" not in out


def test_other_peoples_names_stay_text(cli, tmp_path):
    name = "=^1[/x]\x1b[2J\xe9"
    death = {"eType": 73, "eventParm": 20}
    messages = [
        message(gamestate({0: "\\mapname\\\x1b[2J", 544: f"n\\{name}"})),
        message(command(1, f'chat "{name}"'), snapshot(50, player={"origin[0]": 1}, entities={70: death})),
    ]
    (tmp_path / "a").write_bytes(b"".join(map(build_record, (1, 2), messages)) + END_MARKER)
    outputs = [cli("a", *option)[1] for option in ([], ["--packets"], ["--events"], ["--json"])]
    assert "=[/x][2J\xe9 died" in outputs[0]
    assert "\x1b" not in "".join(outputs)


def test_a_brains_intents_are_printed_and_no_memory_is_written(cli, botclient_home):
    arguments = DEMO, "--brain", "mine.py:Watcher", "--no-map"
    summary = json.loads(cli(*arguments, "--json")[1])
    assert len(summary["intents"]) == len(cli(*arguments)[1].splitlines())
    assert len(summary["intents"]) > 500
    assert any(intent.get("aim", {}).get("name") == "Sarge" for intent in summary["intents"])
    assert {"Intent", "Kill"} < {json.loads(line)["type"] for line in cli(*arguments, "--events")[1].splitlines()}
    assert not list(botclient_home.iterdir())


def test_a_brain_that_raises_shows_its_own_traceback(cli):
    status, out, err = cli(DEMO, "--brain", "mine.py:Faulty", "--no-map", "--json")
    assert (status, out, "1 / 0" in err, "recording.py" in err) == (1, "", True, False)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.pcap"], "Cannot read"),
        (["mine.py"], "not a recording"),
        ([], "no recording in"),
        ([DEMO, "--json", "--events"], "do not go together"),
        ([DEMO, "--brain", "breaker"], "--no-map"),
        ([DEMO, "--positions", "p.xls"], ".csv or .npy"),
        ([DEMO, "--positions", "no/p.csv"], "Cannot write"),
        ([DEMO, "--clients"], "is a demo"),
    ],
)
def test_a_mistake_gets_one_line(cli, arguments, words):
    status, out, err = cli(*arguments)
    assert (bool(status), out, len(err.splitlines())) == (True, "", 1)
    assert words in err
