"""The settings of the sparring opponents. A particular that is not set is drawn from `habit_seed`."""

from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from brains.navigation.settings import ControlSettings
from brains.setting_types import Distance, Seconds
from brains.settings import AssembledSettings

HabitName = Literal["camper", "collector", "dodger", "sniper", "rusher", "changer"]
"""A value of the setting `habit`."""
Dodge = Literal["rhythm", "circle", "hop"]
"""A value of the setting `dodge`."""

LEAGUE: tuple[HabitName, ...] = get_args(HabitName)
"""The members of the league: the values of the setting `habit`."""
MOST_STOPS = 32
"""The most items in a round."""


def _split(value: object) -> object:
    """`--set` gives a list as one text, with commas."""
    return [part.strip(" '\"[]()") for part in value.split(",")] if isinstance(value, str) else value


class SparringSettings(AssembledSettings):
    """The habit and its particulars, and the parts that play wherever the habit has no say."""

    learning: bool = False
    """A sparring opponent stays as it is."""
    navigation: str = "control"
    """Time items, and pick fights."""
    combat: str = "predictive"
    """Dodge by prediction."""
    control: ControlSettings = ControlSettings(hotspots=False)
    """For `navigation=control`, which here remembers no fights."""
    habit: HabitName = "camper"
    """Which member of the league this is."""
    habit_seed: int | None = None
    """Draws the particulars that are not set: the same number, the same habit on a map. By default, the bot's seed."""
    spot: Annotated[list[float], BeforeValidator(_split), Field(min_length=3, max_length=3)] | None = None
    """The camper's place, as x,y,z in game units. The nearest firm floor is taken."""
    round: Annotated[list[str], BeforeValidator(_split), Field(min_length=2, max_length=MOST_STOPS)] | None = None
    """The collector's items in order, by names such as "red_armor". Those that a map lacks are left out."""
    dodge: Dodge | None = None
    """The dodger's way: left and right in a "rhythm", always round one way in a "circle", or a rhythm with a "hop"."""
    side: Literal["left", "right"] | None = None
    """The way that the dodger circles, or steps first."""
    beat_ms: Annotated[int, Field(ge=100, le=5000)] | None = None
    """How long the dodger keeps to one side."""
    distance: Distance | None = None
    """The distance at which the sniper or the rusher fights, in game units."""
    change_s: Seconds | None = None
    """How long the changer keeps each habit."""
