"""The decoder against an independent parser's results on public demos, which cannot be shipped here."""

import json
import struct
import zlib
from pathlib import Path

import pytest

from protocol.quake3.demo import read_records
from protocol.quake3.server_message import ServerMessageFormat

DEMOS = sorted((Path(__file__).parents[4] / "shared" / "demos").glob("*.dm_*"))
pytestmark = pytest.mark.skipif(not DEMOS, reason="the public demos are not beside this checkout")


@pytest.mark.parametrize("path", DEMOS, ids=lambda path: path.name)
def test_every_field_of_every_snapshot_matches(path):
    expected = json.loads(path.with_suffix(".expected.json").read_text())
    messages = ServerMessageFormat()
    snapshots = entities = crc = 0
    with path.open("rb") as file:
        for record in read_records(file):
            if snapshot := messages.parse(record.payload, sequence=record.sequence).snapshot:
                snapshots += 1
                entities += len(snapshot.entities)
                words = struct.pack("<i", snapshot.time_ms) + snapshot.player.tobytes() + snapshot.entities.tobytes()
                crc = zlib.crc32(words, crc)
    assert (snapshots, entities, f"{crc:08x}") == (expected["snapshots"], expected["entities"], expected["state_crc32"])
