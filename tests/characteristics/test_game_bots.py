"""Bot files as characters: a small bot of our own, and all of the game's."""

import re
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from botclient import UsageError
from botclient.bot.characters import find_character
from botclient.games.quake3.files.bots import bot_files
from characteristics import Character, InvalidFile
from characteristics.quake3.mapping import read_bot
from characteristics.quake3.preprocessor import preprocess
from characteristics.quake3.weights import parse_weights, weigh
from tests.commands import assert_one_line, run

FILES = {
    "chars.h": "#define WEAPONS 3\n#define TURN 5\n#define REACTION 6\n#define AIM 7\n#define AIM_RAIL 14\n"
    "#define JUMPER 37\n#define ITEMS 40\n#define AGGRESSION 41",
    "bots/default_c.c": '#include "chars.h"\nskill 1 { JUMPER 0.25 ITEMS "bots/default_i.c" }',
    "bots/default_i.c": 'weight "item_health" { return 10; } weight "item_quad" { return 100; }',
    "bots/ada_c.c": """#include "chars.h"
        skill 1 { WEAPONS "bots/Ada_w.c" ITEMS "bots/ada_i.c" TURN 300 REACTION 2.0 AIM 0..10 AIM_RAIL 0.0 }
        skill 4 { WEAPONS "bots/Ada_w.c" ITEMS "bots/ada_i.c" TURN 600 REACTION 0.5 AIM 0.7 AIM_RAIL 0.9 }
        skill 5 { TURN 9000 REACTION 0.0 AIM 1.0 AGGRESSION 1 }""",
    "bots/ada_w.c": """weight "Railgun" { switch (10) { case 1: return 0; default: return 250; } }
        weight "Shotgun" { switch (200) { case 600: return 120; default: { return 12; } } }""",
    "bots/ada_i.c": 'weight "item_health" { switch (29) { case 100: return balance(30, 1, 99); } }'
    'weight "item_quad" { return 50; }',
}


def read(skill, files=FILES):
    return read_bot("bots/ada_c.c", skill, lambda name: files[name].encode() if name in files else None, "Ada")


def write_game(folder, files):
    (folder / "baseoa").mkdir(parents=True)
    with zipfile.ZipFile(folder / "baseoa" / "pak0.pk3", "w") as pak:
        pak.writestr("scripts/ada.bot", '{\nname "Lady Ada"\naifile bots/Ada_c.c\n}')
        for name, text in files.items():
            pak.writestr(f"botfiles/{name}", text)
    return folder


def write_folder(folder, files):
    (folder / "botfiles" / "bots").mkdir(parents=True)
    for name, text in files.items():
        (folder / "botfiles" / name.replace("ada_w", "ADA_w")).write_text(text)
    return folder / "botfiles" / "bots" / "ada_c.c"


def test_traits_weights_and_defaults_are_mapped():
    ada = read(4)
    assert (ada.name, ada.reaction_ms, ada.turn_rate_deg_s, ada.jumping) == ("Ada:4", 500, 600, 0.25)
    assert (ada.accuracy_with("railgun"), ada.accuracy_with("nailgun")) == (0.9, 0.7)
    assert (ada.preference_for("railgun"), ada.preference_for("shotgun")) == (250, 120)
    assert (ada.items.health, ada.items.powerup, ada.items.armor) == (3, 0.5, 1)


def test_fractions_blend_and_whole_numbers_do_not():
    assert [read(skill).accuracy for skill in (1, 2, 3, 4.5, 5)] == [0.1, 0.3, 0.5, 0.85, 1]
    assert [read(skill).turn_rate_deg_s for skill in (1, 3, 4.5, 5)] == [300, 300, 600, 1800]
    assert [read(skill).reaction_ms for skill in (1, 3.5, 5)] == [1000, 750, 0]
    assert read(1).accuracy_with("railgun") == 0.01


def test_huge_weights_keep_their_order():
    ada = read(4, FILES | {"bots/ada_w.c": 'weight "Railgun" return 8000; weight "Shotgun" return 2000;'})
    assert (ada.preference_for("railgun"), ada.preference_for("shotgun")) == (1000, 250)


def test_a_case_means_below_and_blends_into_the_next():
    source = b'weight "w" { switch (1) { case 10: return 100; case 20: return 50; default: return 7; } }'
    weight = parse_weights(preprocess("w.c", lambda name: source))["w"]
    assert [weigh(weight, {1: amount}) for amount in (0, 10, 15, 20, 99)] == [100, 100, 75, 7, 7]


