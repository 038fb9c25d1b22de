"""The settings of the belief of where enemies are."""

from brains.setting_types import LearnerSettings


class PlaceSettings(LearnerSettings):
    """The settings of `Places`, which `navigation=control` and `combat=predictive` read."""
