"""The edges of sight and hearing, which a match seldom visits."""

import numpy as np
import pytest

from botclient import Vec3, make_world
from botclient.games.quake3 import numbering as game
from botclient.games.quake3.digest import Digester
from botclient.games.quake3.senses import HEARING_RANGE, Senses
from protocol.quake3.fields import ENTITY, ENTITY_WORDS

INVISIBLE = 1 << game.POWERUP_NAMES.index("invisibility")


def player(place, number=1, **fields):
    rows = np.zeros((1, ENTITY_WORDS), np.int32)
    for name, value in {"number": number, "eType": game.ET_PLAYER, **fields}.items():
        rows[0, ENTITY[name]] = value
    rows.view(np.float32)[0, [ENTITY[f"pos.trBase[{axis}]"] for axis in range(3)]] = place
    return rows


def senses(omniscient=False):
    made = Senses(make_world(), None, omniscient)
    made.refresh()
    return made


@pytest.mark.parametrize(
    ("entities", "is_seen"),
    [
        (player(Vec3.from_angles(58) * 500), True),
        (player(Vec3.from_angles(-62) * 500), False),
        (player((-35, 0, 0)), True),  # behind, but touching
        (player((500, 0, 0), powerups=INVISIBLE), False),
        (player((150, 0, 0), powerups=INVISIBLE), True),
        (player((500, 0, 0), powerups=INVISIBLE, eFlags=game.EF_FIRING), True),
    ],
)
def test_who_is_seen(entities, is_seen):
    assert len(list(senses().sightings(entities))) == is_seen
    assert len(list(senses(omniscient=True).sightings(entities))) == 1


def test_the_dead_are_not_sighted():
    assert not list(senses(omniscient=True).sightings(player((100, 0, 0), eFlags=game.EF_DEAD)))


@pytest.mark.parametrize(
    ("number", "place", "heard_at"),
    [(1, (-100, 30, 7), [(-100, 30, 7)]), (1, (HEARING_RANGE + 1, 0, 26), []), (0, (0, 0, 0), [])],
)
def test_a_cry_of_another_is_heard_once_within_earshot(number, place, heard_at):
    entities, digester = player(place, number, event=game.EV_PAIN, eventParm=40), Digester()
    for time_ms, expected in ((0, heard_at), (50, [])):
        digester.digest(entities, time_ms)
        noises = list(senses().noises(entities, digester.events))
        assert noises == [(game.EV_PAIN, 40, number, False, *each) for each in expected]
