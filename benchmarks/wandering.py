"""What the map benchmarks share: a bot that roams a real server and mashes its keys now and then."""

import random
from collections.abc import Iterator

from scipy.stats import binomtest

from botclient.body.body import Body
from botclient.world.intent import Controls, Intent
from botclient.world.state import World
from botclient.world.vector import Vec3
from characteristics import load_character

DEVELOPMENT_MAPS = ("aggressor", "oa_dm4", "oa_rpg3dm2", "pul1duel-oa", "oa_shouse", "wrackdm17")


def wander(world: World, seed: int, fire: bool = False) -> Iterator[Controls]:
    """Yield controls for ever: trips to random points, between spells of random moves, with a random view."""
    rng, body = random.Random(seed), Body(load_character(), seed)
    while True:
        assert world.navigation
        goal = world.navigation.position(rng.randrange(len(world.navigation.points)))
        for spell in range(12):
            look = Vec3.from_angles(rng.uniform(0, 360), rng.uniform(-60, 60)) * 500.0
            move = Vec3.from_angles(rng.uniform(0, 360)) * rng.choice((1.0, 1.0, 0.5, 0.0)) if spell >= 8 else None
            jump, crouch = (move is not None and rng.random() < chance for chance in (0.4, 0.15))
            for _ in range(10):
                aim = world.me.position + look
                intent = Intent(goal, move, aim, fire=fire, weapon="machinegun", jump=jump, crouch=crouch)
                yield body.drive(world, intent)


def share(successes: int, trials: int) -> str:
    """Return a percentage with its 95% Wilson interval."""
    low, high = binomtest(successes, trials).proportion_ci(method="wilson")
    return f"{successes / trials:.2%} ({low:.2%} to {high:.2%})"
