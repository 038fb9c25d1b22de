"""The data of reports, floor plans, and the command's answers to bad input."""

import json
import shutil
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from botclient import Mode, UsageError
from botclient.games.quake3.maps.level import load_level
from botclient.viewer.floor_plan import plan_of_map
from botclient.viewer.page import write_page
from botclient.viewer.report import Reporter
from botclient.world.terrain import ORIGIN_HEIGHT
from tests.commands import run
from tests.recordings import DEMO, expected, path_of

RESULT = {"version": 1, "map": "oa_dm4", "mode": "ffa", "minutes": 1, "players": [{"name": "Visitor"}]}


@pytest.fixture
def reporter(tmp_path):
    return Reporter(data=tmp_path / "no game")


def test_the_deaths_are_those_of_the_servers_log(reporter):
    logged = expected("legacy-ffa")["kills"]
    (only,) = reporter.report(path_of("legacy-ffa"))["rounds"]
    assert sorted(Counter(victim for _, victim, _ in logged).values()) == sorted(
        player["deaths"] for player in only["players"] if player["deaths"]
    )
    assert all(death["victim_at"] for death in only["deaths"])


def test_a_floor_plan_has_floor_under_the_nav_graph_and_tells_floors_apart(game_data):
    plan, graph = plan_of_map("quake3", "aggressor", Mode.FFA), load_level(game_data, "aggressor").graph()
    heights = {}
    for row, column, length, height, _ in np.reshape(plan["runs"], (-1, 5)).tolist():
        for step in range(length):
            heights.setdefault((row, column + step), []).append(height)
    errors = []
    for x, y, z in graph.points[graph.roamable].tolist():
        row = (plan["north"] - y - 0.01) // plan["cell"]  # a place on a cell's northern edge belongs to the next
        column = (x - plan["west"]) // plan["cell"]
        floors = heights.get((row, column), [np.inf])
        errors.append(min(abs(z - ORIGIN_HEIGHT - floor) for floor in floors))
    assert np.mean(np.array(errors) <= 20) > 0.9  # a player can also stand with its middle over an edge
    assert any(max(each) - min(each) > 100 for each in heights.values())
    assert len(heights) < 0.8 * plan["rows"] * plan["columns"]


@pytest.mark.parametrize(
    ("text", "words"),
    [("{", "is damaged"), ('{"version": 1}', "is damaged"), ('{"version": 2}', "newer botclient"), ("[]", "damaged")],
)
def test_a_bad_result_gets_one_line(reporter, tmp_path, text, words):
    (tmp_path / "result.json").write_text(text)
    with pytest.raises(UsageError, match=words) as error:
        reporter.report(tmp_path)
    assert "\n" not in str(error.value)


def test_damaged_parts_of_a_folder_cost_only_themselves(reporter, tmp_path):
    (tmp_path / "result.json").write_text(json.dumps(RESULT))
    (tmp_path / "series.json").write_text("{")
    (tmp_path / "recording.dm_71").write_bytes(DEMO.read_bytes()[:-100])
    report = reporter.report(tmp_path)
    assert report["rounds"][0]["deaths"]
    assert len(report["problems"]) == 2


def test_a_recording_of_another_match_is_not_mixed_in(reporter, tmp_path):
    (tmp_path / "result.json").write_text(json.dumps(RESULT | {"map": "aggressor"}))
    shutil.copy(DEMO, tmp_path)
    assert "deaths" not in reporter.report(tmp_path)["rounds"][0]


def test_nothing_to_read_or_nowhere_to_write_is_explained(reporter, tmp_path):
    with pytest.raises(UsageError, match="holds no match"):
        reporter.report(tmp_path)
    with pytest.raises(UsageError, match="--html"):
        write_page({"name": "x"}, tmp_path / "missing" / "x.html")


def test_the_command_does_not_write_over_another_kind_of_file(tmp_path):
    (result := tmp_path / "result.json").write_text(json.dumps(RESULT))
    assert run("report", tmp_path, "--html", result).returncode == 2
    assert json.loads(result.read_text()) == RESULT


def test_with_no_options_and_no_aiohttp_it_reports_on_the_newest_match(tmp_path):
    (folder := tmp_path / "results" / "first").mkdir(parents=True)
    (folder / "result.json").write_text(json.dumps(RESULT))
    program = "import sys; sys.modules['aiohttp'] = None; from botclient.cli import main; main()"
    subprocess.run([sys.executable, "-c", program, "report"], cwd=tmp_path, check=True, timeout=300)
    assert "Visitor" in (folder / "report.html").read_text()
