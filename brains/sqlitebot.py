"""The winner of the 2009 BotPrize, from our parts."""

from brains.assembled import AssembledBrain
from brains.setting_types import Duration
from brains.settings import AssembledSettings


class SqlitebotSettings(AssembledSettings):
    """The defaults that make an assembled brain `sqlitebot`."""

    navigation: str = "hotspots"
    """Go where the fighting was."""
    switch_delay_ms: Duration = 200
    """Take a moment to switch weapons, as a person does."""


class Sqlitebot(AssembledBrain):
    """Goes where the fighting was, by an SQLite memory; circle-strafes, and hides when hurt."""

    Settings = SqlitebotSettings
    """`AssembledSettings`, with this brain's defaults."""
