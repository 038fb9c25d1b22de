"""The manual's links hold, and its tutorial works. `make docs` checks the site."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.live import PATIENCE_S

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_tutorial_works_from_another_folder(game_data, tmp_path):
    steps = (DOCS / "tutorial.md").read_text().split("## 1.")[1]
    blocks = re.findall(r"(?:Save this as `([\w.]+)`[^`]*)?```\w+\n(.*?)```", steps, re.DOTALL)
    assert len(blocks) == 6
    for file_name, text in blocks:
        if file_name:
            (tmp_path / file_name).write_text(text)
        else:
            command = [sys.executable, "-m", *shlex.split(text)]
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE_S)
            assert done.returncode == 0, done.stdout + done.stderr
