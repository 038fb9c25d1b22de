"""The settings of the belief of where enemies are."""

from typing import Annotated

from pydantic import Field

from brains.setting_types import LearnerSettings


class PlaceSettings(LearnerSettings):
    """The settings of `Places`, which `navigation=control` and `combat=predictive` read."""

    half_life_s: Annotated[float, Field(ge=10, le=1e6)] = 600.0
    """After this long of following an opponent, what it did before counts half."""
    tracked: Annotated[int, Field(ge=1, le=5)] = 3
    """For how many enemies at most a belief is kept: the nearest and most lately noticed. Among over 8, none."""
