"""What a recording adds up to. docs/reference/formats.md describes its JSON."""

from dataclasses import asdict, dataclass, field
from typing import Any

from botclient.errors import UsageError
from botclient.world.events import Kill, MapStarted
from botclient.world.state import World

FORMAT_VERSION = 1
MAX_RECORDS = 1_000_000  # kills, rounds and maps together
_LONGEST_GAP_MS = 60_000  # a longer jump of the clock is not time played


@dataclass(frozen=True, slots=True)
class KillRecord:
    """`round` counts the starts and restarts of maps before it, from 0."""

    time_ms: int
    killer: int | None
    victim: int
    means: str
    killer_name: str | None
    victim_name: str
    round: int


@dataclass(frozen=True, slots=True)
class Round:
    map: str
    start_ms: int


@dataclass(slots=True)
class PlayerRecord:
    name: str
    kills: int = 0
    deaths: int = 0
    suicides: int = 0


@dataclass(slots=True)
class Summary:
    """The maps, rounds and kills of a recording. `problems` says what was cut, damaged or missing."""

    format: str
    maps: list[str] = field(default_factory=list)
    snapshots: int = 0
    duration_ms: int = 0
    problems: list[str] = field(default_factory=list)
    rounds: list[Round] = field(default_factory=list)
    kills: list[KillRecord] = field(default_factory=list)

    @property
    def complete(self) -> bool:
        return not self.problems

    @property
    def players(self) -> list[PlayerRecord]:
        """All who killed or died, by name, the most kills first."""
        players: dict[str, PlayerRecord] = {}
        for kill in self.kills:
            victim = players.setdefault(kill.victim_name, PlayerRecord(kill.victim_name))
            victim.deaths += 1
            if kill.killer_name is None or kill.killer == kill.victim:
                victim.suicides += 1
            else:
                players.setdefault(kill.killer_name, PlayerRecord(kill.killer_name)).kills += 1
        return sorted(players.values(), key=lambda player: (-player.kills, player.deaths))

    def check_size(self) -> None:
        if len(self.kills) + len(self.rounds) + len(self.maps) > MAX_RECORDS:
            raise UsageError(f"The recording holds over {MAX_RECORDS:,} kills and rounds; read it with --events.")

    def take_time(self, world: World, before_ms: int) -> None:
        """Note the map that has started, or else the time played since `before_ms`."""
        if world.events_of(MapStarted):
            self.maps.append(world.map_name)
        elif 0 < world.time_ms - before_ms <= _LONGEST_GAP_MS:
            self.duration_ms += world.time_ms - before_ms

    def take_events(self, world: World) -> None:
        for event in world.events:
            if isinstance(event, MapStarted):
                self.rounds.append(Round(event.map_name, event.time_ms))
            elif isinstance(event, Kill):
                record = KillRecord(
                    time_ms=event.time_ms,
                    killer=event.killer,
                    victim=event.victim,
                    means=event.means,
                    killer_name=None if event.killer is None else world.name_of(event.killer),
                    victim_name=world.name_of(event.victim),
                    round=len(self.rounds) - 1,
                )
                self.kills.append(record)
        world.events = []
        self.check_size()

    def as_json(self) -> dict[str, Any]:
        players = [asdict(player) for player in self.players]
        return {"version": FORMAT_VERSION, "complete": self.complete, **asdict(self), "players": players}
