"""The projection of a velocity onto the cone that touched planes allow."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.optimize import nnls

from botclient.games.quake3.maps.movement.contacts import deflected, nearest_allowed
from botclient.games.quake3.maps.triples import NOTHING, UP

PLANES_IN_A_CONE = 5
ROUNDING = 1e-6

velocities = st.tuples(*[st.floats(-2000, 2000)] * 3)
# Small whole numbers often give the hard cases: planes that are equal, opposite or share a line.
directions = st.tuples(*[st.integers(-3, 3)] * 3) | st.tuples(*[st.integers(-100, 100)] * 3)
planes = st.lists(directions.filter(any), max_size=PLANES_IN_A_CONE)
with_time_to_compile = settings(deadline=None, max_examples=300)


def cone(directions):
    """Return unit normals in the single precision of a map."""
    normals = [tuple(np.float32(np.divide(each, np.linalg.norm(each))).tolist()) for each in directions]
    return (*normals, *[NOTHING] * (PLANES_IN_A_CONE - len(normals)))


@with_time_to_compile
@given(velocities, planes)
def test_a_deflected_velocity_enters_no_plane_gains_no_speed_and_keeps_its_side(velocity, directions):
    normals = cone(directions)
    result = deflected(velocity, normals)
    assert np.dot(normals, result).min() >= -ROUNDING
    assert np.linalg.norm(result) <= np.linalg.norm(velocity) + ROUNDING
    assert np.dot(nearest_allowed(velocity, normals), velocity) >= -ROUNDING


@with_time_to_compile
@given(velocities, planes)
def test_the_projection_is_that_of_a_general_solver(velocity, directions):
    assume(directions and np.linalg.matrix_rank(directions[:3]) == len(directions[:3]))
    normals = cone(directions[:3])
    pushes, _ = nnls(np.transpose(normals), np.negative(velocity))
    assert nearest_allowed(velocity, normals) == pytest.approx(velocity + pushes @ normals, abs=0.01)


@with_time_to_compile
@given(velocities, planes)
def test_what_is_allowed_is_left_alone(velocity, directions):
    normals = cone(directions)
    allowed = deflected(velocity, normals)
    assert deflected(allowed, normals) == allowed


@pytest.mark.parametrize(
    ("directions", "expected"),
    [
        ([UP], (300, 200, 0)),
        ([UP, (-1, 0, 0)], (0, 200, 0)),
        ([UP, (-1, 0, 0), (1, 0, 0)], (0, 200, 0)),
        ([UP, (-1, 0, 0), (0, -1, 0)], (0, 0, 0)),
    ],
    ids=["floor", "wall", "corridor", "corner"],
)
def test_each_plane_takes_only_what_goes_into_it(directions, expected):
    assert nearest_allowed((300.0, 200.0, -100.0), cone(directions)) == expected
