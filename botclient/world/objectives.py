"""What a match is played for, in a player's words: things to carry, places to hold, things to destroy, and rounds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

from botclient.world.things import NEVER, Flag, FlagState, Team
from botclient.world.vector import Vec3

BOTH_TEAMS = (Team.RED, Team.BLUE)
"""The `scores_for` of an objective that either team can score with."""


class ObjectiveKind(StrEnum):
    """What to do with an objective."""

    CARRY = "carry"
    """Take it to a drop-off. Touching one that scores only for the enemy denies it to them."""
    DROP_OFF = "drop-off"
    """Where things are carried to."""
    SOURCE = "source"
    """Where things to carry appear, one for each death."""
    HOLD = "hold"
    """A place that belongs to the team that touched it last."""
    DESTROY = "destroy"
    """Shoot it."""


@dataclass(frozen=True, slots=True)
class Objective:
    """One objective as it stands. It is a value: look it up anew in each step."""

    name: str
    """Such as "red_flag", "blue_skull", "red_obelisk" or "A". Only things to carry may share one."""
    kind: ObjectiveKind
    """What to do with it."""
    position: Vec3
    """Where it is, or where it or its carrier was last noticed. For a thing to destroy, where to aim."""
    scores_for: tuple[Team, ...] = BOTH_TEAMS
    """The teams that score by it."""
    team: Team = Team.FREE
    """Whose it is; for a place to hold, who holds it. FREE is nobody."""
    active: bool = True
    """False while it cannot score: a wreck, a place between rounds, or a base whose own flag is away."""
    home: Vec3 | None = None
    """Where a thing to carry belongs, if anywhere."""
    state: FlagState = FlagState.HOME
    """Whether a thing to carry is at home, carried or lying about."""
    carrier: int | None = None
    """The id of who carries it, if we know."""
    health: float = 1.0
    """The share that is left of a thing to destroy."""
    hold_ms: int = 0
    """For how long a team must hold all places at once to score; 0 where each scores by itself."""
    taken_ms: int = NEVER
    """The game time at which a place last changed hands."""


@dataclass(frozen=True, slots=True)
class Round:
    """The round under way, or about to start. Who dies in it stays dead until the next."""

    starts_at_ms: int
    """The game time at which its warm-up ends. Until then nobody can shoot, and a death costs nothing."""
    ends_at_ms: int | None = None
    """The game time at which the side with more survivors wins, if there is such a limit."""
    attackers: Team | None = None
    """The only team that may capture, where the teams take turns."""


class Mutator(StrEnum):
    """A server's twist on the rules."""

    INSTAGIB = "instagib"
    """Everyone has a railgun that kills with one hit, and there are no items."""
    ROCKETS = "rockets"
    """Everyone has only a rocket launcher, and there are no items."""
    VAMPIRE = "vampire"
    """Doing damage heals. It is known once we have been healed so."""
    REGENERATION = "regeneration"
    """Everyone heals with time. It is known once we have been healed so."""


def opposite(team: Team) -> Team:
    """Return the other of red and blue. Any other side is its own opposite."""
    return {Team.RED: Team.BLUE, Team.BLUE: Team.RED}.get(team, team)


def objectives_of_flags(flags: Mapping[Team, Flag], attackers: Team | None) -> Iterator[Objective]:
    """Yield each flag as a thing to carry, and the base of a team's flag as that team's drop-off."""
    for team, flag in flags.items():
        takers = BOTH_TEAMS if team is Team.FREE else (opposite(team),)
        yield Objective(
            flag.name,
            ObjectiveKind.CARRY,
            flag.position,
            tuple(taker for taker in takers if attackers in (None, taker)),
            team,
            home=flag.home,
            state=flag.state,
            carrier=flag.carrier,
        )
        if team is not Team.FREE:
            is_home = flag.state is FlagState.HOME
            yield Objective(f"{team}_base", ObjectiveKind.DROP_OFF, flag.home, (team,), team, active=is_home)
