"""Our standing on the server: asking for a team, and telling the user what the server does to our team or name."""

from botclient.games.link import JoinOptions
from botclient.logs import log
from botclient.text import plain
from botclient.world.mode import Mode
from botclient.world.state import World
from botclient.world.things import NEVER, Player, Team

_TEAM_RETRY_MS = 6000  # the game allows one change in five seconds
_MAX_QUOTED_CHARS = 200
_SPECTATOR = Team.SPECTATOR  # Python 3.11 is slow to find a member


class Standing:
    """Each thing is told once, and the bot goes on asking for its team, which may have room later."""

    def __init__(self, world: World, options: JoinOptions) -> None:
        self._world = world
        self._options = options
        self._told: set[str] = set()
        self._asked_ms = NEVER
        self._asked_for: Team | None = None
        self._answer = ""

    def start_map(self) -> None:
        self._asked_ms, self._asked_for = NEVER, None

    def read_command(self, words: list[str]) -> None:
        """The game gives its reason for a refusal in the middle of the screen."""
        if self._asked_for and not self._answer and words[0] == "cp":
            self._answer = plain(" ".join(words[1:]))[:_MAX_QUOTED_CHARS]

    def check_name(self, own: Player) -> None:
        if own.name != plain(self._options.name):
            self._tell("the server changed our name, which may be taken, too long or not allowed", name=own.name)

    def team_command(self, own: Player) -> str | None:
        """Return the command that asks for our team, if it is time to send one."""
        now_ms = self._world.time_ms
        team = self._team_to_join(own)
        if team is None:
            self._asked_for = None
            return None
        if now_ms - self._asked_ms < _TEAM_RETRY_MS:
            return None
        if team is self._asked_for:
            refusal = "the server keeps us out of the game" if team is Team.FREE else f"the server refuses team {team}"
            self._tell(refusal, team=str(own.team), answer=self._answer or "none")
        self._asked_ms, self._asked_for, self._answer = now_ms, team, ""
        return f"team {team}"

    def _team_to_join(self, own: Player) -> Team | None:
        """Return the team to ask for, where FREE lets the server choose. A duel's queue moves by itself."""
        mode, wanted = self._world.mode, self._options.team
        is_spectator = _SPECTATOR in (own.team, self._world.me.team)  # AfterShock lists a new spectator as playing
        if wanted is _SPECTATOR or (wanted is None and not is_spectator):
            return None
        if wanted in (Team.RED, Team.BLUE):
            if mode.has_teams:
                return wanted if own.team is not wanted else None
            self._tell(f"the server's game has no team {wanted}", mode=str(mode))
        return Team.FREE if is_spectator and mode is not Mode.DUEL else None

    def _tell(self, what: str, **details: str) -> None:
        if what not in self._told:
            self._told.add(what)
            log.warning(what, bot=self._options.name, **details)
