"""Reinforcement-learning environments on the real server, in lockstep. Importing this registers them with Gymnasium."""

try:
    import gymnasium
    import pettingzoo  # noqa: F401
except ImportError as error:
    raise ImportError("The environments need the rl extra: pip install 'botclient[rl]'") from error

from botclient.envs.datasets import save_dataset
from botclient.envs.demonstrations import Demonstration, demonstrations_in, demonstrations_of_teacher
from botclient.envs.duel import DuelEnv
from botclient.envs.parallel import ArenaEnv
from botclient.envs.rewards import Rewards
from botclient.policy.observations import OBSERVATION_NAMES

__all__ = [
    "OBSERVATION_NAMES",
    "ArenaEnv",
    "Demonstration",
    "DuelEnv",
    "Rewards",
    "demonstrations_in",
    "demonstrations_of_teacher",
    "save_dataset",
]

gymnasium.register("botclient/Duel-v0", "botclient.envs.duel:DuelEnv", nondeterministic=True)
for _task in ("Aim", "Dodge", "Reach", "Fight"):
    gymnasium.register(f"botclient/{_task}-v0", f"botclient.envs.tasks:{_task}Env", nondeterministic=True)
