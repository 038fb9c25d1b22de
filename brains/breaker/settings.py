"""Breaker's settings."""

from pathlib import Path

from pydantic import Field

from botclient import BrainSettings


class BreakerSettings(BrainSettings):
    """The settings of `breaker`. A step of the tutorial's is about 40 game units."""

    rules: Path = Path(__file__).with_name("default_rules.xml")
    """The rule file."""
    restless: bool = True
    """Overrule the moves after a while on one spot, and respawn if trapped there."""
    trace: bool = False
    """Log the rules that fire, whenever they change."""
    ray_length: float = Field(120.0, ge=16, le=1000)
    """How far ahead an obstacle is sensed, in game units."""
    safe_drop: float = Field(200.0, ge=0, le=1000)
    """A drop of more game units counts as a wall."""
    close_distance: float = Field(400.0, ge=0, le=10_000)
    """`distance_close` holds for an enemy within this many game units."""
    far_distance: float = Field(800.0, ge=0, le=10_000)
    """`distance_far` holds for an enemy beyond this many game units."""
    low_share: float = Field(0.3, ge=0, le=1)
    """Health and armour are low under this share of full health; ammunition, of what the weapon comes with."""
    item_distance: float = Field(900.0, ge=0, le=10_000)
    """How far off an item is sensed, in game units."""
    item_patience_ms: int = Field(4000, ge=0, le=60_000)
    """How long it goes for one item before it gives that up for a while."""
    weapon_hold_ms: int = Field(1500, ge=0, le=60_000)
    """The least time between two switches, unless the held weapon runs empty."""
    threat_memory_ms: int = Field(1000, ge=0, le=60_000)
    """How long `threat` holds after the last sign of an unseen enemy."""
