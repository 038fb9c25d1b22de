"""The learning methods alone, against values worked out by hand."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from botclient import Mode
from botclient.games.registry import default_game
from brains.weapons.fight_episodes import Episode
from brains.weapons.fuzzy import FuzzySet, fuzzify, infer, load_table
from brains.weapons.perceptron import Perceptron
from brains.weapons.regression_tree import RegressionTree
from brains.weapons.settings import TreeSettings

DISTANCE = (FuzzySet(0, 0, 100, "bad"), FuzzySet(0, 100, 300, "good"), FuzzySet(100, 300, 300, "bad"))
AMMO = (FuzzySet(0, 0, 10, "bad"), FuzzySet(0, 10, 10, "good"))


def test_memberships_are_triangles_and_values_are_capped():
    assert fuzzify(DISTANCE, 150) == [0, 0.75, 0.25]
    assert fuzzify(DISTANCE, 9000) == [0, 0, 1]


def test_composition_takes_the_maximum_for_each_output():
    # bad: max(0.25, 0.6); good: max(0.75, 0.4)
    inputs = (DISTANCE, fuzzify(DISTANCE, 150)), (AMMO, fuzzify(AMMO, 4))
    assert infer({"bad": 10, "good": 100}, *inputs) == pytest.approx((10 * 0.6 + 100 * 0.75) / 1.35)


@pytest.mark.parametrize(
    ("feedback", "target"), [(-99, 0), (-50, 0), (0, 0.1), (18.75, 0.3), (37.5, 0.5), (250, 1), (999, 1)]
)
def test_feedback_is_normalised_as_in_the_paper(feedback, target):
    assert load_table("quake3").normalise(feedback) == pytest.approx(target)


def test_every_weapon_has_fuzzy_sets():
    assert load_table("quake3").weapons.keys() == default_game().weapons(Mode.FFA).keys()


def test_the_delta_rule():
    perceptron = Perceptron([0.5, 0.5, 0.5], groups=2)
    assert perceptron.output([1, 0.6, 0]) == pytest.approx(0.4)
    perceptron.train([1, 0.6, 0], target=0.9, rate=0.1)
    assert perceptron.weights.tolist() == pytest.approx([0.55, 0.53, 0.5])


def tree_of(samples):
    tree = RegressionTree(("weapon", "distance", "ammo"), least_leaf_weight=2, least_gain=0.1)
    for *features, value in samples:
        tree.learn(tuple(features), value)
    return tree


SAMPLES = [
    ("gun", distance, ammo, value) for distance, value in (("near", 80), ("far", 20)) for ammo in ("low", "high")
]


def test_the_tree_splits_on_what_matters_only():
    tree = tree_of(SAMPLES)
    assert list(tree.lines()) == [
        "weapon = gun: 50 (weight 4)",
        "  distance = far: 20 (weight 2)",
        "  distance = near: 80 (weight 2)",
    ]
    assert tree.predict(("gun", "near", "low")).mean == 80
    assert tree.predict(("gun", "medium", "low")).mean == 50
    assert tree.predict(("axe", "near", "low")).weight == 0


def test_a_split_that_later_samples_refute_goes():
    assert len(list(tree_of(SAMPLES + [(*each[:3], 100 - each[3]) for each in SAMPLES]).lines())) == 1


@given(st.permutations(SAMPLES * 2))
def test_the_order_of_samples_does_not_count(samples):
    assert list(tree_of(samples).lines()) == list(tree_of(SAMPLES * 2).lines())


@pytest.mark.parametrize(
    ("own_health", "enemy_health", "faces_away", "fitness"),
    [(20, 20, True, 80), (90, 20, True, 25), (90, 90, True, 70), (90, 90, False, 35)],
)
def test_an_episode_is_judged_by_what_mattered(own_health, enemy_health, faces_away, fitness):
    episode = Episode(
        features=(),
        opponent=1,
        started_ms=0,
        refire_ms=500,
        own_health=own_health,
        enemy_health=enemy_health,
        enemy_faces_away=faces_away,
        last_shot_ms=1500,
        shots=4,
        hits=1,
        damage=70,
        largest_hit=70,
        self_damage=10,
    )
    assert episode.fitness(TreeSettings()) == pytest.approx(fitness)
