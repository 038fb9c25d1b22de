"""Every tuning value of the assembled brains. `--set fuzzy.rate=0.1` overrides one. Distances are game units."""

from typing import Annotated, Literal

from pydantic import Field

from botclient import BrainSettings

Share = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(ge=0, le=1000)]
Distance = Annotated[float, Field(ge=0, le=10_000)]
Duration = Annotated[int, Field(ge=0, le=600_000)]
Seconds = Annotated[float, Field(ge=0.01, le=600)]


class FuzzySettings(BrainSettings):
    rate: Share = 0.02
    initial_weight: Share = 0.5
    kill_bonus: Weight = 25.0


class TreeSettings(BrainSettings):
    optimism_s: Seconds = 2.0
    """An untried weapon counts as having done well for this long."""
    least_leaf_s: Seconds = 6.0
    """The fighting time that each branch of a split needs."""
    least_gain: Share = 0.1
    """The share of the variance that a split must explain."""
    episode_ms: Duration = 3000
    top_damage_per_second: Annotated[float, Field(ge=1, le=1000)] = 100.0
    low_health: Weight = 25.0
    low_enemy_health: Weight = 40.0
    near: Distance = 300.0
    far: Distance = 700.0


class HotspotSettings(BrainSettings):
    newest: Annotated[int, Field(ge=1, le=100)] = 3
    recent_ms: Duration = 45_000
    long_term: bool = True
    """With nothing recent, draw a place by its heat over all matches."""
    detour_s: Annotated[float, Field(ge=0, le=60)] = 1.0
    """How far out of its way a wandering bot goes for a useful item."""
    detour_worth: Weight = 20.0


class CircleSettings(BrainSettings):
    evade: bool = True
    evade_below: Share = 0.5
    pursue_ms: Duration = 4000
    radius: Distance = 350.0
    answer_delay_ms: Duration = 200


class ControlSettings(BrainSettings):
    timing: bool = True
    """Come for items as they return, and take the big ones from the enemy even when they are not needed."""
    hunting: bool = True
    hotspots: bool = True
    judge_odds: bool = True
    """Press only when stack and weapons favour us; otherwise restock, through cover."""
    time_offset_s: Seconds = 1.5
    longest_wait_s: Annotated[float, Field(ge=0, le=60)] = 2.0
    denial: Share = 0.35
    commitment: Weight = 1.25
    hunt_worth: Weight = 30.0
    even_odds: Weight = 1.3
    """The odds above which a character of middling aggression looks for a fight."""
    contact_ms: Duration = 6000
    exposure_s: Weight = 2.0


class PredictiveSettings(BrainSettings):
    dodging: bool = True
    strafing: bool = True
    hold_range: bool = True
    cover: bool = True
    """Reload out of sight."""
    lookout: bool = True
    """Turn to damage, watch where an enemy will come from, and check behind."""
    choose_targets: bool = True
    avoid_self_damage: bool = True
    at_feet: bool = True
    lead: Annotated[float, Field(ge=0, le=2)] = 0.8
    longest_flight_s: Seconds = 0.9
    """A missile that takes longer is too easily dodged, so another weapon is taken."""
    widest_spread: Distance = 50.0
    """The same for pellets that scatter further than this."""
    horizon_ms: Annotated[int, Field(ge=100, le=1500)] = 400
    damage_weight: Weight = 0.06
    strafe_weight: Weight = 1.0
    range_weight: Weight = 0.7
    goal_weight: Weight = 1.5
    cover_weight: Weight = 1.0
    sight_weight: Weight = 0.7
    whim_weight: Weight = 0.2
    ledge_weight: Weight = 0.5
    ranges: dict[str, Distance] = Field({
        "gauntlet": 0, "machinegun": 600, "shotgun": 150, "grenade": 350, "rocket": 330, "lightning": 520,
        "railgun": 900, "plasma": 330, "bfg": 500, "nailgun": 250, "mines": 350, "chaingun": 300,
    })  # fmt: skip
    """The distance to hold, by weapon role."""


class TapSettings(BrainSettings):
    adapt: Literal["team", "player", "none"] = "team"
    rush: Share | None = None
    """With `adapt=none`, the three weights are these; one that is not given is drawn anew for each round."""
    range: Share | None = None
    restock: Share | None = None
    round_ms: Annotated[int, Field(ge=1000, le=600_000)] = 20_000
    action_ms: Duration = 2000
    rate: Annotated[float, Field(ge=0, le=10)] = 0.7
    momentum: Annotated[float, Field(ge=0, le=0.99)] = 0.9
    epsilon: Share = 0.5
    epsilon_decay: Share = 0.99
    threshold: Share = 0.2
    quantile: Share = 0.25


class SapSettings(BrainSettings):
    round_ms: Annotated[int, Field(ge=2000, le=600_000)] = 30_000
    squad_size: Annotated[int, Field(ge=1, le=32)] = 3
    person_order_ms: Duration = 120_000
    temperature: Annotated[float, Field(ge=0.01, le=100)] = 0.25
    epsilon: Share = 0.1
    strategy_step: Share = 0.2
    tactic_step: Share = 0.05


class FlagSettings(BrainSettings):
    near_s: Seconds = 3.0
    guard_s: Seconds = 2.0
    detour_s_per_worth: Share = 0.05


class AssembledSettings(BrainSettings):
    """`weapons`, `navigation` and `combat` each name a shipped part, or `path/to/file.py:Class`."""

    weapons: str = "fixed"
    navigation: str = "items"
    combat: str = "circle"
    tactics: Literal["none", "tap", "temporal-tap"] = "none"
    commander: Literal[
        "none",
        "sap",
        "random",
        "hunting-attack",
        "critical-attack",
        "flanking-attack",
        "all-defence",
        "attack-and-defend",
    ] = "none"
    restless: bool = True
    """Leave a spot after a while, and respawn if trapped there."""
    hearing: bool = True
    held_bonus: Annotated[float, Field(ge=1, le=10)] = 1.15
    weapon_hold_ms: Duration = 1000
    """The least time between two switches, unless the held weapon becomes useless."""
    switch_delay_ms: Duration = 0
    """How long another weapon must stay the best before the switch."""
    expected_distance: Distance = 500.0
    fuzzy: FuzzySettings = FuzzySettings()
    tree: TreeSettings = TreeSettings()
    hotspots: HotspotSettings = HotspotSettings()
    circle: CircleSettings = CircleSettings()
    control: ControlSettings = ControlSettings()
    predictive: PredictiveSettings = PredictiveSettings()
    tap: TapSettings = TapSettings()
    sap: SapSettings = SapSettings()
    flags: FlagSettings = FlagSettings()
