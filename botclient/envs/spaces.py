"""An interface's observations and actions as Gymnasium's spaces."""

from typing import Any

import numpy as np
from gymnasium import spaces

from botclient.policy.actions import ACTIONS
from botclient.policy.interface import PolicyInterface


def observation_space(interface: PolicyInterface) -> spaces.Space[Any]:
    return spaces.Box(-1, 1, (len(interface.observation_names),), np.float32)


def action_space(interface: PolicyInterface) -> spaces.Space[Any]:
    actions = ACTIONS[interface.actions]
    if actions.sizes:
        return spaces.MultiDiscrete(list(actions.sizes))
    return spaces.Box(-1, 1, (actions.length,), np.float32)
