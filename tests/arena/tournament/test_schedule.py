"""From a file to its matches, with no match played."""

import codecs
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from botclient.arena.tournament import jobs
from botclient.arena.tournament.file import EntrantSpec, TournamentFile
from botclient.arena.tournament.tournament import Tournament
from botclient.errors import UsageError
from characteristics.toml_files import InvalidFile, validate

pytestmark = pytest.mark.usefixtures("game_data")

EXAMPLES = sorted((Path(__file__).parents[3] / "examples/tournaments").glob("*.toml"))
FILE = """
modes = ["duel"]
maps = ["aggressor"]
rounds = 4

[[entrants]]
name = "ann"
brain = "breaker"
character = "champion"

[[entrants]]
name = "bob"
brain = "breaker"

[[entrants]]
native = "sarge"
skill = 4
"""


@pytest.fixture
def load(tmp_path):
    def load(contents):
        (tmp_path / "t.toml").write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return Tournament(tmp_path / "t.toml", tmp_path / "out")

    return load


def orders(tournament):
    return Counter(tuple(fixture.sides) for fixture in tournament.fixtures)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_the_examples_are_valid(path, tmp_path):
    assert Tournament(path, tmp_path).fixtures


def test_a_round_robin_has_each_pair_in_each_order(load):
    names = ("ann", "bob", "sarge-4")
    assert orders(load(FILE)) == {(a, b): 2 for a in names for b in names if a != b}


def test_challengers_meet_only_the_others_and_with_the_same_seeds(load):
    tournament = load('challengers = ["Ann", "bob"]' + FILE)
    assert set(map(frozenset, orders(tournament))) == {frozenset({name, "sarge-4"}) for name in ("ann", "bob")}
    ann, bob = ([each.plan.seed for each in tournament.fixtures if name in each.sides] for name in ("ann", "bob"))
    assert ann == bob
    assert len(set(ann)) == 4


def test_a_free_for_all_gives_everyone_every_place(load):
    lineups = orders(load(FILE.replace("duel", "ffa").replace("rounds = 4", "rounds = 3")))
    assert [len(set(place)) for place in zip(*lineups, strict=True)] == [3, 3, 3]


def test_teams_take_both_sides_in_both_orders_and_share_a_memory(load):
    tournament = load('challengers = "sarge-4"\nteam_size = 3\nmemory = true' + FILE.replace("duel", "tdm"))
    plans = [fixture.plan for fixture in tournament.fixtures if "ann" in fixture.sides]
    assert len({(plan.players[0].name, plan.players[0].team) for plan in plans}) == len(plans) == 4
    for plan in plans:
        ours = [player for player in plan.players if player.name.startswith("ann")]
        assert len(ours) == 3
        assert len({(player.team, player.memory) for player in ours}) == 1
        assert ours[0].memory.name == "ann-seed0.sqlite"
        assert Counter(player.team for player in plan.players) == {"red": 3, "blue": 3}


def test_more_rounds_and_seeds_keep_the_earlier_matches(load):
    assert set(load(FILE).keys) < set(load("seeds = [0, 7]" + FILE.replace("rounds = 4", "rounds = 5")).keys)


def test_files_are_found_beside_the_tournament_and_count_by_their_contents(load, tmp_path):
    text = FILE.replace('"champion"', '"calm.toml"')
    (tmp_path / "calm.toml").write_text("version = 1")
    before = load(text).keys
    (tmp_path / "calm.toml").write_text('name = "calm"')
    assert len(set(before) - set(load(text).keys)) == 8
    plain = load(text).keys
    for encoding in ("utf-8-sig", "utf-16"):
        (tmp_path / "calm.toml").write_text('name = "calm"', encoding)
        assert load(text).keys == plain


