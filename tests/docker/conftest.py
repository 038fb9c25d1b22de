"""A Compose project of this checkout's own. Its images stay, as a cache; all else is removed."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
PATIENCE_S = 600  # the first bot compiles the kernels
BUILD_TIMEOUT_S = 1800


def succeeds(*command):
    return shutil.which(command[0]) and subprocess.run(command, capture_output=True, timeout=60).returncode == 0


class Project:
    def __init__(self, results):
        self.name = f"botclient-test-{hashlib.sha256(bytes(CHECKOUT)).hexdigest()[:8]}"
        self.results = results
        own_variables = set(re.findall(r"\$\{(\w+)", (CHECKOUT / "docker-compose.yml").read_text())) - {"BASE_IMAGE"}
        self._environment = {name: value for name, value in os.environ.items() if name not in own_variables}
        self._environment |= {"COMPOSE_PROJECT_NAME": self.name, "RESULTS": str(results), "GAME_PORT": ""}
        self._environment["VIEWER_PORT"] = ""

    def run(self, *command, timeout_s=PATIENCE_S, **variables):
        return subprocess.run(
            command,
            cwd=CHECKOUT,
            env=self._environment | {name: str(value) for name, value in variables.items()},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=timeout_s,
        )

    def compose(self, *words, **options):
        done = self.run("docker/compose.sh", *words, **options)
        assert done.returncode == 0, done.stdout[-5000:]
        return done.stdout

    def docker(self, *words):
        return subprocess.run(["docker", *words], check=True, capture_output=True, text=True, timeout=60).stdout

    def containers(self, service):
        labels = (f"project={self.name}", f"service={service}")
        return self.docker("ps", "-aq", *(f"--filter=label=com.docker.compose.{label}" for label in labels)).split()

    def inspect(self, container):
        return json.loads(self.docker("inspect", container))[0]

    def log(self):
        path = self.results / "games.log"
        return path.read_text("latin-1") if path.exists() else ""

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            stopped = self.docker(
                "ps", "-aq", f"--filter=label=com.docker.compose.project={self.name}", "--filter=status=exited"
            )
            assert not stopped, self.compose("logs")
            assert time.monotonic() < deadline, self.compose("logs")
            time.sleep(0.3)


@pytest.fixture(scope="session")
def images(tmp_path_factory):
    if not succeeds("docker", "info"):
        pytest.skip("no Docker engine answers")
    if not (os.environ.get("COMPOSE") or succeeds("docker", "compose", "version") or shutil.which("docker-compose")):
        pytest.skip("Docker Compose is not installed")
    project = Project(tmp_path_factory.mktemp("unused"))
    project.compose("build", timeout_s=BUILD_TIMEOUT_S)
    yield
    project.compose("down", "--volumes")


@pytest.fixture
def project(images, tmp_path):
    made = Project(tmp_path / "results")
    yield made
    made.compose("--profile", "fill", "down")
