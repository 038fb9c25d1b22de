import subprocess
import sys

import pytest

from botclient import BrainError, UsageError
from botclient.bot.registry import find_brain, make_brain

SOURCE = "from botclient import Brain\nclass Mine(Brain):\n    def step(self, world): pass\n"


def test_a_brain_loads_from_a_file_even_one_named_like_our_package(tmp_path):
    (tmp_path / "brains.py").write_text(SOURCE)
    assert find_brain(f"{tmp_path}/brains.py:Mine") is find_brain(f"{tmp_path}/brains.py")
    assert find_brain("Breaker").__name__ == "Breaker"


def test_mistakes_name_the_nearest(tmp_path):
    (tmp_path / "my.py").write_text(SOURCE)
    with pytest.raises(UsageError, match="Did you mean 'breaker'"):
        find_brain("braker")
    with pytest.raises(UsageError, match="Did you mean 'Mine'"):
        find_brain(f"{tmp_path}/my.py:Mien")
    with pytest.raises(UsageError, match="Did you mean 'ray_length'"):
        make_brain("breaker", "human", settings={"ray_lenght": "1"})
    with pytest.raises(UsageError, match="from 16 to 1000"):
        make_brain("breaker", "human", settings={"ray_length": "1"})


def test_a_broken_file_keeps_its_cause(tmp_path):
    (tmp_path / "my.py").write_text("import nothing_like_this\n")
    with pytest.raises(BrainError) as error:
        find_brain(f"{tmp_path}/my.py:Mine")
    assert isinstance(error.value.__cause__, ModuleNotFoundError)


def test_a_users_protocol_py_is_named_as_the_clash(tmp_path):
    (tmp_path / "protocol.py").write_text("")
    (tmp_path / "script.py").write_text("from botclient import Brain\n")
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert "protocol.py hides botclient's own package" in done.stderr.splitlines()[-1]
