"""A long game in lockstep while maps rotate. It fails if a bot is dropped or idles, or if memory keeps growing."""

import argparse
import asyncio
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.cost.measuring import memory_mb
from benchmarks.duels import print_table
from benchmarks.strength import HELD_OUT_MAPS
from benchmarks.wandering import DEVELOPMENT_MAPS
from botclient import STEP_MS, Entrant, Intent, Match, MatchPlan, Mode, ServerOptions, Vec3, World
from botclient.arena.seat import Seat
from botclient.maps.gamedata import GameData
from botclient.maps.level import load_level

MAX_IDLE_S = 30
MAX_GROWTH = 1.05  # of any hour's peak memory over that of the first hour
_SPOT_RADIUS = 64.0
_HOUR_FRAMES = 3_600_000 // STEP_MS
_LOOK_FRAMES = 5
_BRAINS = (
    *[Entrant("adaptive")] * 3,
    Entrant("adaptive", "champion"),
    Entrant("adaptive", settings={"weapons": "tree"}),
    *[Entrant("sqlitebot")] * 2,
    Entrant("breaker"),
)


class Idle(NamedTuple):
    seconds: float = 0.0
    story: str = ""


class IdleWatch:
    """A bot idles while it stays on one spot, whatever the cause: stuck, dead, loading, or between maps."""

    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._spot, self._since_frame, self._reason = Vec3(0.0, 0.0, 0.0), 0, ""
        self.respawns, self._was_trapped = 0, False
        seat.bot.listeners.append(self._note)

    def _note(self, world: World, intent: Intent) -> None:
        self.respawns += intent.respawn and not self._was_trapped
        self._reason, self._was_trapped = intent.reason, intent.respawn

    def look(self, frame: int) -> Idle:
        link = self._seat.bot.link
        if link is None:
            return Idle()
        world, me = link.world, link.world.me
        if me.position.distance_to(self._spot) > _SPOT_RADIUS:
            self._spot, self._since_frame = me.position, frame
        place = " ".join(f"{each:.0f}" for each in me.position)
        story = f"{self._seat.entrant.name} on {world.map_name} at {place}: {self._reason}"
        return Idle((frame - self._since_frame) * STEP_MS / 1000, story)


class Soak(Match):
    def __init__(self, maps: Sequence[str], hours: int, map_minutes: int, seed: int, memory: Path) -> None:
        players = [Entrant(each.brain, each.character, each.settings, memory=memory) for each in _BRAINS]
        options = ServerOptions(maps[0], Mode.FFA, "max", cvars={"timelimit": map_minutes, "sv_pure": 1})
        super().__init__(MatchPlan(players, 60, seed, options))
        self._maps, self._hours = maps, hours
        self.faults: list[str] = []

    async def _play_out(self) -> None:
        for index, name in enumerate(self._maps):
            self.server.command(f'set map{index} "devmap {name};set nextmap vstr map{(index + 1) % len(self._maps)}"')
        self.server.command(f'set nextmap "vstr map{1 % len(self._maps)}"')
        watches, peaks_mb = [IdleWatch(seat) for seat in self.seats], []
        columns = ("Hour", "Maps", "Kills", "Traps so far", "Peak MB", "Longest idle, s", "Whose")
        print_table("Each game hour", columns, [])
        for hour in range(self._hours):
            kills_before = sum(seat.bot.kills for seat in self.seats)
            maps, peak_mb, longest = await self._play_an_hour(hour, watches)
            kills = sum(seat.bot.kills for seat in self.seats) - kills_before
            traps = sum(watch.respawns for watch in watches)
            cells = (hour + 1, maps, kills, traps, round(peak_mb), round(longest.seconds), longest.story)
            print("|", " | ".join(map(str, cells)), "|", flush=True)
            peaks_mb.append(peak_mb)
            if longest.seconds > MAX_IDLE_S:
                self.faults.append(f"idle for {longest.seconds:.0f} s: {longest.story}")
        if max(peaks_mb) > MAX_GROWTH * peaks_mb[0]:
            self.faults.append(f"memory grew from {peaks_mb[0]:.0f} to {max(peaks_mb):.0f} MB")
        self.faults += [f"{seat.entrant.name}'s brain raised" for seat in self.seats if seat.bot.brain_failures]

    async def _play_an_hour(self, hour: int, watches: Sequence[IdleWatch]) -> tuple[int, float, Idle]:
        assert self._lockstep
        matches, peak_mb, longest = set(), 0.0, Idle()
        for frame in range(hour * _HOUR_FRAMES, (hour + 1) * _HOUR_FRAMES):
            await self._step(self._lockstep)
            if frame % _LOOK_FRAMES:
                continue
            if dropped := next((seat for seat in self.seats if not seat.playing), None):
                sys.exit(f"{dropped.entrant.name} was dropped in hour {hour + 1}: {dropped.failure!r}")
            longest = max(longest, *(watch.look(frame) for watch in watches))
            if frame % (100 * _LOOK_FRAMES) == 0:
                peak_mb = max(peak_mb, memory_mb("VmRSS"))
                matches.add(self.seats[0].link.world.match_id)
        return len(matches), peak_mb, longest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, default=24, help="of game time")
    parser.add_argument("--maps", nargs="+", default=[*DEVELOPMENT_MAPS, *HELD_OUT_MAPS])
    parser.add_argument("--map-minutes", type=int, default=4)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    for name in given.maps:  # or game time would race on while a graph is built
        load_level(GameData.find(), name)
    with tempfile.TemporaryDirectory() as folder:
        soak = Soak(given.maps, given.hours, given.map_minutes, given.seed, Path(folder, "memory.sqlite"))
        asyncio.run(soak.play(record=None))
    sys.exit("\n".join(soak.faults) or None)


if __name__ == "__main__":
    main()
