"""The kinds of number that settings are made of, each with its allowed range."""

from typing import Annotated

from pydantic import Field

from botclient import BrainSettings

Share = Annotated[float, Field(ge=0, le=1)]
"""From 0 to 1."""
Weight = Annotated[float, Field(ge=0, le=1000)]
"""A factor, or an amount that is never negative."""
Distance = Annotated[float, Field(ge=0, le=10_000)]
"""In game units."""
Duration = Annotated[int, Field(ge=0, le=600_000)]
"""In milliseconds of game time."""
Seconds = Annotated[float, Field(ge=0.01, le=600)]
"""In seconds of game time, and never 0."""


class LearnerSettings(BrainSettings):
    """The base of the settings of a part that learns."""

    learn: bool = True
    """If false, it stays at its prior, and neither reads nor writes the memory."""
