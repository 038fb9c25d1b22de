"""The default brain: the strongest of each kind of part."""

from typing import Any

from pydantic import model_validator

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

    @model_validator(mode="before")
    @classmethod
    def _choose_fuzzy_for_its_settings(cls, given: Any) -> Any:
        """A setting such as `fuzzy.rate` asks for that selector, unless another is named."""
        is_implied = isinstance(given, dict) and "fuzzy" in given and cls.model_fields["weapons"].default == "exchange"
        return {"weapons": "fuzzy", **given} if is_implied else given


class Adaptive(AssembledBrain):
    """Times items, picks its fights, dodges by prediction, and learns weapons, dodges and places."""

    Settings = AdaptiveSettings
    """`AssembledSettings`, with this brain's defaults."""
