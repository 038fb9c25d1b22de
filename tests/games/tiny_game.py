"""A whole third game, as another package would ship it: it imports only public names.

In Gallery one stands on open ground and shoots at a target. The server sends a JSON line for each step and waits for
the answer, and a recording is those lines under a header.
"""

import asyncio
import json
from contextlib import suppress

from botclient import (
    STEP_MS,
    Disconnected,
    Game,
    Kill,
    MapStarted,
    Player,
    RecordingReader,
    Vec3,
    Weapon,
    World,
    turn_deg,
)

HEADER = b"gallery 1\n"
SHOOTER, TARGET = 0, 1
TARGET_DISTANCE = 300
HIT_WITHIN_DEG = 4


def new_world():
    world = World("gallery", "range", weapons={"cork_gun": Weapon("cork_gun", "machinegun", 100, 100)})
    world.me.name, world.me.weapon, world.me.ammo = "shooter", "cork_gun", {"cork_gun": 100}
    world.players_by_id[TARGET] = Player(TARGET, "target", visible=True, in_view_since_ms=0)
    world.events.append(MapStarted(0, world.map_name))
    return world


def observe(world, line):
    step = json.loads(line)
    world.time_ms, world.me.yaw_deg = step["time_ms"], step["yaw_deg"]
    target = world.players_by_id[TARGET]
    target.position = Vec3.from_angles(step["target_deg"]) * TARGET_DISTANCE
    target.last_seen_ms = target.last_sensed_ms = world.time_ms
    if step["hit"]:
        world.events.append(Kill(world.time_ms, SHOOTER, TARGET, "cork", "cork_gun"))


class Link:
    def __init__(self, address, options):
        self.world = new_world()
        self.address, self.record = address, options.record
        self.lines = [HEADER]

    async def __aenter__(self):
        self.reader, self.writer = await asyncio.open_connection(self.address.host, self.address.port)
        return self

    async def __aexit__(self, *exception):
        self.writer.close()
        if self.record:
            self.record.write_bytes(b"".join(self.lines))

    async def advance(self):
        line = await self.reader.readline()
        if not line:
            raise Disconnected("The gallery has closed.")
        self.lines.append(line)
        observe(self.world, line)

    async def act(self, controls):
        self.writer.write(json.dumps({"yaw_deg": controls.yaw_deg, "fire": controls.fire}).encode() + b"\n")

    def say(self, text, team_only=False):
        pass


class Reader(RecordingReader):
    format = "score card"

    def __init__(self, file):
        self.file = file

    def worlds(self, options):
        world = new_world()
        with self.file.open(self.file.begin_reading()) as content:
            content.readline()
            for line in content:
                observe(world, line)
                yield world
                world.events = []


class Gallery(Game):
    name = scheme = "gallery"
    title = "Gallery"
    default_port = 4242
    recording_patterns = ("*.card",)

    def join(self, address, options):
        return Link(address, options)

    def check_record_path(self, path):
        pass

    def read_recording(self, file):
        return Reader(file) if file.start.startswith(HEADER) else None


class Server:
    """Moves the target to the other side after each hit."""

    def __init__(self):
        self.hits = 0

    async def serve(self, reader, writer):
        step = {"time_ms": 0, "yaw_deg": 0.0, "target_deg": 30.0, "hit": False}
        while True:
            self.hits += step["hit"]
            writer.write(json.dumps(step).encode() + b"\n")
            answer = b""
            with suppress(ConnectionError):
                answer = await reader.readline()
            if not answer:
                break
            controls = json.loads(answer)
            step["time_ms"] += STEP_MS
            step["yaw_deg"] = controls["yaw_deg"]
            step["hit"] = controls["fire"] and abs(turn_deg(controls["yaw_deg"], step["target_deg"])) < HIT_WITHIN_DEG
            if step["hit"]:
                step["target_deg"] *= -1
        writer.close()
