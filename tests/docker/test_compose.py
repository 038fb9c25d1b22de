"""docker-compose.yml on a real engine."""

import asyncio
import json
import time
from http.client import HTTPConnection

from botclient.games.quake3.query import query_status
from botclient.games.quake3.server.match_log import Quake3MatchLog
from botclient.games.registry import parse_address
from botclient.replay.recording import Recording
from tests.live import PATIENCE_S

OURS = ("bot-1", "bot-2")
BROKEN_BRAIN = """
from botclient import Brain

class Broken(Brain):
    def step(self, world):
        raise ValueError("out of ideas")
"""


def activity(project, scratch):
    """Count the items that each of ours has picked up, which takes a connection and moving."""
    scratch.write_text(project.log(), "latin-1")
    players = Quake3MatchLog(scratch, float("inf")).players
    return [players[name].items.total() if name in players else 0 for name in OURS], players


def rejoins(project, bot):
    """Count the times that a bot has noticed the loss of its server."""
    return project.run("docker", "logs", bot).stdout.count("rejoining")


def play_on(project, scratch):
    before, _ = activity(project, scratch)
    project.until(lambda: all(now > then for now, then in zip(activity(project, scratch)[0], before, strict=True)))


def test_a_match_ends_by_itself_and_leaves_its_results(project):
    done = project.run("make", "compose-match", MINUTES=3, SPEED=10, CHARACTERS="champion human")
    assert done.returncode == 0, done.stdout[-5000:]
    result = json.loads((project.results / "result.json").read_text())
    players = {player["name"]: player for player in result["players"]}
    assert set(players) == {*OURS, "Sarge", "Major", "Grunt"}
    assert [name for name in sorted(players) if players[name]["brain"]] == list(OURS)
    assert [players[name]["character"] for name in OURS] == ["champion", "human"]
    assert sum(players[name]["kills"] for name in OURS) > 0
    assert sum(player["deaths"] for player in players.values()) == project.log().count(" Kill: ")
    for name in OURS:
        recorded = Recording(project.results / f"{name}.dm_71").summary()
        assert len(recorded.kills) >= project.log().count(" Kill: ") // 2 > 0
        assert (project.results / f"{name}.series.json").is_file()
    assert "Suicides" in done.stdout
    assert not project.containers("server") + project.containers("bot")


def test_bots_ride_out_faults_and_all_stop_when_told(project, tmp_path):
    scratch = tmp_path / "copy.log"
    project.compose("up", "-d", MINUTES=600, SPEED=5)
    (server,), bots = project.containers("server"), project.containers("bot")
    play_on(project, scratch)
    check_confinement(project, server, bots)
    check_viewer(project, server)

    before_restart = project.log()
    project.docker("restart", server)
    project.until(lambda: project.log().count("InitGame:") == 2)
    assert project.log().startswith(before_restart)
    play_on(project, scratch)

    connects_before = project.log().count("ClientConnect:")
    rejoins_before = rejoins(project, bots[0])
    project.docker("network", "disconnect", f"{project.name}_arena", bots[0])
    project.until(lambda: rejoins(project, bots[0]) > rejoins_before)
    project.docker("network", "connect", f"{project.name}_arena", bots[0])
    project.until(lambda: project.log().count("ClientConnect:") > connects_before)
    play_on(project, scratch)
    assert set(activity(project, scratch)[1]) == {*OURS, "Sarge", "Major", "Grunt"}

    project.compose("stop")
    assert [project.inspect(each)["State"]["ExitCode"] for each in (server, *bots)] == [143] * 3  # a kill gives 137


def check_confinement(project, server, bots):
    for container in (server, *bots):
        assert project.inspect(container)["HostConfig"]["ReadonlyRootfs"]
        processes = [row.split() for row in project.docker("top", container, "-o", "pid,uid,comm").splitlines()[1:]]
        assert {uid for _, uid, name in processes if name in ("tini", "botclient", "ioq3ded")} - {"0"}
        assert not [name for _, uid, name in processes if uid == "0" and name in ("tini", "botclient", "ioq3ded")]
    for bot in bots:
        assert list(project.inspect(bot)["NetworkSettings"]["Networks"]) == [f"{project.name}_arena"]
    assert project.inspect(f"{project.name}_arena")["Internal"]
    (published,) = project.docker("port", server, "27960/udp").split()
    assert published.startswith("127.0.0.1:")
    _, players = asyncio.run(query_status(parse_address(published), 30))
    assert {player.name for player in players} >= set(OURS)


def test_a_brain_of_ones_own_that_fails_fails_the_match(project, tmp_path):
    brains = tmp_path / "mine"
    brains.mkdir()
    (brains / "broken.py").write_text(BROKEN_BRAIN)
    brains.chmod(0o755)
    (brains / "broken.py").chmod(0o644)
    variables = {"BRAIN_DIR": brains, "BRAINS": "broken.py:Broken", "BOTS": 1, "SPEED": 10}
    done = project.run("docker/compose.sh", "up", "--exit-code-from", "server", **variables)
    assert done.returncode == 1, done.stdout[-5000:]
    assert 'raise ValueError("out of ideas")' in done.stdout
    players = json.loads((project.results / "result.json").read_text())["players"]
    (ours,) = [player for player in players if player["brain"] == "broken.py:Broken"]
    assert "out of ideas" in ours["error"]


def check_viewer(project, server):
    (published,) = project.inspect(server)["NetworkSettings"]["Ports"]["27980/tcp"]
    assert published["HostIp"] == "127.0.0.1"
    connection = HTTPConnection("127.0.0.1", int(published["HostPort"]), timeout=60)
    connection.request("GET", "/live")
    deadline = time.monotonic() + 120
    with connection.getresponse() as stream:
        for line in stream:
            frame = json.loads(line.removeprefix(b"data: ")) if line.startswith(b"data: {") else {}
            if frame.get("plan") and {each["name"] for each in frame["players"] if each["ours"]} == set(OURS):
                return
            assert time.monotonic() < deadline, frame
    raise AssertionError("the viewer stopped")


def test_the_lasting_server_is_kept_filled_and_has_a_port_only_if_told(project):
    project.compose("up", "-d", "--build", "fill", PLAYERS=2, ROTATION="aggressor:tdm oa_dm4")
    (server,), (service,) = project.containers("public"), project.containers("fill")

    def has_logged(words):
        return words in project.run("docker", "logs", service).stdout

    project.until(lambda: has_logged("mode=tdm") and project.inspect(service)["State"]["Health"]["Status"] == "healthy")
    assert not project.inspect(server)["HostConfig"]["PortBindings"]
    project.docker("kill", "--signal", "HUP", service)
    project.until(lambda: has_logged("the roster is reloaded"))

    files = "-f", "docker-compose.yml", "-f", "docker/publish.yml"
    project.compose(*files, "up", "-d", "--no-deps", "public", PUBLISH_ON="127.0.0.1")
    (server,) = project.containers("public")
    (binding,) = project.inspect(server)["NetworkSettings"]["Ports"]["27960/udp"]
    address = parse_address(f"127.0.0.1:{binding['HostPort']}")
    project.until(lambda: len(asyncio.run(query_status(address, PATIENCE_S)).players) == 2)
