"""Environments in processes of their own, so that a training uses every core."""

import contextlib
import multiprocessing
import signal
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import gymnasium
from stable_baselines3.common.vec_env import SubprocVecEnv, VecEnv

from botclient.errors import ServerError
from botclient.logs import configure_logging
from botclient.process_tuning import tune_process

ENVS_PER_CORE = 2  # one runs while the other waits for its server

MakeEnv = Callable[[], gymnasium.Env[Any, Any]]


@contextlib.contextmanager
def vector_env(make: MakeEnv, cores: int, seed: int) -> Iterator[VecEnv]:
    """Raises what making or resetting an environment raises, and ServerError if one stops later."""
    with make() as env:  # here a mistake gets its message, and the kernels are compiled only once
        env.reset()
    multiprocessing.set_forkserver_preload([__name__, "botclient.envs"])
    envs = SubprocVecEnv([partial(_make_in_worker, make)] * (ENVS_PER_CORE * cores))
    try:
        envs.seed(seed)
        yield envs
    except (EOFError, ConnectionError):
        raise ServerError("An environment has stopped; run the same command again to resume.") from None
    finally:
        for process in envs.processes:  # `close` would wait for ever for a step that was interrupted
            process.terminate()
            process.join()


def _make_in_worker(make: MakeEnv) -> gymnasium.Env[Any, Any]:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    configure_logging(verbose=False, as_json=False)
    tune_process()
    return make()
