"""What the planner asks of the play for one kind of objective."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from botclient import Navigation, Objective, ObjectiveKind, Team, World
from brains.objectives.errands import Errands
from brains.objectives.roles import Role
from brains.plans import Plan


class Play(ABC):
    """Turns a role and the objectives as they stand into a duty."""

    def __init__(self, errands: Errands) -> None:
        self.errands = errands
        """What it makes its plans of."""

    @abstractmethod
    def suits(self, objectives: Sequence[Objective]) -> bool:
        """Tell whether these are the objectives that it plays."""

    @abstractmethod
    def duty(self, world: World, navigation: Navigation, role: Role, objectives: Sequence[Objective]) -> Plan | None:
        """Return where to go, or None to leave that to the wayfinder."""


def find(objectives: Sequence[Objective], kind: ObjectiveKind, scoring: Team) -> Objective | None:
    """Return the first objective of a kind by which a team scores."""
    return next((each for each in objectives if each.kind is kind and scoring in each.scores_for), None)
