"""The default brain: the strongest of each kind of part."""

from brains.assembled import AssembledBrain
from brains.settings import AssembledSettings


class AdaptiveSettings(AssembledSettings):
    weapons: str = "fuzzy"
    navigation: str = "control"
    combat: str = "predictive"


class Adaptive(AssembledBrain):
    """Times items, picks its fights, dodges by prediction, and learns which weapons work."""

    Settings = AdaptiveSettings
