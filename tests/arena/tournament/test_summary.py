"""Tables and files from made-up results, whose right answers can be worked out."""

import csv
import json

import pytest

from botclient.arena.plan import Entrant, MatchPlan
from botclient.arena.result import MatchResult, PlayerResult, WeaponRecord
from botclient.arena.tournament.export import save_results
from botclient.arena.tournament.schedule import Fixture
from botclient.arena.tournament.summary import summarize


def played(turn, mode, *players):
    """A player's name begins with its entrant's one letter."""
    sides = {p.name[0]: [each.name for each in players if each.name[0] == p.name[0]] for p in players}
    fixture = Fixture(MatchPlan([Entrant("=brain", name=player.name) for player in players]), 0, turn, sides)
    return f"{mode}-{turn}-{''.join(sides)}", fixture, MatchResult(map="m", mode=mode, minutes=2, players=list(players))


def player(name, kills, **more):
    return PlayerResult(name=name, kills=kills, score=kills, **more)


def test_a_gauntlet(tmp_path):
    rail = [{"railgun": WeaponRecord(shots=shots, hits=hits, damage=100 * hits)} for shots, hits in ((10, 9), (30, 11))]
    matches = [
        played(1, "duel", player("a", 3, weapons=rail[0], items={"item_quad": 3}), player("n", 1)),
        played(2, "duel", player("n", 0), player("a", 5, weapons=rail[1])),
        played(1, "duel", player("b", 1), player("n", 1)),
        played(2, "duel", player("n", 3), player("b", 1)),
        played(3, "duel", player("n", 0), player("b", 0)),
    ]
    results = save_results(tmp_path, {}, summarize(matches))
    assert results == json.loads((tmp_path / "results.json").read_text())
    assert [(r["entrant"], r["wins"], r["draws"], r["losses"], r["frag_share"]) for r in results["standings"]] == [
        ("a", 2, 0, 0, 0.875),
        ("n", 1, 2, 2, 0.375),
        ("b", 0, 2, 1, 0.375),
    ]
    assert [(r["first"], r["second"], r["basis"], r["share_difference"]) for r in results["head_to_head"]] == [
        ("a", "n", "direct", 0.75),
        ("a", "b", "same opponents", 0.5),
        ("n", "b", "direct", 0.25),
    ]
    assert results["standings"][0]["kills_per_minute"] == 2
    assert [(row["accuracy"], row["damage_per_shot"]) for row in results["weapons"]] == [(0.5, 50)]
    assert [(row["item"], row["taken"], row["per_match"]) for row in results["items"]] == [("item_quad", 3, 1.5)]
    with (tmp_path / "matches.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["frag_share"] for row in rows[-4:]] == ["0.75", "0.25", "", ""]
    assert rows[0]["brain"] == "'=brain"
    assert json.loads(rows[0]["versions"])["botclient"] == rows[0]["botclient"]


def test_teams_count_together_captures_decide_and_modes_stay_apart():
    players = [player("a1", 1, captures=1), player("a2", 1), player("b1", 4), player("b2", 2)]
    standings = summarize([played(1, "ctf", *players), played(1, "tdm", *players)])["standings"]
    assert [(row["mode"], row["entrant"], row["wins"], row["frag_share"].mean) for row in standings] == [
        ("ctf", "a", 1, pytest.approx(0.25)),
        ("ctf", "b", 0, pytest.approx(0.75)),
        ("tdm", "b", 1, pytest.approx(0.75)),
        ("tdm", "a", 0, pytest.approx(0.25)),
    ]
