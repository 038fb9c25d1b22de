import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from botclient import UsageError
from botclient.fill.roster import DEFAULT_ROSTER, BotEntry, read_roster
from botclient.games.hosting import MAX_PLAYERS
from protocol.quake3.text import build_info, parse_info


def read(tmp_path, text, **overrides):
    path = tmp_path / "roster.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_roster(path, overrides)


def test_the_shipped_bots_differ_and_say_what_they_are():
    bots = read_roster(None).bots
    assert len({bot.name for bot in bots}) == len(bots) >= MAX_PLAYERS
    assert len({bot.model for bot in bots}) == 16
    assert all("bot" in bot.name for bot in bots)


def test_the_shipped_models_are_in_the_game(game_data):
    for model in {bot.model for bot in read_roster(None).bots}:
        name, _, skin = model.partition("/")
        assert game_data.file(f"models/players/{name}/upper_{skin or 'default'}.skin"), model


def test_options_override_the_file_and_a_bots_own_skill_both(tmp_path):
    text = 'players = 3\nskill = 2\n[[bots]]\nname = "a"\n[[bots]]\nname = "b"\nskill = 9\nlines.kill = ["ha"]\n'
    roster = read(tmp_path, text, skill="AUTO")
    assert (roster.players, [bot.skill for bot in roster.bots[:2]]) == (3, ["auto", 9])
    assert roster.bots[1].lines.kill == ("ha",)
    assert roster.bots[1].lines.asked == read_roster(None).bots[0].lines.asked


def test_paths_start_at_the_rosters_folder(tmp_path):
    (tmp_path / "Mine.TOML").write_text("aggression = 0.9")
    assert read(tmp_path, '[[bots]]\nname = "a"\ncharacter = "Mine.TOML"').bots[0].tastes.aggression == 0.9


def test_a_file_as_windows_saves_it_reads_the_same(tmp_path):
    text = DEFAULT_ROSTER.read_text().replace("players =", "Players =").replace("\n", "\r\n")
    assert read(tmp_path, codecs.BOM_UTF8 + text.encode()) == read_roster(None)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "is empty"),
        ("version = 2", "upgrade botclient"),
        ("player = 4", "Did you mean 'players'"),
        ("skill = 0", "not a skill"),
        ("skill = true", "not a skill"),
        ('[[bots]]\nname = "a;quit"', "not a name"),
        ('[[bots]]\nname = "a"\n[[bots]]\nname = "^1A"', "two bots are called"),
        ('[[bots]]\nname = "a"\nmodel = "../x"', "not a model"),
        ('[[bots]]\nname = "a"\nbrain = "adaptiv"', "the bot a: There is no brain"),
        ('[[bots]]\nname = "a"\nsettings.nope = 1', "unknown key 'nope'"),
        ('lines.asked = ["No, I am real."]', "says that it is one"),
        ('lines.kill = ["Bye, {victim}"]', "unknown placeholder"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, said):
    with pytest.raises(UsageError, match=said):
        read(tmp_path, text)


@given(st.text(st.characters(max_codepoint=300), max_size=6))
def test_any_name_that_is_taken_survives_the_wire(name):
    try:
        entry = BotEntry(name=name)
    except ValueError:
        return
    assert parse_info(build_info({"name": entry.name})) == {"name": name.strip()}
