"""Which zones of a map see each other, by one of the server's traces for each pair."""

import itertools

import numpy as np

from botclient.games.unreal import units
from botclient.games.unreal.chart import Chart
from protocol.gamebots.commands import Trace
from protocol.gamebots.messages import Traced


class Survey:
    """A pair that is never answered counts as hidden."""

    def __init__(self, chart: Chart) -> None:
        self._eyes = [units.unreal_point(centre.raised(units.EYE_HEIGHT)) for centre in chart.zone_centres]
        self.sight = np.eye(len(self._eyes), dtype=np.bool_)
        self.unanswered = {f"S{a}_{b}": (a, b) for a, b in itertools.combinations(range(len(self._eyes)), 2)}

    def questions(self) -> list[Trace]:
        return [Trace(id=name, from_=self._eyes[a], to=self._eyes[b]) for name, (a, b) in self.unanswered.items()]

    def take(self, answer: Traced) -> bool:
        """Tell whether the trace was one of the survey's."""
        pair = self.unanswered.pop(answer.id, None)
        if pair:
            self.sight[pair] = self.sight[pair[::-1]] = not answer.result
        return pair is not None
