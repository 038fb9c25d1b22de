"""The settings of the wayfinders."""

from typing import Annotated

from pydantic import Field

from botclient import BrainSettings
from brains.setting_types import Duration, LearnerSettings, Seconds, Share, Weight


class HotspotSettings(LearnerSettings):
    """The settings for drawing hotspots, and for the detours of the wandering wayfinders."""

    newest: Annotated[int, Field(ge=1, le=100)] = 3
    """How many of the latest fights are drawn from."""
    recent_ms: Duration = 45_000
    """How long a fight counts as recent."""
    long_term: bool = True
    """With nothing recent, draw a place by its heat over all matches."""
    detour_s: Annotated[float, Field(ge=0, le=60)] = 1.0
    """How far out of its way a wandering bot goes for a useful item."""
    detour_worth: Weight = 20.0
    """The least `item_worth` of a useful item, in points of health."""


class ControlSettings(BrainSettings):
    """The settings of `navigation=control`."""

    timing: bool = True
    """Come for items as they return, and take the big ones from the enemy even when they are not needed."""
    hunting: bool = True
    """Let the hunt for an enemy compete with the items."""
    hotspots: bool = True
    """Search where the fighting has been, and not at random."""
    judge_odds: bool = True
    """Press only when health, armour and weapons favour us; otherwise restock, through cover."""
    time_offset_s: Seconds = 1.5
    """Added to every trip's time, so that a trifle close by does not beat everything."""
    longest_wait_s: Annotated[float, Field(ge=0, le=60)] = 2.0
    """How long to wait on the spot for an item whose return is timed."""
    denial: Share = 0.35
    """The share of a big item's amount that keeping it from the enemy is worth."""
    commitment: Weight = 1.25
    """A factor on the merit of the item that we are already going for."""
    hunt_worth: Weight = 30.0
    """What a hunt at barely good enough odds is worth, in points of health."""
    even_odds: Weight = 1.3
    """The odds above which a character of middling aggression looks for a fight."""
    contact_ms: Duration = 6000
    """How long an enemy's last known place is worth going to."""
    cutting_off: bool = True
    """Hunt by heading for where the enemy is believed to be going, and wait for it there."""
    shyness: Weight = 1.0
    """At the worst odds, each second that we expect to be seen on the way to an item divides its worth by e to this."""
    racing: bool = True
    """Count an item for less if an enemy is believed to get there first."""
    ground: Weight = 0.3
    """How much it counts whether fights have gone well at a place. It is low, as fights near a weapon begin unarmed."""
    exposure_s: Weight = 2.0
    """In danger, an item in the enemy's sight loses half this much of our head start."""
    haste: bool = True
    """With health and armour to spare, rocket-jump to a big item where that saves time."""
    stealth: bool = True
    """Make no needless jump while an enemy who would win is about but out of sight."""
