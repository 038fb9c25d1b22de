"""What is watched of the service, and what counts as a fault."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from botclient import STEP_MS, Kill, SqliteMemory, Vec3, World
from botclient.fill.seat import Seat
from botclient.fill.service import Service
from botclient.world.plain_memory import SAME_FIGHT_MS

MAX_IDLE_S = 30
MAX_GROWTH = 1.05  # of any round's peak memory over that of the first round of maps
_SPOT_RADIUS = 64.0


class Wait(NamedTuple):
    """How long in game seconds, and whose, where and why."""

    seconds: float = 0.0
    story: str = ""


class Report(NamedTuple):
    """One round of the maps."""

    fights: int
    brain_failures: int
    peak_mb: float
    longest_idle: Wait
    longest_absence: Wait


class CountingMemory(SqliteMemory):
    """Keeps a list of its own of the fights that the file must hold."""

    def __init__(self, file: Path) -> None:
        super().__init__(file)
        self.given: list[tuple[str, int, int]] = []

    def record_fight(self, world: World, kill: Kill) -> None:
        super().record_fight(world, kill)
        if self._cache.describe(world, kill):
            self.given.append((world.map_name.lower(), kill.victim, kill.time_ms))

    def rows_lost(self) -> int:
        self.flush()
        query = "SELECT 1 FROM deaths WHERE map = ? AND victim_slot = ? AND abs(game_ms - ?) <= ?"
        with closing(sqlite3.connect(self.path)) as database:
            return sum(not database.execute(query, (*fight, SAME_FIGHT_MS)).fetchone() for fight in self.given)


class Watch:
    """Idling is staying on one spot: stuck, dead, loading or between maps. An absence is being a bot short."""

    def __init__(self, service: Service) -> None:
        self.longest_idle = self.longest_absence = Wait()
        self.brain_failures = 0
        self._service = service
        self._spots: dict[Seat, tuple[Vec3 | None, int]] = {}
        self._complete_frame = 0

    def look(self, frame: int, bots_wanted: int) -> None:
        seats = self._service.seats
        for seat in self._spots.keys() - set(seats):
            del self._spots[seat]
        for seat in seats:
            world = seat.link.world if seat.link else None
            spot, since = self._spots.setdefault(seat, (None, frame))
            if world and (spot is None or world.me.position.distance_to(spot) > _SPOT_RADIUS):
                self._spots[seat] = world.me.position, frame
            elif _seconds(frame - since) > self.longest_idle.seconds:
                where = (
                    f"on {world.map_name} ({world.mode}) at {[round(each) for each in spot]}" if world else "loading"
                )
                self.longest_idle = Wait(_seconds(frame - since), f"{seat.name} {where}")
            self.brain_failures = max(self.brain_failures, seat.bot.brain_failures)
        present = sum(bool(seat.link) for seat in seats)
        if present >= bots_wanted:
            self._complete_frame = frame
        absence = Wait(_seconds(frame - self._complete_frame), f"{present} of {bots_wanted} at frame {frame}")
        self.longest_absence = max(self.longest_absence, absence)


def _seconds(frames: int) -> float:
    return frames * STEP_MS / 1000


def faults(rounds: Sequence[Report], rows_lost: int) -> list[str]:
    found = [f"{rows_lost} fights are not in the memory"] if rows_lost else []
    for report in rounds:
        waits = {"idle": report.longest_idle, "a bot short": report.longest_absence}
        found += [
            f"{what} for {seconds:.0f} s: {story}" for what, (seconds, story) in waits.items() if seconds > MAX_IDLE_S
        ]
    peak_mb = max(each.peak_mb for each in rounds)
    if peak_mb > MAX_GROWTH * rounds[0].peak_mb:
        found.append(f"memory grew from {rounds[0].peak_mb:.0f} to {peak_mb:.0f} MB")
    if rounds[-1].brain_failures:
        found.append("a brain raised")
    return found
