import gc
import math
import sys

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from botclient.errors import GameDataError
from botclient.games.quake3.maps.entities import read_entities
from botclient.games.quake3.maps.level import Level
from botclient.world.terrain import Motion
from botclient.world.vector import ZERO, Vec3
from tests.toy_maps import yard

ARCH = [[(x, y, z) for x, z in ((-200, 0), (-150, 160), (-100, 0))] for y in (-50, 0, 50)]
WHOLE = yard().patch(ARCH).entity("func_door", box=((0, 128, 0), (8, 256, 96))).build()
WORDS = st.sampled_from([b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\0\0\xc0\x7f", b"\0\0\0\0", b"\x09\0\0\0"])


@given(st.lists(st.tuples(st.integers(0, len(WHOLE) // 4 - 1), WORDS | st.binary(min_size=4, max_size=4)), max_size=6))
def test_a_damaged_map_is_refused_or_safe_to_use(damage):
    data = bytearray(WHOLE)
    for word, value in damage:
        data[4 * word : 4 * word + 4] = value
    try:
        terrain = Level("toy", bytes(data)).terrain()
    except GameDataError:
        return
    assert 0.0 <= terrain.trace(Vec3(-400, 0, 20), Vec3(400, 200, 20)).fraction <= 1.0
    assert math.isfinite(terrain.simulate(Motion(Vec3(-300, 0, 30), ZERO, False), Vec3(1, 0, 0), 900).motion.position.x)


@given(st.integers(0, len(WHOLE) - 1))
def test_a_cut_map_is_refused(length):
    with pytest.raises(GameDataError, match="'toy'"):
        Level("toy", WHOLE[:length])


def test_a_level_lets_go_of_its_file():
    data = yard().entity("func_door", box=((0, 128, 0), (8, 256, 96))).build()
    references = sys.getrefcount(data)
    level = Level("toy", data)
    gc.collect()
    assert sys.getrefcount(data) == references
    assert len(level.build_graph().points)


@given(st.text('{}" \nclassnameorigin*-.e019'), st.integers(-1, 20))
@example(text="\x1f7", game_type=0)
def test_any_entity_text_gives_finite_numbers(text, game_type):
    for entity in read_entities(f'{{"origin" "{text}" "wait" "{text}"}}{text}', game_type):
        assert math.isfinite(sum(entity.origin) + sum(entity.direction) + entity.model + entity.number("wait"))


@pytest.mark.parametrize(
    ("keys", "game_types"),
    [
        ('"notfree" "1"', [3, 4]),
        ('"notteam" "1"', [0, 1]),
        ('"gametype" "ffa ctf"', [0, 4]),
        ('"gametype" "tourney"', []),
        ('"!gametype" "tournament"', [0, 3, 4]),
    ],
)
def test_entities_exist_only_in_their_game_types(keys, game_types):
    assert [number for number in (0, 1, 3, 4) if read_entities(f"{{{keys}}}", number)] == game_types


def test_items_drop_to_the_floor_unless_suspended_hidden_or_in_a_wall():
    toy = yard().entity("weapon_railgun", (100, 0, 90), wait="7").entity("item_quad", (200, 0, 90), spawnflags="1")
    toy.entity("item_health", (0, 0, 50)).entity("ammo_slugs", (300, 0, 90), targetname="gift")
    railgun, quad = toy.level().item_spawns
    assert (railgun.classname, railgun.wait) == ("weapon_railgun", 7)
    assert railgun.position == pytest.approx((100, 0, 15.125))
    assert quad.position == (200, 0, 90)
