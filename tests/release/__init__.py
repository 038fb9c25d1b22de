"""What each past release offered and stored, and the tests that it all still works. See README.md."""

import gzip
import json
import shutil
from pathlib import Path

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/written"))


def read_json(path):
    return json.loads(path.read_text())


def unpack(release, folder):
    """Copy a release's samples into one folder, as they lay when the release made them."""
    for part in ("written", "stored", "printed"):
        shutil.copytree(release / part, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    for packed in list(folder.rglob("*.gz")):
        packed.with_suffix("").write_bytes(gzip.decompress(packed.read_bytes()))
        packed.unlink()
