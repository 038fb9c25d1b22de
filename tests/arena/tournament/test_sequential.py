"""The sequential test: its error rates, what it counts, and that it stops a tournament."""

import json
import random

import numpy as np
import pytest

from benchmarks.sequential import SCENARIOS, simulate
from botclient.arena.result import MatchResult, PlayerResult
from botclient.arena.tournament.gsprt import Gsprt
from botclient.arena.tournament.sequential import SequentialTest
from botclient.arena.tournament.tournament import Tournament
from botclient.errors import UsageError
from tests.commands import run

FILE = """
maps = ["aggressor", "oa_dm4"]
minutes = 0.02
rounds = 40

[sequential]
entrant = "ann"
against = "bob"
share = [0.5, 0.6]

[[entrants]]
name = "ann"
native = "sarge"

[[entrants]]
name = "bob"
native = "major"
"""
GAUNTLET = (
    'challengers = ["ann", "bob"]\n'
    + FILE.replace("share = [0.5, 0.6]", "gain = [0, 0.1]")
    + '[[entrants]]\nname = "cat"\nnative = "grunt"\n[[entrants]]\nname = "dan"\nnative = "grunt"\n'
)


@pytest.fixture
def load(tmp_path, game_data):
    def load(contents):
        (tmp_path / "t.toml").write_text(contents)
        return Tournament(tmp_path / "t.toml", tmp_path / "out")

    return load


def result_of(fixture, **kills):
    players = [PlayerResult(name=name, kills=kills[name], score=kills[name]) for name in fixture.sides]
    return MatchResult(map=fixture.plan.server.map, mode="duel", minutes=1, players=players, speed="max")


def summary_after(tournament, results):
    test = SequentialTest(tournament.spec, tournament.spec.sequential, tournament.fixtures)
    for index, result in results:
        test.add(index, result)
    return test.summary() | {"is_over": test.is_over}


def test_its_error_rates_hold():
    usual, rng, runs = SCENARIOS[0], np.random.default_rng(1), 2000
    assert 0 < simulate(usual, usual.h0, runs, rng)[0] <= usual.error_rate * runs
    assert 0 < runs - simulate(usual, usual.h1, runs, rng)[0] <= usual.error_rate * runs


def test_a_few_samples_decide_nothing_however_alike():
    test = Gsprt(0.5, 0.6, alpha=0.05, beta=0.05)
    test.add([0.6] * 5)
    assert test.verdict == "undecided"
    test.add([0.6])
    assert test.verdict == "h1"


def test_the_order_in_which_matches_end_does_not_count(load):
    tournament, rng = load(FILE), random.Random(0)
    wins = [rng.randint(18, 32) for _ in tournament.fixtures]
    results = [(i, result_of(each, ann=wins[i], bob=40 - wins[i])) for i, each in enumerate(tournament.fixtures)]
    in_order = summary_after(tournament, results)
    assert in_order["verdict"] == "h1"
    assert in_order["matches"] in range(12, len(results), 4)  # whole blocks
    assert summary_after(tournament, sorted(results, key=lambda pair: wins[pair[0]])) == in_order
    assert summary_after(tournament, results[1:])["samples"] == 0
    assert not summary_after(tournament, results[1:])["is_over"]
    assert summary_after(tournament, [(0, None)])["is_over"]


def test_a_pair_cancels_the_advantage_of_joining_first(load):
    tournament = load(FILE.replace("rounds = 40", "rounds = 2\nseeds = [5, 3, 4, 1]"))
    results = [
        (index, result_of(fixture, **dict(zip(fixture.sides, (9, 1), strict=True))))
        for index, fixture in enumerate(tournament.fixtures)
    ]
    summary = summary_after(tournament, results[:12])
    assert (summary["verdict"], summary["samples"], summary["mean"].mean) == ("h0", 6, 0.5)


def test_a_gain_is_over_the_same_opponents(load):
    tournament = load(GAUNTLET)
    results = [(i, result_of(each, ann=3, bob=1, cat=1, dan=3)) for i, each in enumerate(tournament.fixtures)]
    summary = summary_after(tournament, results)
    assert (summary["verdict"], summary["matches"]) == ("h1", 4 * summary["samples"])
    assert summary["mean"].mean == pytest.approx(0.25)


def test_with_memory_a_seed_is_one_sample(load):
    contents = FILE.replace('native = "sarge"', 'brain = "breaker"\nmemory = true')
    tournament = load(contents.replace("rounds = 40", "rounds = 4\nseeds = [1, 2, 3, 4, 5, 6]"))
    results = [(index, result_of(each, ann=3, bob=1)) for index, each in enumerate(tournament.fixtures)]
    assert summary_after(tournament, results[:17])["samples"] == 2
    with pytest.raises(UsageError, match="seeds: with memory"):
        load(contents)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('against = "bob"', 'against = "bbo"', "Did you mean 'bob'"),
        ('against = "bob"', 'against = "Ann"', "are the same"),
        ("[0.5, 0.6]", "[0.6, 0.5]", "the lower first"),
        ("[0.5, 0.6]", "[50, 60]", "between 0 and 1"),
        ("share = [0.5, 0.6]", "", "give either 'share'"),
        ("share = [0.5, 0.6]", "gain = [0, 0.1]", "name both in 'challengers'"),
        ("share =", "alpha = 5\nshare =", "alpha"),
        ("rounds = 40", "rounds = 41", "make it even"),
        ("rounds = 40", "rounds = 2", "2 pairs"),
        ("rounds = 40", 'rounds = 40\nmodes = ["duel", "tdm"]', "never pooled"),
        ("rounds = 40", "rounds = 40\nversion = 1", "write version = 2"),
    ],
)
def test_a_test_that_cannot_work_is_refused(load, old, new, message):
    with pytest.raises(UsageError, match=message):
        load(FILE.replace(old, new))


def test_a_tournament_resumes_until_the_verdict_and_then_plays_no_more(load, tmp_path):
    tournament = load(FILE)
    for key, fixture in zip(tournament.keys[:11], tournament.fixtures, strict=False):
        (tournament.folder / "matches" / key).mkdir(parents=True)
        result_of(fixture, ann=1, bob=1).save(tournament.folder / "matches" / key / "result.json")
    command = ["tournament", tmp_path / "t.toml", "--out", tournament.folder, "--jobs", 1]

    results = json.loads(run(*command, "--json").stdout)  # in a second, nobody kills
    assert (results["planned"], results["played"]) == (80, 12)
    assert (results["sequential"]["verdict"], results["sequential"]["matches"]) == ("h0", 12)
    again = run(*command)
    assert "H0 accepted: the frag share of ann against bob is 0.5 rather than 0.6" in again.stdout
    assert len(list((tournament.folder / "matches").iterdir())) == 12
