"""The world model: all that a bot knows at one moment."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from botclient.world.events import Chat, Event
from botclient.world.mode import Mode as Mode
from botclient.world.navigation import Navigation, Trip
from botclient.world.objectives import Mutator, Objective, Round, objectives_of_flags
from botclient.world.open_ground import OpenGround
from botclient.world.selection import Items, Players, Selection
from botclient.world.terrain import Motion, Terrain
from botclient.world.things import Flag, Item, Me, Player, Projectile, Team
from botclient.world.weapon import Weapon

STEP_MS = 50
"""The game time from one step of a brain to the next."""
KEPT_CHAT_LINES = 100
"""The length of `World.chat`."""

_ENEMY_TEAMS = {
    Team.FREE: (Team.FREE, Team.RED, Team.BLUE),
    Team.RED: (Team.FREE, Team.BLUE),
    Team.BLUE: (Team.FREE, Team.RED),
    Team.SPECTATOR: (Team.FREE, Team.RED, Team.BLUE),
}

SomeEvent = TypeVar("SomeEvent", bound=Event)
"""Any one kind of event."""


class Latency(NamedTuple):
    """How far ahead of what we see our next shot takes effect."""

    command_ms: int = 0
    """Game time that passes before the server runs our next command. A missile starts then."""
    hitscan_ms: int = 0
    """Where targets stand for an instant shot, relative to what we see. Negative if the server rewinds further."""
    beam_ms: int = 0
    """The same for a lightning gun."""


@dataclass(slots=True, eq=False)
class World:
    """What the bot knows. It is updated in place between a brain's steps, and never during one."""

    game: str = ""
    """The game's name, such as "quake3" or "unreal"."""
    map_name: str = ""
    """The map's name, as the server spells it."""
    match_id: str = ""
    """The same for all clients of one match on one server, and new after a restart. Empty if the game cannot tell."""
    mode: Mode = Mode.FFA
    """The kind of match."""
    time_ms: int = 0
    """Game time. It runs with the server, whatever its speed, and may go back when a map starts."""
    playing: bool = True
    """False while spectating, and between matches."""
    me: Me = field(default_factory=Me)
    """The bot's own player."""
    weapons: Mapping[str, Weapon] = field(default_factory=dict)
    """The game's weapon table, by name."""
    terrain: Terrain = field(default_factory=OpenGround)
    """The solid map, for traces and trial moves. Where there is no map, it is a level floor."""
    navigation: Navigation | None = None
    """The map's nav graph. None only where there is no map, as in the replay of one that is not installed."""
    trip: Trip | None = None
    """How the way to the last step's goal stands."""
    latency: Latency = field(default_factory=Latency)
    """How far ahead of what we see our next shot takes effect."""
    events: list[Event] = field(default_factory=list)
    """All that happened since the brain's last step."""
    chat: deque[Chat] = field(default_factory=lambda: deque(maxlen=KEPT_CHAT_LINES))
    """The last 100 lines of chat, the oldest first."""
    team_scores: dict[Team, int] = field(default_factory=dict)
    """Each team's score, in a mode that has teams."""
    flags: dict[Team, Flag] = field(default_factory=dict)
    """In a mode that has flags, by the team that each belongs to."""
    players_by_id: dict[int, Player] = field(default_factory=dict)
    """What `players` lists, for looking one up."""
    items_by_id: dict[int, Item] = field(default_factory=dict)
    """What `items` lists, for looking one up."""
    projectiles_by_id: dict[int, Projectile] = field(default_factory=dict)
    """What `projectiles` lists, for looking one up."""
    exact_motion: Motion | None = None
    """Set by a game that knows more of our movement than `me` shows."""
    known_objectives: tuple[Objective, ...] = ()
    """What `objectives` lists besides the flags and their bases."""
    round: Round | None = None
    """In a mode that has rounds, the present one."""
    mutators: frozenset[Mutator] = frozenset()
    """The server's twists on the rules. `weapons` and `items` already show them."""

    @property
    def objectives(self) -> Selection[Objective]:
        """All that there is to carry, hold or destroy, and the places that things are carried from and to."""
        of_flags = objectives_of_flags(self.flags, self.round.attackers if self.round else None)
        return Selection([*of_flags, *self.known_objectives], self.me.position)

    @property
    def is_warm_up(self) -> bool:
        """Whether a round has yet to start, so that nobody can shoot."""
        return self.round is not None and self.time_ms < self.round.starts_at_ms

    @property
    def motion(self) -> Motion:
        """Our movement, as `terrain.simulate` takes it."""
        return self.exact_motion or Motion(self.me.position, self.me.velocity, self.me.on_ground)

    @property
    def players(self) -> Players:
        """Everyone else on the server, spectators included."""
        return Players(self.players_by_id.values(), self.me.position)

    @property
    def enemies(self) -> Players:
        """Those who play against us, whether or not we know where they are."""
        others = _ENEMY_TEAMS[self.me.team]
        return Players([player for player in self.players_by_id.values() if player.team in others], self.me.position)

    @property
    def teammates(self) -> Players:
        """The others on our team. There are none in a mode without teams."""
        return self.players.where(lambda player: player.team is self.me.team and player.team is not Team.FREE)

    @property
    def items(self) -> Items:
        """The places where items appear, and the dropped items that we know of."""
        return Items(self.items_by_id.values(), self.me.position)

    @property
    def projectiles(self) -> Selection[Projectile]:
        """Missiles in flight that we have seen or fired."""
        return Selection(self.projectiles_by_id.values(), self.me.position)

    @property
    def scores(self) -> dict[int, int]:
        """Each playing player's score by id, ours included, best first."""
        everyone: list[Me | Player] = [self.me, *self.players_by_id.values()]
        ranked = sorted(everyone, key=lambda player: -player.score)
        return {player.id: player.score for player in ranked if player.team is not Team.SPECTATOR}

    def is_enemy(self, player: Player) -> bool:
        """Tell whether a player plays against us."""
        return player.team in _ENEMY_TEAMS[self.me.team]

    def name_of(self, player_id: int | None) -> str:
        """Return the name for an id, ours included. None, as in `Kill.killer`, is "the world"."""
        if player_id is None:
            return "the world"
        player = self.me if player_id == self.me.id else self.players_by_id.get(player_id)
        return player.name if player else f"player {player_id}"

    def events_of(self, kind: type[SomeEvent]) -> list[SomeEvent]:
        """Return this step's events of one type: `for kill in world.events_of(Kill)`."""
        return [event for event in self.events if isinstance(event, kind)] if self.events else []
