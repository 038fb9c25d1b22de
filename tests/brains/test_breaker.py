import pytest
from hypothesis import given
from hypothesis import strategies as st

from botclient import Item, ItemKind, UsageError, Vec3
from botclient.world.open_ground import OpenGround
from brains.breaker import Breaker
from brains.breaker.brain import VOCABULARY
from brains.breaker.rule_file import load_rules
from tests.worlds import duel


def rules_from(folder, text, encoding="utf-8"):
    (folder / "rules.xml").write_text(text, encoding)
    return load_rules(folder / "rules.xml", VOCABULARY)


def view(rule):
    return f"<rules>\n<chunk name='view'>\n<rule>{rule}</rule></chunk></rules>"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_rules_print_as_text(tmp_path, encoding):
    text = view("<if>NOT enemy</if><if>health &lt; 30</if><if>armor above 5</if><then>jump</then><then>not fire</then>")
    assert "IF NOT enemy AND health < 30 AND armor > 5 THEN jump AND NOT fire" in str(
        rules_from(tmp_path, text, encoding)
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (view("<if>enemie</if><then>fire</then>"), r":3: .*Did you mean 'enemy'"),
        (view("<then>enemy</then>"), ":3: there is no action"),
        (view("<if>health</if><then>fire</then>"), ":3: 'health' is a number"),
        (view("<if>enemy below 3</if><then>fire</then>"), ":3: 'enemy' is true or false"),
        (view("<if>health < 30</if>"), ":3: not valid XML.*as 'below'"),
        (view("<if>enemy</if>"), ":3: the rule does nothing"),
        ("<!DOCTYPE r [<!ENTITY a 'b'>]><rules>&a;</rules>", ":1: .*no entities"),
        ("<rules version='2'/>", "upgrade"),
        ("<rules version='one'/>", "no whole number"),
        ("<rules version='1.0'/>", "there are no rules"),
        (" \n", "the file is empty"),
        (view("<then>fire</if>"), ":3: .*close the <then> of line 3"),
        ("<rules>\n<chunk>", "close the <chunk> of line 2"),
    ],
)
def test_a_mistake_names_the_file_and_line(tmp_path, text, message):
    with pytest.raises(UsageError, match=rf"rules\.xml.*{message}"):
        rules_from(tmp_path, text)


PIECES = [
    "<if>",
    "</if>",
    "<then>",
    "</then>",
    "<then>fire</then>",
    "not ",
    "enemy",
    "health",
    " below ",
    "3",
    "&",
    "<",
]


@given(st.lists(st.sampled_from(PIECES), max_size=8))
def test_any_rule_loads_and_runs_or_is_refused(tmp_path_factory, pieces):
    folder = tmp_path_factory.mktemp("rules")
    (folder / "rules.xml").write_text(view("".join(pieces)))
    try:
        brain = Breaker(settings={"rules": folder / "rules.xml"})
    except UsageError:
        return
    assert brain.step(duel()).move is None


def test_the_first_matching_rule_of_each_chunk_fires():
    brain, world = Breaker(), duel(enemy_at=(1000, 0, 0), ammo={"machinegun": 50, "railgun": 5})
    intent = brain.step(world)
    assert [rule.chunk for rule in brain.fired] == ["tactics", "movement", "weapon", "view"]
    assert (intent.aim, intent.fire, intent.weapon) == (world.players_by_id[1], True, "railgun")
    assert intent.move.x > 0
    world.me.health = 20
    assert brain.step(world).move.x < 0


def test_weapons_do_not_dither_across_a_threshold():
    brain, world = Breaker(), duel(ammo={"railgun": 5, "lightning": 100})
    chosen = []
    for step in range(20):
        world.time_ms += 50
        world.players_by_id[1].position = Vec3(790 + 20 * (step % 2), 0, 0)
        chosen.append(brain.step(world).weapon)
    assert set(chosen) == {"lightning"}


class Surrounded(OpenGround):
    def clearance(self, position, direction, reach, max_drop=64.0):
        return 0.0


@pytest.mark.parametrize(("on_ground", "look"), [(True, "look_behind"), (False, "look_ahead")])
def test_it_turns_from_obstacles_but_not_in_mid_air(on_ground, look):
    world = duel(enemy_at=None)
    world.terrain, world.me.on_ground, world.me.position = Surrounded(), on_ground, Vec3(0, 0, 0 if on_ground else 300)
    assert look in Breaker().step(world).reason


def test_it_jumps_when_it_gets_nowhere():
    brain, world, jumps = Breaker(), duel(enemy_at=None), 0
    for _ in range(20):
        world.time_ms += 50
        jumps += brain.step(world).jump
    assert jumps == 1


def test_it_goes_for_a_weapon_that_it_lacks():
    world = duel(enemy_at=None)
    world.items_by_id[0] = Item(0, "rocket", ItemKind.WEAPON, Vec3(200, 100, -9), 10, "rocket", visible=True)
    assert Breaker().step(world).aim[:2] == (200, 100)
