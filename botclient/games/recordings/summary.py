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
    """One death in a recording."""

    time_ms: int
    """The game time."""
    killer: int | None
    """The killer's player id; None if the map did it."""
    victim: int
    """The victim's player id."""
    means: str
    """The game's own word for the cause, such as `MOD_ROCKET`."""
    killer_name: str | None
    """The killer's name then; None if the map did it."""
    victim_name: str
    """The victim's name then."""
    round: int
    """Its place in `Summary.rounds`, from 0."""


@dataclass(frozen=True, slots=True)
class Round:
    """The play from one start or restart of a map to the next."""

    map: str
    """The map's name."""
    start_ms: int
    """The game time at which it began."""


@dataclass(slots=True)
class PlayerRecord:
    """One name's totals over a whole recording."""

    name: str
    """The player's name."""
    kills: int = 0
    """Of other players."""
    deaths: int = 0
    """Suicides included."""
    suicides: int = 0
    """Deaths by its own hand, or by the map."""


@dataclass(slots=True)
class Summary:
    """The maps, rounds and kills of a recording."""

    format: str
    """The kind of file, as in `Recording.format`."""
    maps: list[str] = field(default_factory=list)
    """The name of each map that was loaded, in order."""
    snapshots: int = 0
    """How many states of the game the server sent."""
    duration_ms: int = 0
    """Game time played, without the gaps between maps."""
    problems: list[str] = field(default_factory=list)
    """What was cut, damaged or missing."""
    rounds: list[Round] = field(default_factory=list)
    """One for each start or restart of a map."""
    kills: list[KillRecord] = field(default_factory=list)
    """Every death, in order."""

    @property
    def complete(self) -> bool:
        """Whether the whole file could be read."""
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
        """Raise UsageError if it holds more than MAX_RECORDS kills, rounds and maps."""
        if len(self.kills) + len(self.rounds) + len(self.maps) > MAX_RECORDS:
            raise UsageError(f"The recording holds over {MAX_RECORDS:,} kills and rounds; read it with --events.")

    def take_time(self, world: World, before_ms: int) -> None:
        """Note the map that has started, or else the time played since `before_ms`."""
        if world.events_of(MapStarted):
            self.maps.append(world.map_name)
        elif 0 < world.time_ms - before_ms <= _LONGEST_GAP_MS:
            self.duration_ms += world.time_ms - before_ms

    def take_events(self, world: World) -> None:
        """Note the rounds and kills among the world's events, and clear those."""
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
        """Return what `botclient replay --json` prints."""
        players = [asdict(player) for player in self.players]
        return {"version": FORMAT_VERSION, "complete": self.complete, **asdict(self), "players": players}