def test_a_match_that_was_named_by_its_files_bytes_keeps_its_name(load, tmp_path):
    text = FILE.replace('"champion"', '"calm.toml"')
    (tmp_path / "calm.toml").write_text('name = "calm"', "utf-8-sig")
    plans = [fixture.plan for fixture in load(text).fixtures]
    old_key = jobs._keys_by(plans, jobs._as_saved)[0]
    assert old_key not in load(text).keys
    (tmp_path / "out/matches" / old_key).mkdir(parents=True)
    (tmp_path / "out/matches" / old_key / "result.json").touch()
    assert load(text).keys[0] == old_key
    (tmp_path / "calm.toml").write_text('name = "calm"')
    assert load(text).keys[0] == old_key


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + FILE.encode(),
        FILE.replace("\n", "\r\n").encode(),
        FILE.encode("utf-16"),
        FILE.upper().encode(),
        FILE.title().encode(),
    ],
    ids=["bom", "crlf", "utf-16", "upper", "title"],
)
def test_how_a_file_is_saved_changes_nothing(load, saved):
    assert load(saved).keys == load(FILE).keys


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("rounds", "ronuds", ["'ronuds'", "'rounds'"]),
        ("character", "charcter", ["entrants[1].charcter", "'character'"]),
        ("[[entrants]]", "[[entrant]]", ["'entrant'", "'entrants'"]),
        ("duel", "deul", ["modes[1]", "'duel'"]),
        ("aggressor", "agressor", ["maps[1]", "'aggressor'"]),
        ("breaker", "braker", ["entrants[1].brain", "'breaker'"]),
        ("champion", "champoin", ["entrants[1].character", "'champion'"]),
        ("sarge", "srage", ["entrants[3].native", "'Sarge'"]),
        ("skill = 4", "skill = 6", ["entrants[3].skill", "1 to 5"]),
        ("skill = 4", "memory = true", ["entrants[3]", "'memory' does not go with 'native'"]),
        ('character = "champion"', "settings = {rulse = 1}", ["entrants[1].settings", "'rules'"]),
        ("rounds = 4", 'challengers = ["anne"]', ["challengers[1]", "'ann'"]),
        ("rounds = 4", 'mode_maps = {deul = ["oa_dm1"]}', ["mode_maps.deul", "'duel'"]),
        ("rounds = 4", "speed = 3", ["speed", "max or one of"]),
        ("rounds = 4", "rounds = true", ["rounds", "a whole number"]),
        ("rounds = 4", "rounds = 10000\nseeds = [1, 2, 3, 4]", ["120000 matches"]),
        ("rounds = 4", "version = 3", ["upgrade"]),
        ("rounds = 4", "cvars = {g_log = 1}", ["cvars", "reserved"]),
        ("rounds = 4", "cvars = {fraglimit = 20}", ["cvars.fraglimit", "'minutes'"]),
        ("bob", "ANN", ["'ann' stands twice"]),
        ("bob", "../bob", ["entrants[2]", "only a-z"]),
        ("duel", "ctf", ["maps[1]", "no flags"]),
        ('maps = ["aggressor"]', "", ["'maps' is missing"]),
    ],
)
def test_a_mistake_is_named_with_its_key_and_remedy(load, tmp_path, right, wrong, words):
    with pytest.raises(UsageError) as caught:
        load(FILE.replace(right, wrong))
    assert all(word in str(caught.value) for word in ["t.toml", *words]), caught.value
    assert not (tmp_path / "out").exists()


VALUES = st.recursive(
    st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.sampled_from(["duel", "max", "a.py:B"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


@given(
    st.dictionaries(st.sampled_from(sorted(TournamentFile.model_fields)), VALUES, max_size=2),
    st.dictionaries(st.sampled_from(sorted(EntrantSpec.model_fields)), VALUES, max_size=2),
)
def test_any_value_is_taken_or_explained_in_one_line(top, entrant):
    values = {"maps": ["m"], "entrants": [{"brain": "a", **entrant}, {"native": "b"}], **top}
    try:
        outcome = validate(TournamentFile, values, "t.toml").entrants[0].name
    except InvalidFile as error:
        outcome = str(error)
    assert len(outcome.splitlines()) == 1
