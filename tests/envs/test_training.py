"""`botclient train`. The test command installs no torch, so what needs it runs only with the `train` extra."""

import importlib.util
import json

import pytest

from botclient import ModelPolicy
from tests.commands import assert_one_line, run

HAS_TORCH = importlib.util.find_spec("torch") is not None


def test_an_unknown_task_is_refused():
    assert_one_line(run("train", "juggle"), "juggle", "aim")


@pytest.mark.skipif(HAS_TORCH, reason="torch is installed")
def test_without_torch_the_extra_is_named():
    assert_one_line(run("train", "aim"), "botclient[train]")


@pytest.mark.skipif(not HAS_TORCH, reason="needs the train extra")
def test_a_training_goes_on_from_its_checkpoint(game_data, tmp_path):
    def steps_after(steps):
        done = run("train", "aim", "--out", tmp_path, "--steps", steps, "--jobs", 1)
        assert done.returncode == 0, done.stderr
        return json.loads((tmp_path / "training.json").read_text())["reinforcement_steps"]

    assert [steps_after(1024), steps_after(2048)] == [1024, 2048]
    assert ModelPolicy(tmp_path / "policy.onnx").interface.actions == "pointing"
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
