import numpy as np

from botclient.navigation.graph import LINK
from botclient.navigation.survey import find_zones, survey
from botclient.world.navigation import Way


def test_a_zone_grows_along_walks_and_not_across_jumps():
    links = np.zeros(3, LINK)
    links["start"], links["end"], links["way"] = [0, 0, 2], [1, 2, 3], [Way.WALK, Way.JUMP, Way.WALK]
    assert find_zones(4, links).tolist() == [0, 0, 1, 1]


def test_zones_see_each_other_from_their_middle_points():
    def on_the_same_side(eye, targets):
        return (targets[:, 0] < 0) == (eye.x < 0)

    positions = np.array([(x, 0, 0) for x in (10, -50, -90, -300, 200)], float)
    zones = np.array([0, 0, 0, 1, 2], np.int32)
    sight = survey(on_the_same_side, positions, zones, report=lambda done: None)
    assert sight.tolist() == [[True, True, False], [True, True, False], [False, False, True]]
