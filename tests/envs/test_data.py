"""Play as observations and actions."""

import json
import shutil

import minari
import numpy as np
import pytest

from botclient import PolicyInterface, Recording, UsageError
from botclient.envs import DuelEnv, demonstrations_in, save_dataset
from tests.commands import run
from tests.recordings import DEMO, path_of

pytestmark = pytest.mark.usefixtures("game_data")


@pytest.fixture(autouse=True)
def datasets_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "minari"))


@pytest.mark.parametrize(("suffix", "least_share"), [("pcap", 0.97), ("dm_71", 0.8)])
def test_a_recording_gives_back_the_actions_that_were_played(suffix, least_share, tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / f"episode.{suffix}"
    played = np.repeat(rng.integers([3, 3, 7, 1, 2, 1, 1], size=(12, 7)), 10, axis=0)
    with DuelEnv(None, character="champion", record=path, map="oa_dm4") as env:
        env.reset(options={"start": {"health": 200}})
        for action in played:
            env.step(action)
    *_, last = demonstrations_in(Recording(path))
    found = last.actions[-len(played) :]
    assert len(last.observations) == len(last.actions) + 1
    assert last.inferred[-len(played) :].mean() == (suffix == "dm_71")
    assert (found[:, 2] == played[:, 2]).mean() > 0.95
    assert (found[:, :2] == played[:, :2]).mean() > least_share - 0.2 * (suffix == "dm_71")  # walls hide keys
    assert not found[played[:, 4] == 0, 4].any()
    assert found[played[:, 4] == 1, 4].mean() > 0.4


def test_a_real_clients_capture_and_a_demo_become_a_data_set(tmp_path):
    shutil.copy(path_of("legacy-ffa"), tmp_path / "Person.PCAP.GZ")
    done = run("dataset", tmp_path, DEMO, "--actions", "pointing", "--sense", "score", "--frame-skip", 2, "--json")
    assert done.returncode == 0, done.stderr
    saved = minari.load_dataset("botclient/play-v0")
    assert saved.total_steps == json.loads(done.stdout)["steps"] > 100
    episodes = list(saved)
    assert episodes[0].infos["inferred"].mean() < 0.2
    assert episodes[-1].infos["inferred"][1:].all()
    for episode in episodes:
        assert all(map(saved.observation_space.contains, episode.observations))
        assert all(map(saved.action_space.contains, episode.actions))
    with pytest.raises(UsageError, match="already"):
        save_dataset("botclient/play-v0", [], PolicyInterface())


def test_a_brains_play_becomes_a_data_set():
    done = run("dataset", "--brain", "breaker", "--episodes", 1, "--actions", "intents", "--name", "duels-v3")
    assert done.returncode == 0, done.stderr
    (episode,) = minari.load_dataset("duels-v3")
    assert len(episode) == 1200
    assert len(set(episode.actions[:, 0])) > 1


def test_a_data_set_that_fails_leaves_nothing(tmp_path):
    def failing():
        yield next(demonstrations_in(Recording(DEMO)))
        raise UsageError("the second file is no recording")

    with pytest.raises(UsageError, match="second file"):
        save_dataset("half-v0", failing(), PolicyInterface())
    assert not (tmp_path / "minari" / "half-v0").exists()
    with pytest.raises(UsageError, match="no name for a data set"):
        save_dataset("../elsewhere-v0", [], PolicyInterface())
