"""The traits of a bot. docs/reference/characters.md describes what each one does."""

from typing import Annotated, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, field_validator

FORMAT_VERSION = 1
"""The newest version of character files that can be read."""
MIN_ACCURACY = 0.01
"""The lowest `accuracy` that a character may have."""
MAX_PREFERENCE = 1000
"""The highest `preference` for a weapon."""
MAX_WISH = 10
"""The highest factor in `ItemWishes`."""

WeaponRole = Literal[
    "gauntlet", "machinegun", "shotgun", "grenade", "rocket", "lightning",
    "railgun", "plasma", "bfg", "nailgun", "mines", "chaingun",
]  # fmt: skip
"""Weapons of any game are classed under the name of the Quake III weapon that plays the same part."""
WEAPON_ROLES: tuple[str, ...] = get_args(WeaponRole)
"""The names under which the weapons of any game are classed: those of Quake III's weapons."""

Share = Annotated[float, Field(ge=0, le=1)]
"""A number from 0 to 1."""
Wish = Annotated[float, Field(ge=0, le=MAX_WISH)]
"""A factor on an item's worth."""

DEFAULT_PREFERENCES = {
    "gauntlet": 10, "machinegun": 70, "shotgun": 130, "grenade": 50, "rocket": 200, "lightning": 210,
    "railgun": 190, "plasma": 140, "bfg": 300, "nailgun": 120, "mines": 20, "chaingun": 130,
}  # fmt: skip
"""The preference for each role that a character says nothing of."""


class _Traits(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_booleans(cls, value: object) -> object:
        if isinstance(value, bool):  # pydantic would read it as 0 or 1
            raise ValueError("no trait is true or false")
        return value


class WeaponTraits(_Traits):
    """How a character differs from its usual self with one role of weapon."""

    preference: Annotated[float, Field(ge=0, le=MAX_PREFERENCE)] | None = None
    """How much it is liked, from 0 to 1000; a well-liked weapon has about 200. None for the role's default."""
    accuracy: Annotated[float, Field(ge=MIN_ACCURACY, le=1)] | None = None
    """In place of `Character.accuracy`. None for no difference."""


class ItemWishes(_Traits):
    """Factors on what each kind of item is worth, from 0 to 10."""

    weapon: Wish = 1.0
    """For weapons."""
    ammo: Wish = 1.0
    """For ammunition."""
    health: Wish = 1.0
    """For health."""
    armor: Wish = 1.0
    """For armour."""
    powerup: Wish = 1.0
    """For powerups and holdable items."""


class Character(_Traits):
    """Who a bot is: its limits and its tastes. The defaults are a player with no handicap."""

    version: Annotated[int, Field(ge=1, le=FORMAT_VERSION)] = FORMAT_VERSION
    """The version of the file format."""
    name: Annotated[str, Field(max_length=64)] = "custom"
    """What a bot learns is remembered under this name."""
    description: Annotated[str, Field(max_length=500)] = ""
    """A line for `botclient list characters`."""
    reaction_ms: Annotated[int, Field(ge=0, le=5000)] = 0
    """How late, in game time, the bot sees, hears and feels all that concerns others."""
    turn_rate_deg_s: Annotated[float, Field(ge=10, le=3600)] = 3600.0
    """The quickest that the view turns, in degrees a second."""
    accuracy: Annotated[float, Field(ge=MIN_ACCURACY, le=1)] = 1.0
    """The chance that the aim lies on a player 500 units away, while standing still."""
    moving_error: Annotated[float, Field(ge=0, le=5)] = 0.0
    """At a full run the aiming error is `1 + moving_error` times as wide, and more when running backward."""
    aggression: Share = 0.5
    """From 0 to 1. The higher, the worse the odds at which it fights and the lower the health at which it flees."""
    jumping: Share = 0.0
    """From 0 to 1. At 1 it jumps 4 times for each second on the ground in a fight."""
    weapons: dict[WeaponRole, WeaponTraits] = {}
    """Its tastes and skills, by weapon role."""
    items: ItemWishes = ItemWishes()
    """How much it wants each kind of item."""
    flick_ms: Annotated[int, Field(ge=0, le=2000)] = 0
    """The usual time for a turn of 90 degrees that speeds up and slows into its target. At 0 turns have no ramp."""
    strafing: Share = 1.0
    """From 0 to 1: its share of the speed that strafe jumps can gain. At 0 it only runs, and never rocket-jumps."""
    judgement: Share = 1.0
    """From 0 to 1: the share of the time in which it acts on its brain's plans, and not on a beginner's habits."""

    def preference_for(self, role: str) -> float:
        """Return how much it likes a role of weapon, from 0 to 1000. An unknown role gets 0."""
        traits = self.weapons.get(role)  # type: ignore[call-overload]
        if traits is None or traits.preference is None:
            return float(DEFAULT_PREFERENCES.get(role, 0))
        return float(traits.preference)

    def accuracy_with(self, role: str) -> float:
        """Return its `accuracy` with a role of weapon."""
        traits = self.weapons.get(role)  # type: ignore[call-overload]
        if traits is None or traits.accuracy is None:
            return float(self.accuracy)
        return float(traits.accuracy)
