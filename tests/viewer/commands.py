"""Running the command as a user does."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

RECORDINGS = Path(__file__).parents[1] / "recordings"
COMMAND = [sys.executable, "-m", "botclient"]


def botclient(*arguments, cwd=None):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=600, cwd=cwd)


@contextmanager
def watched(*arguments):
    """Yield the running command and the address of its page."""
    words = [*COMMAND, *map(str, arguments), "--watch-port", "0"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = []
            while not (line := process.stderr.readline()).startswith("Watch at "):
                assert line, said
                said.append(line)
            yield process, line.split()[-1]
        finally:
            process.terminate()
            process.communicate(timeout=60)
