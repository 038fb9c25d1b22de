"""What a move is given, what it returns, and what it may do."""

from typing import ClassVar, NamedTuple

from botclient.body.manner import PLAIN_RUN, Manner
from botclient.body.progress import Progress
from botclient.body.route import LinkRules
from botclient.body.safety import brake, keep_safe
from botclient.world.navigation import Link, Navigation, Trip, TripStatus
from botclient.world.terrain import Motion, Style, Terrain
from botclient.world.vector import ZERO, Vec3


class Steering(NamedTuple):
    """What to do in one step of a trip."""

    trip: Trip
    """How the trip stands."""
    move: Vec3 = ZERO
    """The direction to move in, of length up to 1."""
    jump: bool = False
    """Whether to press jump."""
    crouch: bool = False
    """Whether to crouch."""
    ahead: Vec3 | None = None
    """A good place to look, if the brain names none."""
    look_at: Vec3 | None = None
    """Where the bot must look for the move to work."""
    shoot: bool = False
    """Whether to fire at `look_at`."""
    committed: bool = False
    """Whether anything else would spoil the move. The follower then resumes it in the next step."""
    strafes: bool = False
    """Whether the move gains speed by its angle to the velocity, so that an error of the hand tells."""
    blasts: bool = False
    """Whether to hold the weapon for a rocket jump, and to fire it together with `jump`."""


class Context(NamedTuple):
    """All that a move may read in one step, and the progress that it may change."""

    time_ms: int
    """The game time."""
    motion: Motion
    """How the bot moves now."""
    terrain: Terrain
    """The solid map."""
    navigation: Navigation
    """This bot's view of the nav graph."""
    goal: Vec3
    """Where the trip leads."""
    progress: Progress
    """The route, and how well it has gone."""
    manner: Manner = PLAIN_RUN
    """How the bot travels."""

    @property
    def position(self) -> Vec3:
        """Where the bot is."""
        return self.motion.position

    def trip_under_way(self) -> Trip:
        """Return a trip that is moving, along what is left of the route."""
        route = self.progress.route
        return Trip(self.goal, TripStatus.MOVING, route.path if route else ())

    def excuse_delay(self) -> None:
        """Say that the time so far does not count against the trip."""
        self.progress.headway.excuse(self.position)


class Move(LinkRules):
    """Travels one link of one route. A subclass overrides only what sets it apart.

    The follower runs to the start of the link by itself. On the way it calls `prepare` and then `start` in each step,
    and takes the first steering that they return. After a committed one it calls only `resume`, until it ends.
    """

    approach_style: ClassVar[Style] = Style.ARRIVE
    """How to run to the start of the link."""

    def __init__(self, link: Link) -> None:
        self.link = link
        """The link to travel."""
        self.airborne = False
        """Whether the bot has left the ground, so that the move must be finished even if the goal is dropped."""

    def prepare(self, now: Context) -> Steering | None:
        """Steer while the link is up to `notice_links` ahead, or return None to run on."""
        return None

    def start(self, now: Context) -> Steering | None:
        """Steer when the link is the next one and no door shuts it, or return None to run on."""
        return None

    def resume(self, now: Context) -> Steering | None:
        """Go on with a committed move, or return None when it is over."""
        return None

    def is_launched(self, motion: Motion) -> bool:
        """Tell whether the pad or teleporter at the end of the link has just thrown the bot."""
        return False

    def touches_end_in_air(self, motion: Motion) -> bool:
        """Tell whether the link ends at a place in the air, and the bot touches it."""
        return False


def stand(now: Context, trip: Trip) -> Steering:
    """Return the steering that stops the bot where it is safe."""
    motion = now.motion
    move, jump = keep_safe(now.terrain, motion, brake(motion) if motion.on_ground else ZERO)
    return Steering(trip, move, jump)
