"""What one of our bots counts for itself in a match."""

from collections import Counter, defaultdict

from botclient.arena.plan import Entrant
from botclient.arena.result import PlayerResult, WeaponRecord
from botclient.bot.bot import Bot
from botclient.games.hosting import Tally
from botclient.games.registry import default_game
from botclient.world.events import Kill, MapStarted, ShotResolved
from botclient.world.intent import Intent
from botclient.world.state import STEP_MS, World
from botclient.world.things import Team


class OwnFigures:
    """A bot's game time, steps and shots, counted while its clock runs. It listens to the bot by itself."""

    def __init__(self, entrant: Entrant, bot: Bot) -> None:
        self.elapsed_ms = 0
        """The game time for which the clock has run."""
        self.kills_seen = 0
        """Of any player by another, which the server's log must hold too."""
        self._earlier_points: Counter[Team] = Counter()  # of the games that a limit has ended
        self._points: dict[Team, int] = {}
        self._entrant = entrant
        self._bot = bot
        self._zero_ms: int | None = None  # the world's time at which `elapsed_ms` would have been 0
        self._steps = 0
        self._weapons: defaultdict[str, WeaponRecord] = defaultdict(WeaponRecord)
        bot.listeners.append(self._note_step)

    @property
    def is_running(self) -> bool:
        """Whether the clock runs."""
        return self._zero_ms is not None

    @property
    def team_points(self) -> dict[Team, int]:
        """What the game has told the bot of the teams' scores, over all its restarts."""
        return {team: points + self._earlier_points[team] for team, points in self._points.items()}

    def run_from(self, time_ms: int) -> None:
        """Start the clock at this time of the world's, or let it go on from there, one step later than it stood."""
        self._zero_ms = time_ms - self.elapsed_ms
        if self._steps:
            self._zero_ms -= STEP_MS

    def pause(self) -> None:
        """Stop the clock and the counting."""
        self._zero_ms = None

    def result(self, tally: Tally, error: str | None) -> PlayerResult:
        """Put these figures beside those from the server's log."""
        steps_due = self.elapsed_ms // STEP_MS + 1
        return PlayerResult.from_tally(
            tally,
            brain=self._entrant.brain,
            character=self._entrant.character,
            settings=self._entrant.settings,
            omniscient=self._entrant.omniscient,
            weapons=self._weapon_records(),
            missed_steps=max(0, steps_due - self._steps),
            brain_failures=self._bot.brain_failures,
            error=error,
        )

    def _weapon_records(self) -> dict[str, WeaponRecord]:
        records = {weapon: record.model_copy() for weapon, record in self._weapons.items()}
        if self._bot.link is None:
            return records
        for weapon, count in default_game().hosting().shot_counts(self._bot.link).items():
            if count.shots:
                record = records.setdefault(weapon, WeaponRecord())
                record.server_shots = count.shots
                record.server_hits = count.hits
        return records

    def _note_step(self, world: World, intent: Intent) -> None:
        if self._zero_ms is None:
            return
        self.elapsed_ms = world.time_ms - self._zero_ms
        for event in world.events:
            if isinstance(event, ShotResolved):
                self._note_shot(event)
            elif isinstance(event, Kill):
                self.kills_seen += not event.is_suicide
            elif isinstance(event, MapStarted) and self._steps:
                self._earlier_points.update(self._points)
                self._points = {}
        self._points = dict((self._bot.link.world if self._bot.link else world).team_scores)
        self._steps += 1

    def _note_shot(self, shot: ShotResolved) -> None:
        record = self._weapons[shot.weapon]
        record.shots += 1
        record.hits += shot.hit
        record.damage = round(record.damage + shot.damage, 1)
        record.self_damage = round(record.self_damage + shot.self_damage, 1)
        record.kills += shot.killed
