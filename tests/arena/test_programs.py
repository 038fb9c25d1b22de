"""Outside programs as players: their commands, their processes, and matches with them on the real server."""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from botclient import Match, MatchPlan, Mode, Native, Program, ServerOptions, UsageError
from botclient.arena.programs.command import fill_in
from botclient.arena.programs.output import KEPT_BYTES, ProgramOutput
from botclient.arena.programs.process import ProgramProcess
from botclient.arena.seats.program import ProgramFailed
from botclient.arena.tournament.tournament import Tournament
from tests.commands import run, wait_until
from tests.live import until

ROOT = Path(__file__).parents[2]
# It joins under a name of its own choice. With "leave", it goes in the middle of the match but does not exit.
CLIENT = """
import asyncio, os, sys, time
from botclient import Address, Bot, Brain, JoinOptions, Team

class Still(Brain):
    def step(self, world):
        return None

print("pid", os.getpid(), "path", os.environ.get("PYTHONPATH"), "greeting", os.environ.get("Greeting"), flush=True)
port, team, *leave = sys.argv[1:]
bot = Bot(Still(), JoinOptions("Stranger", Team(team) if team else None))
asyncio.run(bot.play(Address("127.0.0.1", int(port)), 0.1 if leave else None))
time.sleep(600)
"""
FILE = f"""
modes = ["tdm"]
team_size = 1
maps = ["aggressor"]
minutes = 0.05
rounds = 1
speed = 10

[[entrants]]
name = "other"
program = [{json.dumps(sys.executable)}, "client.py", "{{port}}", "{{team}}"]
environment = ["Greeting=hello {{name}}"]

[[entrants]]
native = "Sarge"
"""


def is_gone(pid):
    with contextlib.suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


def duel(program, speed=10):
    return Match(MatchPlan([program, Native()], 5, server=ServerOptions("aggressor", Mode.DUEL, speed)))


@pytest.fixture
def folder(tmp_path, game_data):
    (tmp_path / "client.py").write_text(CLIENT)
    (tmp_path / "t.toml").write_text(FILE)
    return tmp_path


def test_placeholders_are_filled_in_once_and_other_braces_stay():
    assert fill_in('{Name}:{port} {{port}} {"a": {}}', {"name": "{port}", "port": 1}) == '{port}:1 {port} {"a": {}}'


@pytest.mark.parametrize(
    ("program", "speed", "message"),
    [
        (Program(["sh", "{address}"]), "max", "cannot play in lockstep"),
        (Program("sh {address}"), 1, "a list of texts"),
        (Program([]), 1, "a list of texts"),
        (Program(["sh", "{adress}"]), 1, "Did you mean 'address'"),
        (Program(["sh", "localhost"]), 1, "a port of its own"),
        (Program(["no-such-client", "{port}"]), 1, "on PATH"),
        (Program(["./pyproject.toml", "{port}"], folder=ROOT), 1, "not executable"),
        (Program(["sh", "{port}"], folder=ROOT / "nowhere"), 1, "does not exist"),
    ],
)
def test_a_mistake_shows_before_anything_runs(game_data, program, speed, message):
    with pytest.raises(UsageError, match=message):
        duel(program, speed)


async def test_of_a_flood_of_output_the_beginning_and_the_end_are_kept(tmp_path):
    output = ProgramOutput(tmp_path / "out")
    process = ProgramProcess(["sh", "-c", "echo first; head -c 3000000 /dev/zero; echo; echo last"], None, {}, output)
    await until(lambda: process.exit_status == 0)
    await process.stop()
    output.close()
    kept = (tmp_path / "out").read_bytes()
    assert (kept[:6], kept[-5:], output.last_line) == (b"first\n", b"last\n", "last")
    assert len(kept.replace(b"\n[1951436 bytes left out]\n", b"")) == 2 * KEPT_BYTES


async def test_a_child_that_outlives_its_launcher_and_will_not_end_is_killed(monkeypatch):
    monkeypatch.setattr("botclient.arena.programs.process.STOP_TIMEOUT_S", 0.05)
    output = ProgramOutput(None)
    process = ProgramProcess(["sh", "-c", "trap '' TERM; sleep 600 & echo $$ $!"], None, {}, output)
    await until(lambda: output.last_line and is_gone(int(output.last_line.split()[0])))
    assert process.exit_status is None
    await process.stop()
    await until(lambda: is_gone(int(output.last_line.split()[1])))
    output.close()


def test_a_program_and_its_children_end_when_we_are_killed():
    script = """
import time
from botclient.arena.programs.output import ProgramOutput
from botclient.arena.programs.process import ProgramProcess
output = ProgramOutput(None)
process = ProgramProcess(["sh", "-c", "sleep 600 & echo $$ $!; wait"], None, {}, output)
while not output.last_line:
    time.sleep(0.01)
print(output.last_line, flush=True)
time.sleep(600)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as parent:
        pids = [int(word) for word in parent.stdout.readline().split()]
        were_running = [not is_gone(pid) for pid in pids]
        parent.kill()
    assert were_running == [True, True]
    wait_until(lambda: all(map(is_gone, pids)))


@pytest.mark.parametrize(
    ("script", "timeout_s", "message"),
    [
        (r"printf 'no \033[2Jlicence\n'; exit 3", 60, r"status 3 before it joined. Its last line: no \[2Jlicence"),
        ("sleep 600", 0.1, "did not join in 0.1 s.* It printed nothing"),
    ],
)
async def test_a_program_that_does_not_come_fails_the_match(game_data, script, timeout_s, message):
    with pytest.raises(ProgramFailed, match=message):
        await duel(Program(["sh", "-c", script, "{port}"], join_timeout_s=timeout_s)).play()


async def test_a_program_that_leaves_early_fails_the_match_and_is_ended(folder):
    program = Program([sys.executable, "client.py", "{port}", "{team}", "leave"], name="early", folder=folder)
    with pytest.raises(ProgramFailed, match="early left the server before the match was over"):
        await duel(program).play(folder)
    assert is_gone(int((folder / "early.output.txt").read_text().split()[1]))


def test_a_tournament_runs_a_program_only_if_allowed_and_scores_it_under_its_entrants_name(folder):
    command = ["tournament", folder / "t.toml", "--out", folder / "out", "--json"]
    refused = run(*command)
    assert refused.returncode == 2
    assert "client.py '{port}'" in refused.stderr
    assert "add --allow-programs" in refused.stderr
    assert not (folder / "out").exists()

    done = run(*command, "--allow-programs")
    assert done.returncode == 0, done.stderr
    teams = {row["entrant"]: row["team"] for row in json.loads(done.stdout)["matches"]}
    assert teams == {"other": "red", "sarge-3": "blue"}
    (match,) = (folder / "out/matches").iterdir()
    assert "Stranger" in (match / "games.log").read_text()
    printed = (match / "other.1.output.txt").read_text()
    assert f"path {os.environ.get('PYTHONPATH')} greeting hello other.1" in printed
    assert is_gone(int(printed.split()[1]))


def test_a_match_is_known_by_its_programs_script_but_not_by_what_that_writes(folder):
    def keys():
        return Tournament(folder / "t.toml", folder / "out").keys

    (folder / "t.toml").write_text(FILE.replace('"{team}"', '"state.db"'))
    before = keys()
    (folder / "state.db").write_text("written")
    assert keys() == before
    (folder / "client.py").write_text(CLIENT + "# edited")
    assert keys() != before