@pytest.mark.parametrize(
    ("file", "text", "problem"),
    [
        ("bots/ada_c.c", "", "ada_c.c, line 1: expected 'skill'"),
        ("bots/ada_c.c", "skill 1 {\nAIM 1 }", "line 2: .*'AIM'; is a #define"),
        ("bots/ada_c.c", 'skill 1 { 7 "good" }', "number from 0.01 to 1"),
        ("bots/ada_c.c", "skill 1 { 3 4 }", "file's name"),
        ("bots/ada_c.c", 'skill 1 { 3 "../w.c" }', "outside"),
        ("bots/ada_w.c", 'weight "x" {\nreturn 1 }', "Ada_w.c, line 2: expected ';'"),
        pytest.param("bots/ada_w.c", 'weight "x" ' + "switch (1) { default: " * 999, "nested", id="deep"),
    ],
)
def test_a_fault_gets_its_file_and_line(file, text, problem):
    with pytest.raises(InvalidFile, match=problem):
        read(2, FILES | {file: text})


@given(
    st.sampled_from(sorted(FILES)), st.integers(0, 999), st.integers(0, 3), st.text('#$(){}":;-.09x \n\\/*', max_size=4)
)
def test_a_damaged_file_loads_or_is_explained(file, place, cut, noise):
    pieces = re.split(r"(\W)", FILES[file])
    place %= len(pieces)
    pieces[place : place + cut] = noise
    try:
        outcome = read(2.5, FILES | {file: "".join(pieces)})
    except InvalidFile as error:
        outcome = str(error)
    assert isinstance(outcome, Character) or re.match(r"\S+, line \d+: [ -~]+$", outcome)


def test_a_bot_is_found_by_name_in_the_named_game(tmp_path):
    game = write_game(tmp_path, FILES)
    assert find_character("lady ada:4", game).name == "Lady Ada:4"
    assert find_character("ADA", game).accuracy == read(3).accuracy
    assert "Lady Ada" in run("list", "characters", "--data", game).stdout
    assert '"reaction_ms": 500' in run("list", "characters", "ada:4", "--data", game, "--json").stdout
    assert_one_line(run("connect", "--character", "adda", "--data", game), "Did you mean 'Ada'")


def test_a_folder_is_read_in_any_case_and_filled_up_from_the_game(tmp_path):
    game = write_game(tmp_path / "game", {name: text for name, text in FILES.items() if "ada" not in name})
    file = write_folder(tmp_path, {name: text for name, text in FILES.items() if "ada" in name})
    found = find_character(f"{file}:4", game)
    assert (found.name, found.weapons, found.items) == ("ada_c:4", read(4).weapons, read(4).items)


def test_a_link_out_of_the_folder_is_not_followed(tmp_path):
    file = write_folder(tmp_path, {"bots/ada_c.c": '#include "outer.h"'})
    (tmp_path / "outer.h").write_text("skill 1 { }")
    (file.parents[1] / "outer.h").symlink_to(tmp_path / "outer.h")
    with pytest.raises(UsageError, match="not among the bot files"):
        find_character(str(file), write_game(tmp_path / "game", {}))


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("ada:6", "from 1 to 5"),
        ("ada:nan", "from 1 to 5"),
        ("ada:hard", "NAME:SKILL"),
        ("human:3", "Only the game's own bots"),
        ("gone_c.c", "no file"),
        ("gone.toml", "cannot be read"),
        ("", "no character"),
    ],
)
def test_a_wrong_name_is_explained(tmp_path, name, problem):
    with pytest.raises(UsageError, match=problem):
        find_character(name, write_game(tmp_path, FILES))


def test_shipped_characters_need_no_game(tmp_path):
    assert find_character("human", tmp_path).name == "human"
    with pytest.raises(UsageError, match="Did you mean 'human'"):
        find_character("humna", tmp_path)


def test_all_of_the_games_bots_load_at_every_skill(game_data):
    by_file = {file: name for name, file in bot_files(game_data).items()}
    assert len(by_file) >= 20
    for name in by_file.values():
        accuracies = [find_character(f"{name}:{skill}").accuracy for skill in (1, 2, 3, 4, 5)]
        assert accuracies == sorted(accuracies)
        assert accuracies[0] < accuracies[-1]


def test_sarge_reads_as_his_files_say(game_data):
    sarge = find_character("sarge:2.5")
    assert (sarge.accuracy, sarge.accuracy_with("railgun"), sarge.jumping) == (0.625, 0.65, 0.9)
    assert (sarge.preference_for("rocket"), sarge.preference_for("chaingun"), sarge.items.health) == (150, 365, 2)
