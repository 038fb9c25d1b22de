"""The settings of an assembled brain: which parts it has, and each part's own. `--set fuzzy.rate=0.1` overrides one."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field, ValidationInfo, field_validator

from botclient import BrainSettings
from brains.combat.settings import AimSettings, CircleSettings, FootworkSettings, PredictiveSettings
from brains.navigation.settings import ControlSettings, HotspotSettings
from brains.places.settings import PlaceSettings
from brains.setting_types import Distance, Duration, LearnerSettings
from brains.teams.settings import Commander, FlagSettings, SapSettings, TapSettings
from brains.weapons.settings import ExchangeSettings, FuzzySettings, TreeSettings


class AssembledSettings(BrainSettings):
    """The settings of an `AssembledBrain`. Subclass it to change defaults, or to add settings for your own parts."""

    model_config = ConfigDict(validate_default=True)

    learning: bool = True
    """If false, every learner stays at its prior, as if each part had `learn=false`."""
    weapons: str = "fixed"
    """The weapon selector: "exchange", "fixed", "fuzzy", "tree", or `path/to/file.py:Class`."""
    navigation: str = "items"
    """The wayfinder: "control", "hotspots", "items", "roam", or `path/to/file.py:Class`."""
    combat: str = "circle"
    """The fighter: "circle", "predictive", or `path/to/file.py:Class`."""
    tactics: Literal["none", "tap", "temporal-tap"] = "none"
    """Which kind of personality, if any, picks the stance in a fight."""
    commander: Commander = "none"
    """How the bot picks its team's strategy if it commands: by learning ("sap"), at random, or always the same."""
    restless: bool = True
    """Leave a spot after a while, and respawn if trapped there."""
    hearing: bool = True
    """Keep track of enemies by ear, and not only by sight."""
    held_bonus: Annotated[float, Field(ge=1, le=10)] = 1.15
    """A factor on the rating of the weapon in hand."""
    weapon_hold_ms: Duration = 1000
    """The least time between two switches, unless the held weapon becomes useless."""
    switch_delay_ms: Duration = 0
    """How long another weapon must stay the best before the switch."""
    expected_distance: Distance = 500.0
    """The distance to choose a weapon for while no enemy is in view, in game units."""
    exchange: ExchangeSettings = ExchangeSettings()
    """For `weapons=exchange`."""
    fuzzy: FuzzySettings = FuzzySettings()
    """For `weapons=fuzzy`."""
    tree: TreeSettings = TreeSettings()
    """For `weapons=tree`."""
    hotspots: HotspotSettings = HotspotSettings()
    """For drawing hotspots, and for the detours of `navigation=hotspots`, `items` and `roam`."""
    circle: CircleSettings = CircleSettings()
    """For `combat=circle`."""
    control: ControlSettings = ControlSettings()
    """For `navigation=control`."""
    predictive: PredictiveSettings = PredictiveSettings()
    """For `combat=predictive`."""
    places: PlaceSettings = PlaceSettings()
    """For the belief of where enemies are, which `navigation=control` and `combat=predictive` go by."""
    aim: AimSettings = AimSettings()
    """For how `combat=predictive` leads its shots."""
    footwork: FootworkSettings = FootworkSettings()
    """For how `combat=predictive` sidesteps."""
    tap: TapSettings = TapSettings()
    """For `tactics=tap` and `tactics=temporal-tap`."""
    sap: SapSettings = SapSettings()
    """For the chain of command."""
    flags: FlagSettings = FlagSettings()
    """For flags, and all other objectives."""

    @field_validator("*")
    @classmethod
    def _obey_learning(cls, value: object, info: ValidationInfo) -> object:
        """Fields are checked in order, so `learning` is known to all that follow it."""
        if isinstance(value, LearnerSettings) and not info.data.get("learning", True):
            return value.model_copy(update={"learn": False})
        return value
