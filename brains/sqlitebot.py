"""The winner of the 2009 BotPrize, from our parts."""

from brains.assembled import AssembledBrain
from brains.settings import AssembledSettings, Duration


class SqlitebotSettings(AssembledSettings):
    navigation: str = "hotspots"
    switch_delay_ms: Duration = 200


class Sqlitebot(AssembledBrain):
    """Goes where the fighting was, by an SQLite memory; circle-strafes, and hides when hurt."""

    Settings = SqlitebotSettings
