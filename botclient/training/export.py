"""From a torch module to a model's file."""

import logging
import warnings
from pathlib import Path

import torch
from stable_baselines3 import PPO
from torch import Tensor, nn

from botclient.policy.interface import PolicyInterface
from botclient.policy.model_file import save_policy


class LikeliestAction(nn.Module):
    """A learner's policy without its exploring, for actions that are numbers."""

    def __init__(self, learner: PPO) -> None:
        super().__init__()
        self.layers = nn.Sequential(learner.policy.mlp_extractor.policy_net, learner.policy.action_net)

    def forward(self, observations: Tensor) -> Tensor:
        return self.layers(observations).clamp(-1, 1)


def export(module: nn.Module, interface: PolicyInterface, path: Path) -> None:
    """Write a module that turns a batch of observations into one of actions."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(module.eval(), (torch.zeros(1, len(interface.observation_names)),), verbose=False)
    model = program.model_proto
    for part in (model.graph, *model.graph.node, *model.graph.input, *model.graph.output, *model.graph.value_info):
        del part.metadata_props[:]  # the exporter's tracebacks, with the paths of this machine
    save_policy(model, interface, path)
