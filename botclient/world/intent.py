"""What a brain asks for, and what the body makes of it."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from botclient.world.things import Item, Player
from botclient.world.vector import ZERO, Vec3


class Pace(Enum):
    """How to travel to a goal."""

    NORMAL = "normal"
    """As fast as is safe and free. A rocket jump is made only where there is no other way."""
    HASTE = "haste"
    """The same, and with any rocket jump that saves over 2 s."""
    QUIET = "quiet"
    """With no jump that the way does not need, as others hear jumps and landings."""


class Keys(NamedTuple):
    """One step at the keyboard and mouse."""

    forward: float = 0.0
    """From -1 to 1, along the view."""
    left: float = 0.0
    """From -1 to 1."""
    yaw_turn_deg: float = 0.0
    """To the left. It moves the target of the hand, which gets there at its character's pace."""
    pitch_turn_deg: float = 0.0
    """Upward."""


@dataclass(slots=True)
class Intent:
    """A brain's wishes for one step. All are optional, and none carries over to the next step."""

    goal: Vec3 | Item | Player | None = None
    """Where to go. The body finds the way."""
    move: Vec3 | None = None
    """A direction to move in, of length up to 1, whatever the view. It overrides `goal` for this step."""
    aim: Player | Item | Vec3 | None = None
    """What to look at. A player is led as the weapon needs. With nothing, the bot looks where it goes."""
    fire: bool = False
    """With a player as `aim`, fire once the aim is on it; otherwise fire at once."""
    lead: float = 1.0
    """The share of a player's predicted movement that a missile allows for: 0 for none, 1 for all."""
    at_feet: bool = False
    """Aim splash weapons at the floor under a player."""
    weapon: str | None = None
    """By name. With none, or an empty one, the bot holds its character's favourite."""
    jump: bool = False
    """Jump, or swim up."""
    crouch: bool = False
    """Crouch, or swim down."""
    use: bool = False
    """Use the holdable item."""
    careful: bool = True
    """Let the body refuse a move into a hazard, a missile into a nearby wall, and a shot at a team-mate."""
    say: str | None = None
    """A line of chat to everyone."""
    say_team: str | None = None
    """A line of chat to our team."""
    reason: str = ""
    """Why, in a few words, for logs and replays."""
    alt_fire: bool = False
    """With `fire`, use the weapon's alternate fire. This and the next two do nothing in a game that lacks them."""
    dodge: bool = False
    """Leap along the move."""
    double_jump: bool = False
    """Jump, and again at the top."""
    respawn: bool = False
    """Die, and start a new life: the way out of a trap. It counts as a suicide."""
    aim_offset: Vec3 = ZERO
    """With a player as `aim`, aim as if it stood this many game units from its `position`."""
    pace: Pace = Pace.NORMAL
    """How to travel to `goal`."""
    keys: Keys | None = None
    """Move and turn by hand. Then only `fire`, `jump`, `crouch`, `use` and `weapon` count besides, with no help."""


class Controls(NamedTuple):
    """A player's controls for one step, in no game's units."""

    move: Vec3 = ZERO
    """A direction in the world, of length up to 1, whatever the view."""
    yaw_deg: float = 0.0
    """Where to look, anticlockwise from +X."""
    pitch_deg: float = 0.0
    """Where to look, upward from level."""
    fire: bool = False
    """Hold the trigger."""
    jump: bool = False
    """Jump, or swim up."""
    crouch: bool = False
    """Crouch, or swim down."""
    use: bool = False
    """Use the holdable item."""
    weapon: str = ""
    """The name of the weapon to hold. If empty, the one in hand is kept."""
    alt_fire: bool = False
    """As in `Intent`."""
    dodge: bool = False
    """As in `Intent`."""
    double_jump: bool = False
    """As in `Intent`."""
    respawn: bool = False
    """As in `Intent`."""
