"""What the follower and its moves share about one trip."""

from dataclasses import dataclass, field

from botclient.body.headway import Headway
from botclient.body.route import Route
from botclient.world.navigation import Link, Navigation

MAX_FAILURES = 4
"""A trip is stuck after this many."""


@dataclass(slots=True)
class Progress:
    """The route of a trip, and how well it has gone."""

    route: Route | None = None
    """Set it to None to have the way planned anew."""
    headway: Headway = field(default_factory=Headway)
    """Whether the bot is getting anywhere."""
    failures: int = 0
    """How often the way to this goal has gone wrong."""
    just_hit: bool = False
    """Whether a hit knocked the bot in this step, which is no fault of a link."""

    def fail(self, link: Link | None, navigation: Navigation) -> None:
        """Count a failure, shun the link that is to blame, and have the way planned anew."""
        if link:
            navigation.mark_down(link)
        self.failures += 1
        self.route = None
        self.headway.forget_time_left()
