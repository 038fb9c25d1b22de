"""Demonstrations as a Minari data set."""

import json
import re
import shutil
import warnings
from collections.abc import Iterable
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from botclient.envs.demonstrations import Demonstration
from botclient.envs.spaces import action_space, observation_space
from botclient.errors import UsageError
from botclient.policy.interface import PolicyInterface

FORMAT_VERSION = 1
_NAME = re.compile(r"([-\w]{1,60}/){0,3}[-\w]{1,60}-v[0-9]{1,6}", re.ASCII)


def save_dataset(name: str, demonstrations: Iterable[Demonstration], interface: PolicyInterface) -> Any:
    """Write a new data set into Minari's folder, whole or not at all, and return it. It needs the datasets extra.

    `name` is such as "botclient/duels-v0". Raises UsageError.
    """
    try:
        import minari
    except ImportError:
        raise UsageError("Data sets need the datasets extra: pip install 'botclient[datasets]'") from None
    if not _NAME.fullmatch(name):
        raise UsageError(f"{name!r:.80} is no name for a data set; write one such as botclient/duels-v0.")
    folder = Path(minari.storage.get_dataset_path(name))
    if folder.exists():
        raise UsageError(f"There is a data set {name} already; raise its version, or run: minari delete {name}")
    episodes = (minari.data_collector.EpisodeBuffer(**_fields_of(each)) for each in demonstrations)
    first = next(episodes, None)
    if first is None:
        raise UsageError("There is no play to save; a recording must show a player in the game, not a spectator.")
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # it wants an author and an address
            dataset = minari.create_dataset_from_buffers(
                name,
                [],
                observation_space=observation_space(interface),
                action_space=action_space(interface),
                description=json.dumps({"version": FORMAT_VERSION, **asdict(interface)}),
            )
        for episode in chain([first], episodes):
            dataset.update_dataset_from_buffer([episode])
    except BaseException as error:
        shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, OSError):
            raise UsageError(f"Cannot write {folder} ({error}); set MINARI_DATASETS_PATH to another folder.") from None
        raise
    return dataset


def _fields_of(demonstration: Demonstration) -> dict[str, Any]:
    is_last = np.arange(len(demonstration.actions)) == len(demonstration.actions) - 1
    return {
        "observations": demonstration.observations,
        "actions": demonstration.actions,
        "rewards": demonstration.rewards,
        "terminations": is_last & demonstration.terminated,
        "truncations": is_last & (not demonstration.terminated),
        "infos": {"inferred": np.append(False, demonstration.inferred)},  # Minari has an info for the reset too
    }
