"""Evidence about each opponent, as running means that start at a prior, forget slowly, and are kept in the memory."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from botclient import Memory, World
from brains.opponent_models import OpponentModels

Floats = NDArray[np.float64]
"""A row of numbers."""

SAVE_CHECK_MS = 1000
"""How often a learner needs to call `save_if_due`."""
_STORED_DECIMALS = 4


@dataclass(slots=True)
class Tally:
    """Several quantities, each summed over the time for which they were watched."""

    totals: Floats
    """Each quantity times its seconds."""
    seconds: float = 0.0
    """How much evidence there is."""

    def mean(self, prior: ArrayLike, prior_s: float) -> Floats:
        """Return the means, where the prior counts as `prior_s` seconds of evidence."""
        return (self.totals + np.multiply(prior, prior_s)) / (self.seconds + prior_s)

    def forget_beyond(self, most_s: float) -> None:
        """Keep the means, but let them count for at most this long."""
        if self.seconds > most_s:
            self.totals *= most_s / self.seconds
            self.seconds = most_s


Tallies = dict[str, Tally]
"""All that one learner knows of one opponent, by the name of the situation."""


def _copy(tallies: Tallies) -> Tallies:
    return {situation: Tally(tally.totals.copy(), tally.seconds) for situation, tally in tallies.items()}


class OpponentTallies:
    """One learner's tallies for each opponent, on any map. Each tally has the quantities that `columns` names.

    A tally keeps `kept_s` seconds of evidence, so that it follows an opponent who changes. A new opponent starts with
    the others' evidence, worth at most `pooled_s`. `explain` puts one opponent's tallies into words, for the memory.
    Without `learn`, every tally stays empty.
    """

    def __init__(
        self,
        memory: Memory,
        topic: str,
        columns: Sequence[str],
        *,
        learn: bool,
        kept_s: float,
        pooled_s: float,
        explain: Callable[[Tallies], list[str]],
    ) -> None:
        self._columns = list(columns)
        self._learn = learn
        self._kept_s = kept_s
        self._pooled_s = pooled_s
        self._explain = explain
        self._models: OpponentModels[Tallies] = OpponentModels(
            memory,
            topic,
            blend=self._pool,
            read=self._read,
            write=self._write,
            recall=learn,
            for_each_map=False,
            copy=_copy,
        )

    def of(self, world: World, opponent: int | None) -> Tallies:
        """Return what is known of an opponent. None stands for anyone."""
        return self._models.model_for(world, opponent)

    def met(self, world: World) -> Mapping[str, Tallies]:
        """Return what is known of each present enemy of whom something was learned, by name."""
        known = self._models.on_map(world)
        return {enemy.name: known[enemy.name] for enemy in world.enemies if enemy.name in known}

    def tally(self, tallies: Tallies, situation: str) -> Tally:
        """Return the tally of a situation, or an empty one."""
        return tallies.get(situation) or Tally(np.zeros(len(self._columns)))

    def to_train(self, world: World, opponent: int) -> Tallies:
        """Return what is known of an opponent, for a caller that adds evidence by itself."""
        return self._models.model_to_train(world, opponent)

    def add(self, world: World, opponent: int, situation: str, totals: ArrayLike, seconds: float) -> None:
        """Add evidence."""
        if not self._learn:
            return
        tallies = self._models.model_to_train(world, opponent)
        tally = tallies[situation] = self.tally(tallies, situation)
        tally.totals += np.asarray(totals)
        tally.seconds += seconds
        tally.forget_beyond(self._kept_s)

    def save_if_due(self, world: World) -> None:
        """Store a little of what has changed."""
        self._models.save_if_due(world)

    def save(self) -> None:
        """Store all that has changed."""
        self._models.save()

    def _pool(self, known: Sequence[Tallies]) -> Tallies:
        alike = defaultdict(list)
        for tallies in known:
            for situation, tally in tallies.items():
                alike[situation].append(tally)
        pooled: Tallies = {}
        for situation, group in alike.items():
            totals = np.add.reduce([tally.totals for tally in group])
            pooled[situation] = Tally(totals, sum(tally.seconds for tally in group))
            pooled[situation].forget_beyond(self._pooled_s)
        return pooled

    def _read(self, value: dict[str, Any]) -> Tallies:
        if value["columns"] != self._columns:
            raise ValueError(f"the columns are not {self._columns}")
        tallies = {}
        for situation, stored in dict(value["tallies"]).items():
            tally = Tally(np.array(stored["totals"], dtype=np.float64), float(stored["seconds"]))
            numbers = np.append(tally.totals, tally.seconds)
            if tally.totals.shape != (len(self._columns),) or not np.isfinite(numbers).all() or numbers.min() < 0:
                raise ValueError(f"a tally has {len(self._columns)} totals and its seconds, finite and not negative")
            tallies[situation] = tally
        return tallies

    def _write(self, tallies: Tallies) -> dict[str, Any]:
        stored = {
            situation: {
                "totals": tally.totals.round(_STORED_DECIMALS).tolist(),
                "seconds": round(tally.seconds, _STORED_DECIMALS),
            }
            for situation, tally in sorted(tallies.items())
        }
        return {"columns": self._columns, "tallies": stored, "summary": self._explain(tallies)}
