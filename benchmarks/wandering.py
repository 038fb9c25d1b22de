"""What the map benchmarks share: a bot that roams a real server and mashes its keys now and then."""

import random
from collections.abc import Iterator
from dataclasses import replace

from scipy.stats import binomtest

from botclient.body.body import Body
from botclient.world.intent import Controls, Intent
from botclient.world.state import World
from botclient.world.vector import Vec3
from characteristics import load_character

DEVELOPMENT_MAPS = ("aggressor", "oa_dm4", "oa_rpg3dm2", "pul1duel-oa", "oa_shouse", "wrackdm17")
"""The maps that brains are tuned on."""

_STEPS_PER_SPELL = 10
_TRAVEL_SPELLS = 8
_RANDOM_SPELLS = 4
_STEEPEST_LOOK_DEG = 60
_LOOK_DISTANCE = 500.0
_MOVE_LENGTHS = (1.0, 1.0, 0.5, 0.0)
_JUMP_CHANCE = 0.4
_CROUCH_CHANCE = 0.15


def wander(world: World, seed: int, fire: bool = False) -> Iterator[Controls]:
    """Yield controls for ever: trips to random points, between spells of random moves, with a random view."""
    rng, body = random.Random(seed), Body(load_character(), seed)
    while True:
        assert world.navigation
        goal = world.navigation.position(rng.randrange(len(world.navigation.points)))
        for spell in range(_TRAVEL_SPELLS + _RANDOM_SPELLS):
            look = Vec3.from_angles(rng.uniform(0, 360), rng.uniform(-_STEEPEST_LOOK_DEG, _STEEPEST_LOOK_DEG))
            intent = Intent(goal, fire=fire, weapon="machinegun")
            if spell >= _TRAVEL_SPELLS:
                intent.move = Vec3.from_angles(rng.uniform(0, 360)) * rng.choice(_MOVE_LENGTHS)
                intent.jump = rng.random() < _JUMP_CHANCE
                intent.crouch = rng.random() < _CROUCH_CHANCE
            for _ in range(_STEPS_PER_SPELL):
                yield body.drive(world, replace(intent, aim=world.me.position + look * _LOOK_DISTANCE))


def share(successes: int, trials: int) -> str:
    """Return a percentage with its 95% Wilson interval."""
    low, high = binomtest(successes, trials).proportion_ci(method="wilson")
    return f"{successes / trials:.2%} ({low:.2%} to {high:.2%})"
