from botclient.body.moves.table import MOVES
from botclient.world.navigation import Way


def test_every_way_has_a_move_of_its_own():
    assert set(MOVES) == set(Way)
    assert len(set(MOVES.values())) == len(Way)
