"""A trained policy, from a file."""

from pathlib import Path

from botclient import BrainSettings, ModelPolicy, PolicyBrain, UsageError


class PolicySettings(BrainSettings):
    """The settings of `policy`."""

    model: Path | None = None
    """An ONNX file from `save_policy`."""


class Policy(PolicyBrain):
    """Plays a policy that was trained in an environment: --set model=FILE.onnx."""

    Settings = PolicySettings
    """The class that declares the settings."""
    settings: PolicySettings
    """The values in force."""

    def setup(self) -> None:
        """Load the model. Raises UsageError."""
        if self.settings.model is None:
            raise UsageError("The brain policy needs a model: --set model=FILE.onnx")
        model = ModelPolicy(self.settings.model)
        self.policy, self.interface = model, model.interface
