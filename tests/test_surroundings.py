"""botclient in other people's programs and on their machines."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from botclient import JoinOptions, ServerOptions
from protocol.gamebots.commands import Password
from tests.live import PATIENCE_S

ROOT = Path(__file__).parents[1]
NOBODY = 65534


def python(folder, *arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=PATIENCE_S, **options)


@pytest.mark.parametrize("name", ["protocol", "characteristics", "brains"])
def test_a_users_file_that_hides_one_of_our_packages_is_named(tmp_path, name):
    (tmp_path / f"{name}.py").write_text("")
    (tmp_path / "script.py").write_text(
        "from botclient import Bot\nfrom botclient.bot.registry import make_brain\nmake_brain('adaptive', 'human')"
    )
    last_line = python(tmp_path, "script.py").stderr.splitlines()[-1]
    assert f"{tmp_path / name}.py hides" in last_line


def test_a_read_only_install_runs_with_no_home_and_not_as_root():
    # Root keeps its right to read, as Python itself may lie in a folder that is closed to others.
    script = f"""
import os
if os.getuid() == 0:
    import ctypes
    libc = ctypes.CDLL(None)
    PR_SET_KEEPCAPS, CAPABILITY_VERSION_3, MAY_READ_ALL = 8, 0x20080522, 1 << 2
    libc.prctl(PR_SET_KEEPCAPS, 1)  # keep capabilities through setuid; then keep only the one to read
    os.setuid({NOBODY})
    header = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3, 0)
    effective_and_permitted = (ctypes.c_uint32 * 6)(MAY_READ_ALL, MAY_READ_ALL)
    assert libc.capset(header, effective_and_permitted) == 0
from botclient.cli import main
import protocol
assert protocol.__file__.startswith(os.getcwd())
main()
"""
    with tempfile.TemporaryDirectory() as name:
        install = Path(name)
        for package in ("botclient", "brains", "characteristics", "protocol"):
            shutil.copytree(ROOT / package, install / package, ignore=shutil.ignore_patterns("__pycache__"))
        folders = [install, *(path for path in install.rglob("*") if path.is_dir())]
        for folder in folders:
            folder.chmod(0o555)
        demo, nowhere = ROOT / "tests/recordings/oa_dm4.dm_71", str(install / "cache")
        done = python(install, "-c", script, "replay", demo, "--json", env={"XDG_CACHE_HOME": nowhere})
        written = list(install.rglob("__pycache__"))
        for folder in folders:
            folder.chmod(0o755)
    assert (done.stderr, written) == ("", [])
    assert json.loads(done.stdout)["maps"] == ["oa_dm4"]


def test_a_program_that_sets_up_no_logging_gets_warnings_on_stderr_without_local_variables(tmp_path):
    script = """
from botclient import log
def fail(password):
    raise ValueError
log.info("chatter")
try:
    fail("sesame".upper())
except ValueError as error:
    log.error("trouble", exc_info=error)
"""
    done = python(tmp_path, "-c", script)
    assert (done.stdout, "trouble" in done.stderr, "ValueError" in done.stderr) == ("", True, True)
    assert "chatter" not in done.stderr
    assert "SESAME" not in done.stderr


def test_options_and_commands_do_not_show_their_passwords():
    cvars = {"g_password": "sesame", "rconPassword": "sesame"}
    assert "sesame" not in repr(
        [JoinOptions(password="sesame"), ServerOptions(cvars=cvars), Password(password="sesame")]
    )
