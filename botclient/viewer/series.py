"""What one player saw of each round, kept for the report as `series.json`. docs/reference/formats.md describes it."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict

from botclient.viewer.display_reader import DisplayReader
from botclient.viewer.heat_history import HeatHistory, Moment, StoredSpot
from botclient.viewer.page_data import rounded
from botclient.viewer.scorekeeper import cause_of, frag_of, team_of
from botclient.world.brain import Brain
from botclient.world.display import MAX_ENTRIES, MAX_HEAT_MAPS, Display
from botclient.world.events import Kill, MapStarted, Pickup, ShotResolved
from botclient.world.intent import Intent
from botclient.world.mode import Mode
from botclient.world.state import World
from botclient.world.things import Team
from botclient.world.vector import Vec3
from botclient.writing import write_whole

FORMAT_VERSION = 1
SERIES_FILE = "series.json"
MAX_SAMPLES = 300  # of a series; then every second one is dropped, and the interval doubles
MAX_DEATHS = 20_000
MAX_SCORE_CHANGES = 20_000  # then each replaces the one before
MAX_ROUNDS = 64
DISTANCE_BANDS = (250, 500, 1000)  # the upper limit of each, in game units
_AT_NOBODY = len(DISTANCE_BANDS) + 1  # the last tally of a weapon's shots, after the one beyond all bands
_FIRST_INTERVAL_MS = 2000
_LONGEST_GAP_MS = 600_000  # with the same match id, a shorter gap is a rejoin


class Record(BaseModel):
    """The base of what a report is read from."""

    model_config = ConfigDict(allow_inf_nan=False)


class Death(Record):
    """One death. `frag` is what it adds to the killer's count, or with no killer to the victim's."""

    time_ms: int
    killer: str | None
    victim: str
    cause: str
    frag: int
    killer_at: tuple[int, int, int] | None = None
    victim_at: tuple[int, int, int] | None = None


class Shots(Record):
    """A tally of shots, with their damage in health points."""

    shots: int = 0
    hits: int = 0
    damage: float = 0.0


class Chart(Record):
    """One panel of a brain's series. `samples` are pairs of a time and each line's value then."""

    title: str
    panel: str
    samples: list[tuple[int, dict[str, float]]] = []


class TreeRow(Record):
    """One branch of a learned tree, which is stored depth first."""

    depth: int
    label: str
    value: float
    weight: float


class HeatMap(Record):
    """A heat map that a brain showed: its mean over the round, and some moments."""

    mean: list[StoredSpot]
    moments: list[Moment]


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
    heat_maps: dict[str, HeatMap] = {}


class SeriesFile(Record):
    """The contents of `series.json`."""

    version: int = FORMAT_VERSION
    accounts: list[Account]

    def save(self, path: Path) -> None:
        write_whole(path, self.model_dump_json())


class SeriesRecorder:
    """Keeps an account of each round that one player plays. `note` takes each step, and fits `Bot.listeners`."""

    def __init__(self, brain: Brain | None = None) -> None:
        self.accounts: list[Account] = []
        """The latest MAX_ROUNDS rounds."""
        self._display_reader = DisplayReader(brain)
        self._world: World | None = None
        self._interval_ms = _FIRST_INTERVAL_MS
        self._sampled_ms = 0
        self._heat_histories: dict[str, HeatHistory] = {}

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
        last_scores = account.team_scores[-1][1] if account.team_scores else {}
        if world.team_scores != last_scores:
            account.team_scores[MAX_SCORE_CHANGES - 1 :] = [(world.time_ms, dict(world.team_scores))]
        if world.time_ms - self._sampled_ms >= self._interval_ms:
            self._sample(world)

    def close(self) -> list[Account]:
        """Take a last sample, and return the accounts."""
        if self._world and self.accounts and self._world.time_ms > self._sampled_ms:
            self._sample(self._world)
        self._store_heat_maps()
        return self.accounts

    def _begin(self, world: World, time_ms: int) -> None:
        if self._is_rejoin(world, time_ms):
            return
        account = Account(
            player=world.me.name,
            map=world.map_name,
            mode=world.mode,
            match_id=world.match_id,
            start_ms=time_ms,
            end_ms=time_ms,
        )
        self._store_heat_maps()
        self._heat_histories = {}
        self.accounts.append(account)
        del self.accounts[:-MAX_ROUNDS]
        self._interval_ms = _FIRST_INTERVAL_MS
        self._sampled_ms = time_ms - _FIRST_INTERVAL_MS  # so that a sample is due at once

    def _is_rejoin(self, world: World, time_ms: int) -> bool:
        if not self.accounts or not world.match_id:
            return False
        last = self.accounts[-1]
        return last.match_id == world.match_id and 0 < time_ms - last.end_ms < _LONGEST_GAP_MS

    def _note_death(self, world: World, kill: Kill) -> None:
        deaths = self.accounts[-1].deaths
        if len(deaths) >= MAX_DEATHS:
            return
        scorer, frag = frag_of(world, kill)
        death = Death(
            time_ms=kill.time_ms, killer=None, victim=_name(world, kill.victim), cause=cause_of(kill), frag=frag
        )
        death.victim_at = _place(kill.position)
        if scorer != kill.victim:
            death.killer = _name(world, scorer)
            death.killer_at = _place(_position_in_view(world, scorer))
        deaths.append(death)

    def _note_shot(self, world: World, shot: ShotResolved) -> None:
        weapons = self.accounts[-1].shots.setdefault(_name(world, world.me.id), {})
        if shot.weapon not in weapons:
            weapons[shot.weapon] = [Shots() for _ in range(_AT_NOBODY + 1)]
        tally = weapons[shot.weapon][_band_of(shot)]
        tally.shots += 1
        tally.hits += shot.hit
        tally.damage = round(tally.damage + shot.damage, 1)

    def _sample(self, world: World) -> None:
        account, display = self.accounts[-1], self._display_reader.display(world)
        self._sampled_ms = world.time_ms
        teams = {_name(world, each): team_of(world, each) for each in (world.me.id, *world.players_by_id)}
        account.teams |= {name: team for name, team in teams.items() if name and team is not Team.SPECTATOR}
        account.trees = {title: [TreeRow(**row) for row in rows] for title, rows in display.trees.items()}
        self._sample_heat_maps(world, display)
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

    def _sample_heat_maps(self, world: World, display: Display) -> None:
        x, y, z = rounded(world.me.position)
        for title, spots in display.heat_maps.items():
            if title in self._heat_histories or len(self._heat_histories) < MAX_HEAT_MAPS:
                self._heat_histories.setdefault(title, HeatHistory()).add(world.time_ms, (x, y, z), spots)

    def _store_heat_maps(self) -> None:
        for title, history in self._heat_histories.items():
            self.accounts[-1].heat_maps[title] = HeatMap(mean=history.mean(), moments=history.moments)


def _name(world: World, player_id: int) -> str:
    """Accounts go by name, and some servers let players share one: all but the first of those get their id added."""
    name = world.name_of(player_id)
    everyone = (world.me.id, *world.players_by_id)
    is_taken = any(other < player_id and world.name_of(other) == name for other in everyone)
    return f"{name} ({player_id})" if is_taken else name


def _position_in_view(world: World, player_id: int) -> Vec3 | None:
    if player_id == world.me.id:
        return world.me.position
    player = world.players_by_id.get(player_id)
    return player.position if player and player.visible else None


def _place(position: Vec3 | None) -> tuple[int, int, int] | None:
    if position is None:
        return None
    x, y, z = rounded(position)
    return x, y, z


def _band_of(shot: ShotResolved) -> int:
    if shot.situation.target is None:
        return _AT_NOBODY
    return sum(shot.situation.distance >= limit for limit in DISTANCE_BANDS)
