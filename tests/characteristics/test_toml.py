"""Character files as people write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from characteristics import Character, InvalidFile, load_character, shipped_characters
from characteristics.character import DEFAULT_PREFERENCES

SNIPER = """version = 1
description = "Zoë keeps her distance."
reaction_ms = 250
accuracy = 0.6
[weapons.railgun]
preference = 300
accuracy = 0.9
[items]
armor = 1.5
"""


@pytest.fixture
def load(tmp_path):
    def load(content):
        (tmp_path / "sniper.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_character(tmp_path / "sniper.toml")

    return load


@pytest.mark.parametrize("name", shipped_characters())
def test_shipped_characters_load_in_any_case(name):
    assert load_character(name.upper()).name == name


def test_a_weapon_falls_back_on_the_general_traits(load):
    sniper = load(SNIPER)
    assert (sniper.name, sniper.reaction_ms, sniper.items.armor, sniper.items.ammo) == ("sniper", 250, 1.5, 1)
    assert (sniper.preference_for("railgun"), sniper.accuracy_with("railgun")) == (300, 0.9)
    assert (sniper.preference_for("rocket"), sniper.accuracy_with("rocket")) == (DEFAULT_PREFERENCES["rocket"], 0.6)


@pytest.mark.parametrize(
    "content",
    [
        *(SNIPER.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        SNIPER.replace("\n", "\r\n"),
        SNIPER.replace(" = ", " =\N{NO-BREAK SPACE}"),
        SNIPER.replace("railgun", "Railgun").replace("accuracy", "Accuracy"),
        SNIPER.replace("0.6", '"0.6"'),
    ],
    ids=range(7),
)
def test_the_way_it_was_saved_does_not_matter(load, content):
    assert load(content) == load(SNIPER)


@pytest.mark.parametrize(
    "content",
    [
        *('name = "Zoë" # café'.encode(encoding) for encoding in ("utf-8", "utf-16", "cp1252")),
        'name = "Zoë"'.encode() + " # café".encode("cp1252"),
    ],
    ids=range(4),
)
def test_a_name_keeps_its_letters_whatever_else_the_file_holds(load, content):
    assert load(content).name == "Zoë"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        pytest.param("a." * 20_000 + "a = 1", "more than 32 parts", id="a long key"),
        pytest.param("x = {" + "'a' . " * 5000 + "a = 1}", "more than 32 parts", id="a long key in a table"),
        ("accuracy = 70", "accuracy = 70 .* from 0.01 to 1"),
        ("accuracy = nan", "from 0.01 to 1"),
        ("accuracy = true", "accuracy: no trait is true or false"),
        ("reaction_ms = 0.2", "whole number from 0 to 5000"),
        ("[weapons.rocket]\npreference = -1", "weapons.rocket.preference = -1 .* from 0 to 1000"),
        ("acuracy = 1", "Did you mean 'accuracy'"),
        ("[weapons.rail]", "Did you mean 'railgun'"),
        ("[items]\narmour = 2", "Did you mean 'armor'"),
        ("version = 2", "upgrade botclient"),
        ("jumping = 0\naccuracy = 0,5\n", "line 2.*'accuracy = 0,5'"),
        ("```toml\njumping = 0\n```", "line 1.*```toml"),
        ("jumping = 0\nJumping = 1", "twice"),
        ("# nothing\n", "is empty"),
        pytest.param("a = " + "[" * 5000, "nested too deeply", id="deep"),
        pytest.param("a = " + "1" * 5000, "not valid TOML", id="digits"),
        pytest.param("#" * 2**21, "limit", id="large"),
    ],
)
def test_a_mistake_gets_its_file_key_and_range(load, content, words):
    with pytest.raises(InvalidFile, match=f"sniper.toml: .*{words}"):
        load(content)


@given(
    st.sampled_from([*Character.model_fields, "weapons.rocket", "items.ammo"]), st.text('019.-e"[]{}=an \n', max_size=9)
)
def test_any_value_loads_or_is_explained_in_one_line(tmp_path_factory, key, value):
    path = tmp_path_factory.getbasetemp() / "any.toml"
    path.write_text(f"{key} = {value}")
    try:
        outcome = load_character(path)
    except InvalidFile as error:
        outcome = str(error)
    assert isinstance(outcome, Character) or (outcome.startswith(str(path)) and "\n" not in outcome)
