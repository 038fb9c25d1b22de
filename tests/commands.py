"""Running the command as a user does."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager

from tests.live import PATIENCE_S

COMMAND = [sys.executable, "-m", "botclient"]
_POLL_S = 0.05
_PROGRESS = re.compile(r"[\w ,]+: \d+%|Compiling for this machine.*")  # which a slow machine adds


def run(*arguments):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=PATIENCE_S)


def assert_one_line(done, *words):
    assert done.returncode != 0
    assert done.stdout == ""
    lines = [line for line in done.stderr.splitlines() if not _PROGRESS.fullmatch(line)]
    assert len(lines) == 1, done.stderr
    assert all(word in lines[0] for word in words), done.stderr


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(_POLL_S)


@contextmanager
def watched(*arguments):
    """Yield the running command and the address of its page."""
    words = [*COMMAND, *map(str, arguments), "--watch-port", "0"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = []
            for line in process.stderr:
                if line.startswith("Watch at "):
                    break
                said.append(line)
            else:
                raise AssertionError(f"it ended without a page: {said}")
            yield process, line.split()[-1]
        finally:
            process.terminate()
            process.communicate(timeout=60)
