import os
import subprocess
import sys

import pytest

PROGRAM = """
import logging
from protocol.kernels import kernel

logging.basicConfig(level=logging.INFO)

@kernel
def double(number):
    return 2 * number

print(double(21))
"""


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [("*.nbi", lambda content: b""), ("*.nbc", lambda content: content[:999] + bytes(200) + content[1199:])],
)
def test_a_damaged_cache_is_compiled_again_and_mended(pattern, damage, tmp_path):
    def compiles():
        variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        done = subprocess.run([sys.executable, tmp_path / "program.py"], capture_output=True, text=True, env=variables)
        assert done.stdout == "42\n", done.stderr
        return "compiling double" in done.stderr

    (tmp_path / "program.py").write_text(PROGRAM)
    assert compiles()
    (file,) = (tmp_path / "cache").rglob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    assert [compiles(), compiles()] == [True, False]
