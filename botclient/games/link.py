"""What the bot's loop needs from a game."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol, Self, runtime_checkable

from botclient.games.party import Party
from botclient.world.intent import Controls
from botclient.world.state import World
from botclient.world.things import Team

DEFAULT_NAME = "botclient"
_IDENTITY_BYTES = 16


@dataclass(frozen=True, slots=True)
class JoinOptions:
    """How to join a server."""

    name: str = DEFAULT_NAME
    """The bot's name in the game."""
    team: Team | None = None
    """The team to ask for; with None the server chooses."""
    password: str = ""
    """The server's password for players, if it has one."""
    data: Path | None = None
    """The folder of the game's files; found by itself if None."""
    omniscient: bool = False
    """Show the brain all that the server sends, also behind walls and behind its back."""
    connect_timeout_s: float = 30.0
    """Wall seconds to wait for the server to let us in."""
    silence_timeout_s: float = 8.0
    """Wall seconds without a word from the server, after which the session ends with `TimedOut`."""
    source_host: str | None = None
    """The local address to send from."""
    progress: Callable[[str, float], None] | None = None
    """Told of each stage of loading a map, and how much of it is done, from 0 to 1."""
    record: Path | None = None
    """Where to record the session: a `.pcap` capture, or a demo such as `.dm_71`; for GameBots, a `.gamebots` file."""
    record_appends: bool = False
    """Add to that recording in place of replacing it, as a bot does when it rejoins."""
    identity: str = field(default_factory=lambda: secrets.token_hex(_IDENTITY_BYTES).upper())
    """32 hex digits, different for each bot. With the same ones, a bot that rejoins gets its old slot back."""
    ruleset: str | None = None
    """Which game code the server runs, such as "team-arena". With None it is told from what the server sends."""
    download: bool = False
    """Fetch the files that the server offers and we lack, into the user's cache."""
    model: str | None = None
    """How the bot looks, in the game's own words, such as "sarge/indigo". None is the game's usual."""
    party: Party | None = None
    """The bots that it came with. Without one it takes no part in votes."""
    goodbye_timeout_s: float = 0.0
    """Wall seconds to wait, on leaving, for the server to confirm it. A missed goodbye leaves the slot taken."""

    def __repr__(self) -> str:
        return f"JoinOptions(name={self.name!r})"  # keeps the password out of logs and tracebacks


class GameLink(Protocol):
    """One session with a server. Entering joins and leaving leaves; both may raise `ConnectionFailed`.

    It may count in `steps_skipped` the steps that `advance` passed over, so that the user is warned of them.
    """

    @property
    def world(self) -> World:
        """What the bot knows. It is one object for the whole session, which `advance` updates."""

    async def __aenter__(self) -> Self: ...

    async def __aexit__(self, *exception: object) -> None: ...

    async def advance(self) -> None:
        """Wait until a brain's next step is due, and bring the world up to date. It changes at no other time."""

    async def act(self, controls: Controls) -> None:
        """Answer the step. Respawning is the link's business."""

    def say(self, text: str, team_only: bool = False) -> None:
        """Queue a line of chat."""


class Room(NamedTuple):
    """How many a server takes, and where its match stands."""

    slots: int
    """The most clients."""
    private_slots: int
    """So many of the lowest player ids are kept for those who have a second password."""
    game_places: int
    """The most who can play at once, beside those who watch; 0 if the slots are the only limit."""
    map_id: str = ""
    """New each time that the server loads a map."""
    is_intermission: bool = False
    """Whether the match is over, and the scores are shown."""


@runtime_checkable
class FillingLink(GameLink, Protocol):
    """A link with what `botclient fill` needs besides."""

    @property
    def room(self) -> Room:
        """How things stand on the server."""

    def change_team(self, team: Team) -> None:
        """Ask for another team, once."""
