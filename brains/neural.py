"""The trained bot that ships."""

from pathlib import Path

from botclient import ModelPolicy, PolicyBrain

_MODEL = Path(__file__).with_suffix(".onnx")


class Neural(PolicyBrain):
    """A small network that moves, turns and fires by itself. It was trained for duels, and needs onnxruntime."""

    def setup(self) -> None:
        """Load the model. Raises UsageError."""
        model = ModelPolicy(_MODEL)
        self.policy, self.interface = model, model.interface
