"""The default brain: the strongest of each kind of part."""

from brains.assembled import AssembledBrain
from brains.settings import AssembledSettings


class AdaptiveSettings(AssembledSettings):
    """The defaults that make an assembled brain `adaptive`."""

    weapons: str = "exchange"
    """Learn which weapons work."""
    navigation: str = "control"
    """Time items, and pick fights."""
    combat: str = "predictive"
    """Dodge by prediction."""


class Adaptive(AssembledBrain):
    """Times items, picks its fights, dodges by prediction, and learns which weapons work."""

    Settings = AdaptiveSettings
    """`AssembledSettings`, with this brain's defaults."""
