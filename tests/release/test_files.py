"""Every file that a release stored still opens, and nothing that the release read out of it is missing."""

import csv
import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from botclient import MatchResult, Recording, SqliteMemory, read_memory
from characteristics import load_character
from tests.release import probes, read_json
from tests.release.compatibility import data_losses

pytestmark = pytest.mark.usefixtures("release")

SUMMARY_FIELDS = ("format", "complete", "problems", "maps", "snapshots", "duration_ms")
MEMORY_TABLES = ("maps", "matches", "fights", "deaths", "cells", "cell_boxes", "surveys", "nav_points", "sight")


def assert_kept(old, new):
    assert old
    losses = data_losses(old, new)
    assert not losses, "\n".join(losses)


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def memory_rows(path):
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        return {table: [dict(row) for row in database.execute(f"SELECT * FROM {table}")] for table in MEMORY_TABLES}


def test_the_memory_command_shows_all_that_it_showed():
    old = read_json(Path("memory.json"))
    del old["version"]
    assert_kept(old, probes.json_of("memory", "memory.sqlite"))


def test_a_memory_gives_back_its_values_and_takes_more_and_keeps_its_documented_tables():
    old, rows = read_json(Path("memory.json")), memory_rows("memory.sqlite")
    with SqliteMemory("memory.sqlite") as memory:
        memory.store("mine", "oa_dm4", "Sarge", {"wins": 1})
    with SqliteMemory("memory.sqlite") as memory:
        assert memory.recall("mine") == {("oa_dm4", "Sarge"): {"wins": 1}}
        assert list(memory.heat("oa_dm4")[0].position) == old["maps"][0]["hottest"]
        for learned in old["learned"]:
            assert_kept(learned["value"], memory.recall(learned["topic"])[learned["map"], learned["opponent"]])
    assert all(rows.values())
    assert_kept(rows, memory_rows("memory.sqlite"))


def learned_in_a_replay(settings, memory, topics):
    brain = probes.shipped_brain("adaptive")(character=load_character("champion"), settings=settings, memory=memory)
    for _ in Recording(probes.RECORDINGS["demo"]).play(brain):
        pass
    return {topic: dict(brain.memory.recall(topic)) for topic in topics}


def test_each_learner_goes_on_from_what_it_had_learned(game_data):
    """A value that it could not read would stay as it was, or become what a beginner learns from the same game."""
    topics = {learned["topic"] for learned in read_json(Path("memory.json"))["learned"]}
    stored = read_memory("memory.sqlite")
    continued = set()
    for settings in probes.LEARNERS:
        as_beginner = learned_in_a_replay(settings, None, topics)
        as_veteran = learned_in_a_replay(settings, read_memory("memory.sqlite"), topics)
        for topic in topics:
            for key, value in as_beginner[topic].items():
                assert as_veteran[topic][key] != value, topic
                assert as_veteran[topic][key] != stored.recall(topic).get(key), topic
                continued.add(topic.partition("/")[0])
    assert continued == {topic.partition("/")[0] for topic in topics}


def test_results_load_whole():
    paths = list(Path().rglob("result.json"))
    assert len(paths) > 1
    for path in paths:
        assert_kept(read_json(path), MatchResult.model_validate_json(path.read_text()).model_dump(mode="json"))


def test_a_match_folder_is_reported_with_all_that_its_brains_showed():
    problems, report = probes.report_of("match")
    assert problems == []
    (played,) = report["rounds"]
    scores = {player["name"]: player["score"] for player in read_json(Path("match/result.json"))["players"]}
    assert {player["name"]: player["score"] for player in played["players"]} == scores
    accounts = read_json(Path("match/series.json"))["accounts"]
    assert_kept([{key: account[key] for key in ("player", "charts", "trees")} for account in accounts], played["minds"])
    assert len(played["deaths"]) == max(len(account["deaths"]) for account in accounts)


def test_characters_keep_their_traits():
    old = read_json(Path("characters.json"))
    assert_kept(old, {name: load_character(name).model_dump(mode="json") for name in old})


def test_rule_files_keep_their_rules():
    old, breaker = read_json(Path("rules.json")), probes.shipped_brain("breaker")
    assert_kept(old, {name: breaker(settings={"rules": name}).describe() for name in old})


def test_a_finished_tournament_resumes_with_nothing_to_play(game_data):
    old = read_json(Path("cup/results.json"))
    tables = {path: csv_rows(path.read_text()) for path in Path("cup").glob("*.csv")}
    matches = {path: path.read_bytes() for path in Path("cup/matches").glob("*/*")}
    results = probes.output_of("tournament", "cup.toml", "--out", "cup", "--json")
    assert {path: path.read_bytes() for path in Path("cup/matches").glob("*/*")} == matches
    del old["versions"]
    assert_kept(old, json.loads(results.replace(f"{Path.cwd()}/", "")))
    for path, rows in tables.items():
        columns = list(rows[0])
        new_rows = csv_rows(path.read_text())
        assert len(new_rows) == len(rows)
        assert list(new_rows[0])[: len(columns)] == columns


def test_a_tournament_folder_is_reported():
    problems, report = probes.report_of("cup")
    assert problems == []
    old = read_json(Path("cup/results.json"))
    assert_kept({table: old[table] for table in ("standings", "head_to_head", "maps", "weapons")}, report["tournament"])


@pytest.mark.parametrize("kind", probes.RECORDINGS)
def test_a_recording_has_the_same_summary(kind):
    old = read_json(Path(f"{kind}.json"))
    assert old["complete"]
    assert old["kills"]
    summary = Recording(probes.RECORDINGS[kind]).summary()
    new = {name: getattr(summary, name) for name in SUMMARY_FIELDS}
    new["kills"] = [{name: getattr(kill, name) for name in old["kills"][0]} for kill in summary.kills]
    assert_kept({name: old[name] for name in new}, new)


def test_replay_prints_all_the_json_that_it_printed():
    assert_kept(read_json(Path("demo.json")), probes.json_of("replay", probes.RECORDINGS["demo"]))


def test_positions_keep_their_columns_and_rows():
    old = Path("positions.csv").read_text()
    new = probes.output_of("replay", probes.RECORDINGS["capture"], "--positions", "-")
    assert new.startswith(old.partition("\n")[0])
    assert_kept(csv_rows(old), csv_rows(new))


def test_events_keep_their_fields_and_kills():
    """What a player hears and sees may be refined, so of the other events only the fields are held."""
    old = [json.loads(line) for line in Path("events.jsonl").read_text().splitlines()]
    printed = probes.output_of("replay", probes.RECORDINGS["capture"], "--events", "--no-map")
    new = [json.loads(line) for line in printed.splitlines()]
    assert event_fields(old) <= event_fields(new)
    assert_kept(kills_in(old), kills_in(new))


def event_fields(events):
    return {(event["type"], field) for event in events for field in event}


def kills_in(events):
    fields = ("time_ms", "killer", "victim", "weapon", "means")
    return [{field: event[field] for field in fields} for event in events if event["type"] == "Kill"]
