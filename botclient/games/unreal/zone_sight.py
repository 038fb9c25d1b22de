"""Which zones of a map see each other, by one of the server's traces for each pair."""

import itertools

import numpy as np

from botclient.games.unreal import units
from botclient.games.unreal.nav_layout import NavLayout
from protocol.gamebots.commands import Trace
from protocol.gamebots.messages import Traced


class ZoneSight:
    """Surveys which zones see each other. A pair that is never answered counts as hidden."""

    def __init__(self, layout: NavLayout) -> None:
        self._eyes = [units.unreal_point(centre.raised(units.EYE_HEIGHT)) for centre in layout.zone_centres]
        self.sight = np.eye(len(self._eyes), dtype=np.bool_)
        """For each pair of zones, whether they see each other."""
        self.unanswered = {f"S{a}_{b}": (a, b) for a, b in itertools.combinations(range(len(self._eyes)), 2)}
        """The pairs that are still open, by the id of their trace."""

    def questions(self) -> list[Trace]:
        """Return a trace for each pair that is still open."""
        return [Trace(id=name, from_=self._eyes[a], to=self._eyes[b]) for name, (a, b) in self.unanswered.items()]

    def take(self, answer: Traced) -> bool:
        """Tell whether the trace was one of the survey's."""
        pair = self.unanswered.pop(answer.id, None)
        if pair:
            self.sight[pair] = self.sight[pair[::-1]] = not answer.result
        return pair is not None
