"""The settings of the weapon selectors."""

from typing import Annotated

from pydantic import Field

from brains.setting_types import Distance, Duration, LearnerSettings, Seconds, Share, Weight


class ExchangeSettings(LearnerSettings):
    """The settings of `weapons=exchange`."""

    prior_damage: Annotated[float, Field(ge=1, le=100_000)] = 400.0
    """The points of damage that the hit model and the character's preference count as, for each weapon."""
    optimism: Weight = 0.1
    """An untried weapon is rated this share above what is expected of it."""
    kept_s: Seconds = 120.0
    """The most seconds of fighting that are kept for each weapon and opponent."""
    pooled_s: Seconds = 15.0
    """The most seconds of fighting with each weapon that carry over to a new opponent."""


class FuzzySettings(LearnerSettings):
    """The settings of `weapons=fuzzy`."""

    rate: Share = 0.02
    """The perceptrons' learning rate."""
    initial_weight: Share = 0.5
    """Every weight of a perceptron that has learned nothing."""
    kill_bonus: Weight = 25.0
    """The points of damage that a kill counts as, on top of the damage done."""


class TreeSettings(LearnerSettings):
    """The settings of `weapons=tree`."""

    optimism_s: Seconds = 2.0
    """An untried weapon counts as having done well for this long."""
    least_leaf_s: Seconds = 6.0
    """The fighting time that each branch of a split needs."""
    least_gain: Share = 0.1
    """The share of the variance that a split must explain."""
    episode_ms: Duration = 3000
    """The longest stretch of fire that is judged as one."""
    top_damage_per_second: Annotated[float, Field(ge=1, le=1000)] = 100.0
    """The points a second that earn the highest fitness."""
    low_health: Weight = 25.0
    """With fewer points of health, a weapon is judged by how little it hurts us."""
    low_enemy_health: Weight = 40.0
    """Against an enemy with fewer points of health, a weapon is judged by how often it hits."""
    near: Distance = 300.0
    """Where near ends and medium begins, in game units."""
    far: Distance = 700.0
    """Where medium ends and far begins, in game units."""
