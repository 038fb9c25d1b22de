"""The traits of a bot. docs/reference/characters.md describes what each one does."""

from typing import Annotated, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, field_validator

FORMAT_VERSION = 1
MIN_ACCURACY, MAX_PREFERENCE, MAX_WISH = 0.01, 1000, 10

# Weapons of any game are classed under the name of the Quake III weapon that plays the same part.
WeaponRole = Literal[
    "gauntlet", "machinegun", "shotgun", "grenade", "rocket", "lightning",
    "railgun", "plasma", "bfg", "nailgun", "mines", "chaingun",
]  # fmt: skip
WEAPON_ROLES: tuple[str, ...] = get_args(WeaponRole)

Share = Annotated[float, Field(ge=0, le=1)]
Wish = Annotated[float, Field(ge=0, le=MAX_WISH)]

DEFAULT_PREFERENCES = {
    "gauntlet": 10, "machinegun": 70, "shotgun": 130, "grenade": 50, "rocket": 200, "lightning": 210,
    "railgun": 190, "plasma": 140, "bfg": 300, "nailgun": 120, "mines": 20, "chaingun": 130,
}  # fmt: skip


class _Traits(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_booleans(cls, value: object) -> object:
        if isinstance(value, bool):  # pydantic would read it as 0 or 1
            raise ValueError("no trait is true or false")
        return value


class WeaponTraits(_Traits):
    preference: Annotated[float, Field(ge=0, le=MAX_PREFERENCE)] | None = None
    accuracy: Annotated[float, Field(ge=MIN_ACCURACY, le=1)] | None = None


class ItemWishes(_Traits):
    """Factors on what each kind of item is worth."""

    weapon: Wish = 1.0
    ammo: Wish = 1.0
    health: Wish = 1.0
    armor: Wish = 1.0
    powerup: Wish = 1.0


class Character(_Traits):
    """Who a bot is: its limits and its tastes. The defaults are a player with no handicap."""

    version: Annotated[int, Field(ge=1, le=FORMAT_VERSION)] = FORMAT_VERSION
    name: Annotated[str, Field(max_length=64)] = "custom"
    description: Annotated[str, Field(max_length=500)] = ""
    reaction_ms: Annotated[int, Field(ge=0, le=5000)] = 0
    turn_rate_deg_s: Annotated[float, Field(ge=10, le=3600)] = 3600.0
    accuracy: Annotated[float, Field(ge=MIN_ACCURACY, le=1)] = 1.0
    moving_error: Annotated[float, Field(ge=0, le=5)] = 0.0
    aggression: Share = 0.5
    jumping: Share = 0.0
    weapons: dict[WeaponRole, WeaponTraits] = {}
    items: ItemWishes = ItemWishes()

    def preference_for(self, role: str) -> float:
        traits = self.weapons.get(role)  # type: ignore[call-overload]
        return float(DEFAULT_PREFERENCES.get(role, 0) if not traits or traits.preference is None else traits.preference)

    def accuracy_with(self, role: str) -> float:
        traits = self.weapons.get(role)  # type: ignore[call-overload]
        return float(self.accuracy if not traits or traits.accuracy is None else traits.accuracy)
