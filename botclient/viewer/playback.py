"""A recording as frames that a page can seek in. They are kept compressed, and can be watched while more are made."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from botclient.body.body import Body
from botclient.errors import BrainError
from botclient.games.library import Progress
from botclient.logs import log
from botclient.perception.perception import Perception
from botclient.replay.recording import Recording
from botclient.viewer.floor_plan import Plan, plan_of_map, plan_of_places
from botclient.viewer.views import View, ViewBuilder
from botclient.viewer.walked_places import WalkedPlaces
from botclient.world.brain import Brain
from botclient.world.events import Kill, MapStarted
from botclient.world.intent import Intent
from botclient.world.state import World
from characteristics import Character

FRAME_MS = 100
CHUNK_FRAMES = 50
MAX_BYTES = 256 * 2**20
MAX_MARKERS = 5000
_LONGEST_GAP_MS = 1000  # a longer hole in a recording is cut short
_GZIP_LEVEL = 3


class Playback:
    """The frames of one recording. One thread runs `build`, while the server's reads what is ready."""

    def __init__(self, recording: Recording, data: Path | None = None, progress: Progress | None = None) -> None:
        self.chunks: list[bytes] = []
        """Each is a gzipped JSON list of CHUNK_FRAMES frames; the last may be shorter."""
        self._recording = recording
        self._data = data
        self._progress = progress
        self._plans: dict[str, Plan | None] = {}
        self._walked: dict[str, WalkedPlaces] = {}
        self._markers: list[dict[str, Any]] = []
        self._frames = 0
        self._is_ready = False

    def contents(self) -> dict[str, Any]:
        is_ready = self._is_ready  # read first, so that a playback that is ready has all its frames
        return {
            "name": self._recording.path.name,
            "frame_ms": FRAME_MS,
            "reel_frames": CHUNK_FRAMES,
            "frames": self._frames,
            "markers": list(self._markers),
            "plans": [name for name, plan in list(self._plans.items()) if plan],
            "ready": is_ready,
        }

    def plan(self, map_name: str) -> Plan | None:
        return self._plans.get(map_name)

    def build(
        self, brain: Brain | None = None, *, seed: int = 0, use_map: bool | None = None, omniscient: bool = False
    ) -> None:
        """Read the recording through, with a brain looking on if one is given."""
        chunk: list[View] = []
        stored_bytes = 0
        try:
            for frame in self._make_frames(brain, seed, use_map, omniscient):
                chunk.append(frame)
                if len(chunk) == CHUNK_FRAMES:
                    stored_bytes += self._store(chunk)
                    chunk = []
                if stored_bytes > MAX_BYTES:
                    log.warning("the viewer shows only the start of this recording", limit_mib=MAX_BYTES >> 20)
                    break
        finally:
            if brain:
                brain.finish()
        if chunk:
            self._store(chunk)
        self._plans.update({name: plan_of_places(walked.places) for name, walked in self._walked.items()})
        self._is_ready = True

    def _store(self, chunk: list[View]) -> int:
        """Return how many bytes it takes."""
        packed = gzip.compress(json.dumps(chunk, separators=(",", ":")).encode(), _GZIP_LEVEL)
        self.chunks.append(packed)
        self._frames += len(chunk)
        return len(packed)

    def _make_frames(self, brain: Brain | None, seed: int, use_map: bool | None, omniscient: bool) -> Iterator[View]:
        """Two worlds run side by side: what the player could know, and all that the server sent."""
        view_builder = ViewBuilder(brain)
        body = Body(brain.character, seed) if brain else None
        perception = Perception(brain.character if brain else Character())
        known = self._recording.steps(use_map=use_map, omniscient=omniscient)
        sent = self._recording.steps(use_map=use_map, omniscient=True)
        frames = played_ms = 0
        last_ms = None
        for (recorded, _), (truth, events) in zip(known, sent, strict=False):
            world = perception.perceive(recorded)
            if last_ms is not None:
                played_ms += min(max(0, world.time_ms - last_ms), _LONGEST_GAP_MS)
            last_ms = world.time_ms
            self._survey(truth, use_map)
            view_builder.note(truth)
            intent = _decide(brain, body, world) if brain and body else None
            for event in events:
                if isinstance(event, Kill | MapStarted) and len(self._markers) < MAX_MARKERS:
                    self._markers.append({"frame": frames, "kind": _kind_of(event, world)})
            if played_ms >= frames * FRAME_MS:
                frame = view_builder.view(world, intent, truth) | {"plan": world.map_name}
                while played_ms >= frames * FRAME_MS:
                    frames += 1
                    yield frame

    def _survey(self, world: World, use_map: bool | None) -> None:
        name = world.map_name
        if name not in self._plans:
            self._plans[name] = None
            if use_map is not False:
                self._plans[name] = plan_of_map(world.game, name, world.mode, self._data, self._progress)
        if self._plans[name] is None:
            self._walked.setdefault(name, WalkedPlaces()).note(world)


def _decide(brain: Brain, body: Body, world: World) -> Intent:
    try:
        intent = brain.step(world) or Intent()
        body.drive(world, intent)  # which finds the path
    except Exception as error:
        raise BrainError(f"{type(brain).__name__} raised in the step at {world.time_ms} ms: {error!r:.200}") from error
    return intent


def _kind_of(event: Kill | MapStarted, world: World) -> str:
    if isinstance(event, MapStarted):
        return "round"
    if event.victim == world.me.id:
        return "death"
    return "kill" if event.killer == world.me.id else "other"
