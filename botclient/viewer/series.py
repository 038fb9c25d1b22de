"""What one player saw of each round, kept for the report as `series.json`. docs/reference/formats.md describes it."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict

from botclient.viewer.display_reader import DisplayReader
from botclient.viewer.floor_plan import whole
from botclient.viewer.scorekeeper import cause_of, frag_of, team_of
from botclient.world.brain import Brain
from botclient.world.display import MAX_ENTRIES
from botclient.world.events import Kill, MapStarted, Pickup, ShotResolved
from botclient.world.intent import Intent
from botclient.world.state import Mode, World
from botclient.world.things import Team
from botclient.writing import write_whole

FORMAT_VERSION = 1
SERIES_FILE = "series.json"
MAX_SAMPLES = 300  # of a series; then every second one is dropped, and the interval doubles
MAX_DEATHS = MAX_SCORE_CHANGES = 20_000
MAX_ROUNDS = 64
DISTANCE_BANDS = (250, 500, 1000)
_FIRST_INTERVAL_MS = 2000
_LONGEST_GAP_MS = 600_000  # with the same match id, a shorter gap is a rejoin


class Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class Death(Record):
    """`frag` is what it adds to the killer's count, or with no killer to the victim's."""

    time_ms: int
    killer: str | None
    victim: str
    cause: str
    frag: int
    killer_at: tuple[int, int, int] | None = None
    victim_at: tuple[int, int, int] | None = None


class Shots(Record):
    shots: int = 0
    hits: int = 0
    damage: float = 0.0


class Chart(Record):
    """`samples` are pairs of a time and each line's value then."""

    title: str
    panel: str
    samples: list[tuple[int, dict[str, float]]] = []


class TreeRow(Record):
    depth: int
    label: str
    value: float
    weight: float


class Account(Record):
    """One round as one player knew it. Times are the server's."""

    player: str
    map: str
    mode: Mode
    match_id: str = ""
    start_ms: int
    end_ms: int
    teams: dict[str, Team] = {}
    deaths: list[Death] = []
    team_scores: list[tuple[int, dict[Team, int]]] = []
    shots: dict[str, dict[str, list[Shots]]] = {}
    """By player and weapon: for each of DISTANCE_BANDS, for further, and for shots at nobody."""
    pickups: dict[str, dict[str, int]] = {}
    charts: list[Chart] = []
    trees: dict[str, list[TreeRow]] = {}


class SeriesFile(Record):
    version: int = FORMAT_VERSION
    accounts: list[Account]

    def save(self, path: Path) -> None:
        write_whole(path, self.model_dump_json())


class SeriesRecorder:
    """`note` takes each step of one player, and is fit for `Bot.listeners`."""

    def __init__(self, brain: Brain | None = None) -> None:
        self.accounts: list[Account] = []
        """The latest MAX_ROUNDS rounds."""
        self._display_reader = DisplayReader(brain)
        self._world: World | None = None
        self._interval_ms, self._sampled_ms = _FIRST_INTERVAL_MS, 0

    def note(self, world: World, intent: Intent | None = None) -> None:
        self._world = world
        for event in world.events:
            if isinstance(event, MapStarted):
                self._begin(world, event.time_ms)
            elif not self.accounts:
                continue
            elif isinstance(event, Kill):
                self._note_death(world, event)
            elif isinstance(event, ShotResolved):
                self._note_shot(world, event)
            elif isinstance(event, Pickup) and event.player is not None:
                taken = self.accounts[-1].pickups.setdefault(_name(world, event.player), {})
                taken[event.item] = taken.get(event.item, 0) + 1
        if not self.accounts:
            return
        account = self.accounts[-1]
        account.end_ms = max(account.end_ms, world.time_ms)
        if world.team_scores != (account.team_scores[-1][1] if account.team_scores else {}):
            account.team_scores[MAX_SCORE_CHANGES - 1 :] = [(world.time_ms, dict(world.team_scores))]
        if world.time_ms - self._sampled_ms >= self._interval_ms:
            self._sample(world)

    def close(self) -> list[Account]:
        """Take a last sample, and return the accounts."""
        if self._world and self.accounts and self._world.time_ms > self._sampled_ms:
            self._sample(self._world)
        return self.accounts

    def _begin(self, world: World, time_ms: int) -> None:
        last = self.accounts[-1] if self.accounts else None
        if last and world.match_id and last.match_id == world.match_id and 0 < time_ms - last.end_ms < _LONGEST_GAP_MS:
            return
        name, mode, match_id = world.me.name, world.mode, world.match_id
        self.accounts.append(
            Account(player=name, map=world.map_name, mode=mode, match_id=match_id, start_ms=time_ms, end_ms=time_ms)
        )
        del self.accounts[:-MAX_ROUNDS]
        self._interval_ms, self._sampled_ms = _FIRST_INTERVAL_MS, time_ms - _FIRST_INTERVAL_MS

    def _note_death(self, world: World, kill: Kill) -> None:
        scorer, frag = frag_of(world, kill)
        other = world.players_by_id.get(scorer)
        killer = None if scorer == kill.victim else world.me if scorer == world.me.id else other
        is_placed = killer and (killer is world.me or (other and other.visible))
        death = {
            "time_ms": kill.time_ms,
            "killer": None if scorer == kill.victim else _name(world, scorer),
            "victim": _name(world, kill.victim),
            "cause": cause_of(kill),
            "frag": frag,
            "killer_at": whole(killer.position) if killer and is_placed else None,
            "victim_at": whole(kill.position) if kill.position else None,
        }
        if len(self.accounts[-1].deaths) < MAX_DEATHS:
            self.accounts[-1].deaths.append(Death.model_validate(death))

    def _note_shot(self, world: World, shot: ShotResolved) -> None:
        weapons, situation = self.accounts[-1].shots.setdefault(_name(world, world.me.id), {}), shot.situation
        if shot.weapon not in weapons:
            weapons[shot.weapon] = [Shots() for _ in range(len(DISTANCE_BANDS) + 2)]
        band = -1 if situation.target is None else sum(situation.distance >= limit for limit in DISTANCE_BANDS)
        tally = weapons[shot.weapon][band]
        tally.shots += 1
        tally.hits += shot.hit
        tally.damage = round(tally.damage + shot.damage, 1)

    def _sample(self, world: World) -> None:
        account, display = self.accounts[-1], self._display_reader.display(world)
        self._sampled_ms = world.time_ms
        teams = {_name(world, each): team_of(world, each) for each in (world.me.id, *world.players_by_id)}
        account.teams |= {name: team for name, team in teams.items() if name and team is not Team.SPECTATOR}
        account.trees = {title: [TreeRow(**row) for row in rows] for title, rows in display.trees.items()}
        charts = {(chart.title, chart.panel): chart for chart in account.charts}
        for (title, panel), values in display.charts.items():
            if (title, panel) in charts:
                charts[title, panel].samples.append((world.time_ms, values))
            elif len(account.charts) < MAX_ENTRIES:
                account.charts.append(Chart(title=title, panel=panel, samples=[(world.time_ms, values)]))
        if any(len(chart.samples) > MAX_SAMPLES for chart in account.charts):
            self._interval_ms *= 2
            for chart in account.charts:
                chart.samples = chart.samples[::2]


def _name(world: World, player_id: int) -> str:
    """Accounts go by name, and some servers let players share one: all but the first of those get their id added."""
    name = world.name_of(player_id)
    others = (world.me.id, *world.players_by_id)
    return f"{name} ({player_id})" if any(each < player_id and world.name_of(each) == name for each in others) else name
