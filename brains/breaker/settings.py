"""Breaker's settings. Distances are game units; a step of the tutorial's is about 40."""

from pathlib import Path

from pydantic import Field

from botclient import BrainSettings


class BreakerSettings(BrainSettings):
    rules: Path = Path(__file__).with_name("default_rules.xml")
    restless: bool = True
    """Overrule the moves after a while on one spot, and respawn if trapped there."""
    trace: bool = False
    """Log the rules that fire, whenever they change."""
    ray_length: float = Field(120.0, ge=16, le=1000)
    safe_drop: float = Field(200.0, ge=0, le=1000)
    """A deeper drop counts as a wall."""
    close_distance: float = Field(400.0, ge=0, le=10_000)
    far_distance: float = Field(800.0, ge=0, le=10_000)
    low_share: float = Field(0.3, ge=0, le=1)
    item_distance: float = Field(900.0, ge=0, le=10_000)
    item_patience_ms: int = Field(4000, ge=0, le=60_000)
    weapon_hold_ms: int = Field(1500, ge=0, le=60_000)
    threat_memory_ms: int = Field(1000, ge=0, le=60_000)
