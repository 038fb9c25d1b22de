"""`botclient memory`, and the memory in real matches."""

import json
import signal
import subprocess

import pytest
from typer.testing import CliRunner

from botclient import LocalServer, ServerOptions, SqliteMemory
from botclient.cli.app import app
from tests.commands import COMMAND, assert_one_line, run
from tests.live import PATIENCE_S
from tests.memory.fights import record_fight, sql, world_in_match

BRAIN = """
import sys
from botclient import Kill
from brains.breaker import Breaker

class Witness(Breaker):
    def setup(self):
        super().setup()
        self.runs = self.memory.recall("runs").get(("", ""), 0)
        self.matches = []

    def step(self, world):
        if world.match_id not in self.matches:
            self.matches.append(world.match_id)
            print("stepping", file=sys.stderr, flush=True)
        self.name = world.me.name
        self.memory.recent_hotspots(world)
        for kill in world.events_of(Kill):
            if world.me.id in (kill.killer, kill.victim):
                self.memory.record_fight(world, kill)
        return super().step(world)

    def finish(self):
        self.memory.store("runs", "", "", self.runs + 1)
        self.memory.store("matches", self.character.name, self.name, self.matches)
"""


@pytest.fixture
def brain(tmp_path):
    (tmp_path / "witness.py").write_text(BRAIN)
    return tmp_path / "witness.py"


@pytest.fixture
def file(botclient_home):
    with SqliteMemory(botclient_home / "memory.sqlite") as memory:
        for map_name in ("arena", "other"):
            record_fight(memory, world_in_match(map_name=map_name), 10, x=64)
            for topic in ("weapons.fuzzy/human", "weapons.tree/human"):
                for opponent in ("Sarge", "[/x]\x1b[2J"):
                    memory.store(topic, map_name, opponent, {"summary": ["rocket [b]0.55", "  plasma\x1b[0m"]})
        return memory.path


def test_the_summary_shows_what_was_learned_as_text(file):
    shown = run("memory").stdout
    assert "2 fights, 8 learned values" in shown
    assert "64 0 24" in shown
    assert "weapons.fuzzy/human on arena against [/x][2J\n  rocket [b]0.55\n    plasma[0m\n" in shown


@pytest.mark.parametrize(
    ("choice", "fights", "values"),
    [
        ([], 2, 8),
        (["--map", "ARENA"], 1, 4),
        (["--opponent", "sarge"], 0, 4),
        (["--topic", "weapons.tree", "--map", "other"], 0, 2),
        (["--topic", "weapons.tre"], 0, 0),
        (["--map", ""], 0, 0),
    ],
)
def test_reset_forgets_just_what_is_shown(file, choice, fights, values, monkeypatch):
    def call(*options):
        return json.loads(CliRunner().invoke(app, ["memory", str(file), "--json", *options, *choice]).stdout)

    monkeypatch.setattr("botclient.cli.app.configure_logging", lambda *_: None)
    shown = call()
    assert (sum(each["fights"] for each in shown["maps"]), len(shown["learned"])) == (fights, values)
    assert call("--reset")["forgotten"] == {"fights": fights, "learned": values}
    left = [sql(file, f"SELECT count(*) FROM {table}")[0][0] for table in ("fights", "cell_boxes", "learned")]
    assert left == [2 - fights, 2 - fights, 8 - values]


def test_a_terminal_that_knows_only_ascii_is_no_obstacle(file, monkeypatch):
    with SqliteMemory(file) as memory:
        memory.store("t", "arena", "Zoë", {"summary": "first\nsecond"})
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "\n  first\n  second\n" in run("memory").stdout


def test_looking_makes_no_file(botclient_home):
    assert "0 fights" in run("memory").stdout
    assert_one_line(run("memory", botclient_home / "typo", "--reset"), "no memory file")
    assert not list(botclient_home.iterdir())


def test_a_match_fills_the_default_file_as_the_server_counts(game_data, brain, tmp_path, botclient_home):
    players = ["--bot", brain, "--bot", f"{brain}:Witness:Sarge:5", "--native", "Major:5"]
    done = run("match", *players, "--minutes", 2, "--speed", "max", "--out", tmp_path, "--json")
    ours = [player for player in json.loads(done.stdout)["players"] if player["brain"]]
    file = botclient_home / "memory.sqlite"
    deaths = sql(file, "SELECT killer, victim FROM deaths JOIN nav_points USING (survey_id) WHERE point = nav_point")
    assert deaths
    killers = [killer for killer, victim in deaths if killer != victim]
    victims = [victim for _, victim in deaths]
    for player in ours:
        assert killers.count(player["name"]) == player["kills"]
        assert victims.count(player["name"]) == player["deaths"]
    characters, matches = zip(*sql(file, "SELECT map, value FROM learned WHERE topic = 'matches'"), strict=True)
    assert sorted(characters) == ["Sarge:5", "human"]
    assert matches[0] == matches[1]
    assert json.loads(matches[0]) != [""]


async def test_ctrl_c_saves_and_the_next_run_recalls(game_data, brain, tmp_path):
    file = tmp_path / "named.sqlite"
    async with LocalServer(ServerOptions(speed=10)) as server:
        for runs, ending in enumerate((signal.SIGINT, signal.SIGTERM), 1):
            command = [*COMMAND, "connect", str(server.address), "--brain", brain, "--memory", file]
            with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
                assert "stepping\n" in process.stderr
                process.send_signal(ending)
                process.communicate(timeout=PATIENCE_S)
            assert sql(file, "SELECT value FROM learned WHERE topic = 'runs'") == [(str(runs),)]
