"""The settings of the fighters."""

from typing import Annotated, Literal

from pydantic import Field

from botclient import BrainSettings
from brains.setting_types import Distance, Duration, LearnerSettings, Seconds, Share, Weight

RhythmName = Literal["run", "sway", "jink"]
"""The rhythms of sidesteps, from running on to turning five times a second."""


class CircleSettings(BrainSettings):
    """The settings of `combat=circle`."""

    evade: bool = True
    """Hide when hurt."""
    evade_below: Share = 0.5
    """The share of full health below which a character of middling aggression hides."""
    pursue_ms: Duration = 4000
    """How long an enemy is followed after it was last seen."""
    radius: Distance = 350.0
    """The distance at which an enemy is circled, in game units."""
    answer_delay_ms: Duration = 200
    """The time from noticing a missile to answering it."""


class PredictiveSettings(BrainSettings):
    """The settings of `combat=predictive`. The weights are those of the terms in a move's score."""

    dodging: bool = True
    """Keep clear of missiles."""
    strafing: bool = True
    """Move across the enemy's line of fire."""
    hold_range: bool = True
    """Keep to the distance that suits the weapon in hand."""
    cover: bool = True
    """Reload out of sight."""
    lookout: bool = True
    """Turn to damage, watch where an enemy will come from, and check behind."""
    choose_targets: bool = True
    """Go for the weakest and most dangerous enemy in view, and not the nearest."""
    avoid_self_damage: bool = True
    """Neither take nor fire a splash weapon too close to the enemy."""
    at_feet: bool = True
    """As in `Intent`."""
    lead: Annotated[float, Field(ge=0, le=2)] = 0.8
    """As in `Intent`."""
    longest_flight_s: Seconds = 0.9
    """A missile that takes longer is too easily dodged, so another weapon is taken."""
    widest_spread: Distance = 50.0
    """The same for pellets that scatter further than this many game units."""
    horizon_ms: Annotated[int, Field(ge=100, le=1500)] = 400
    """How far ahead each move is tried."""
    damage_weight: Weight = 0.06
    """Against each point of damage expected from missiles."""
    strafe_weight: Weight = 1.0
    """For a full run across the enemy's line of fire."""
    range_weight: Weight = 0.7
    """For a full run toward the distance to hold."""
    goal_weight: Weight = 1.5
    """For a full run along the plan's path, times the plan's urgency."""
    cover_weight: Weight = 1.0
    """Against ending in the enemy's sight, while reloading or fleeing."""
    sight_weight: Weight = 0.7
    """For ending in the enemy's sight, at other times."""
    whim_weight: Weight = 0.2
    """For a full run to one side, drawn at random now and then, in the rhythm "run"."""
    ledge_weight: Weight = 0.5
    """Against dropping off a ledge."""
    ranges: dict[str, Distance] = Field({
        "gauntlet": 0, "machinegun": 600, "shotgun": 150, "grenade": 350, "rocket": 260, "lightning": 300,
        "railgun": 900, "plasma": 330, "bfg": 500, "nailgun": 250, "mines": 350, "chaingun": 300,
    })  # fmt: skip
    """The distance to hold, in game units, by weapon role."""


class AimSettings(LearnerSettings):
    """The settings for learning how each opponent moves."""

    prior_s: Seconds = 0.5
    """The seconds of watching that the belief in a steady runner counts as, for each kind of movement."""
    kept_s: Seconds = 8.0
    """The most seconds of each kind of movement that are kept, so that a change of habit is followed."""


class FootworkSettings(LearnerSettings):
    """The settings for learning how to sidestep each opponent."""

    rhythm: RhythmName = "sway"
    """The rhythm to keep while nothing speaks for another."""
    prior_damage: Annotated[float, Field(ge=1, le=100_000)] = 100.0
    """The points of expected damage that the belief counts as, that a turn makes no difference."""
    pooled_s: Seconds = 1.0
    """The most seconds under fire, of each kind of movement, that carry over to a new opponent."""
    kept_s: Seconds = 30.0
    """The most seconds under fire that are kept, of each kind of movement."""
