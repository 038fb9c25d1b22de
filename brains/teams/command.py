"""`commander=sap`: this bot's place in the chain of command, and the strategy that it follows."""

from collections import deque
from collections.abc import Sequence
from typing import Any

from botclient import Display, World
from brains.notebook import Notebook
from brains.parts import Part, Stance
from brains.teams.radio import STRATEGIES, Order
from brains.teams.rounds import Round, map_started
from brains.teams.strategist import Strategist

DEFAULT_STRATEGY = "attack and defend"
_OBEDIENCE = 8.0  # temperatures: a leader with no opinion passes its order on 999 times in 1000
_PATIENCE_ROUNDS = 2.5  # a commander that is silent for longer is replaced
_TACTIC_RULES = {
    "hunting attack": {Stance.RUSH: 0.2},
    "critical attack": {Stance.RUSH: 0.1, Stance.RESTOCK: -0.3},
    "flanking attack": {Stance.RANGE: 0.2},
    "all defence": {Stance.RANGE: 0.2, Stance.RESTOCK: 0.1},
    "attack and defend": {Stance.RANGE: 0.1},
}


def rank_of(world: World) -> int:
    """Return our place among the team's clients, on which bots in different processes agree."""
    return sum(not mate.is_bot and mate.id < world.me.id for mate in world.teammates)


class Command(Part):
    """Every bot on a team follows orders. With a `commander` setting, the one with the lowest id also gives them."""

    def setup(self) -> None:
        self.strategy = DEFAULT_STRATEGY
        self.rounds: deque[tuple[str, float]] = deque(maxlen=10_000)
        """The strategy and the reward of each round so far."""
        self.to_say: str | None = None
        self._from_above: Order | None = None
        self._notebook: Notebook[Strategist] | None = None
        self._round: Round | None = None

    def observe(self, world: World) -> None:
        if map_started(world):
            self._from_above = self._round = self.radio.order = None
        if self._round:
            self._round.note(world)
        has_news = self._listen(world)
        is_over = (
            self._round
            and not self._from_above
            and world.time_ms - self._round.started_ms >= self.settings.sap.round_ms
        )
        if self._round is None or has_news or is_over:
            self._begin_round(world)

    def show(self, world: World, display: Display) -> None:
        if world.mode.has_teams:
            display.values("Orders", {"strategy": self.strategy, "stance": self.directive.stance or "its own choice"})
        for strategist in self._notebook.on_map(world).values() if self._notebook else ():
            display.series("Strategy weights", strategist.strategies, panel="strategies")
            display.series("Strategy weights", strategist.tactics, panel="tactics")

    def _squad(self, world: World) -> tuple[int, bool]:
        """Return our squad's number, and whether we lead it. The first rank is the commander's."""
        squad, place = divmod(rank_of(world) - 1, self.settings.sap.squad_size)
        return squad + 1, squad >= 0 and place == 0

    def _listen(self, world: World) -> bool:
        """Take in orders, and tell whether the one from above has changed."""
        settings, before = self.settings.sap, self._from_above
        for order in self.radio.orders(world):
            held = self._from_above
            if order.squad is not None:
                if order.squad == self._squad(world)[0] and (not held or order.time_ms >= held.time_ms):
                    self.strategy = order.strategy
            elif order.is_from_person or self._outranks(world, order, held):
                self._from_above = order
        if held := self._from_above:
            lasts_ms = settings.person_order_ms if held.is_from_person else _PATIENCE_ROUNDS * settings.round_ms
            if world.time_ms - held.time_ms > lasts_ms:
                self._from_above = None
        return self._from_above != before

    def _outranks(self, world: World, order: Order, held: Order | None) -> bool:
        if self.settings.commander != "none" and order.giver > world.me.id:
            return False
        return held is None or (not held.is_from_person and order.giver <= held.giver)

    def _begin_round(self, world: World) -> None:
        commander, order, now = self.settings.commander, self._from_above, world.time_ms
        strategist = self._strategist(world) if commander == "sap" else None
        if self._round and now - self._round.started_ms >= self.settings.sap.round_ms / 2:
            self.rounds.append((self.strategy, self._round.reward))
            if strategist and self._notebook:
                strategist.reinforce(self._round.reward)
                self._notebook.save()
        self._round = Round(now)
        squad, leads = self._squad(world)
        if strategist:
            decision = strategist.decide(order.strategy if order else None)
            if self.settings.tactics == "none":
                self.directive.stance = Stance(decision.tactic)
            passes_on = order is None or (leads and not order.is_from_person)
            self.strategy = decision.strategy if passes_on or order is None else order.strategy
        elif order:
            self.strategy = order.strategy
        else:
            fixed = DEFAULT_STRATEGY if commander == "none" else commander.replace("-", " ")
            self.strategy = self.rng.choice(STRATEGIES) if commander == "random" else fixed
        self.radio.order = None
        if commander != "none" and (order is None or self.strategy != order.strategy):
            self.radio.order = Order(self.strategy, world.me.id, now, squad if order else None)
            self.to_say = self.radio.order.as_chat() if self.radio.needs_chat(world) else None

    def _strategist(self, world: World) -> Strategist:
        if self._notebook is None:
            topic = f"commander.sap/{self.character.name}/{world.me.name}"
            self._notebook = Notebook(self.memory, topic, self._start, self._read, _write)
        return self._notebook.page_to_change(world, None)

    def _start(self, known: Sequence[Strategist]) -> Strategist:
        settings = self.settings.sap
        injection = {
            name: {name: _OBEDIENCE * settings.temperature} | {str(stance): bend for stance, bend in bends.items()}
            for name, bends in _TACTIC_RULES.items()
        }
        learning = settings.model_dump(include={"temperature", "epsilon", "strategy_step", "tactic_step"})
        return Strategist(STRATEGIES, [str(stance) for stance in Stance], injection, rng=self.rng, **learning)

    def _read(self, value: dict[str, Any]) -> Strategist:
        strategist = self._start(())
        strategist.restore(value)
        return strategist


def _write(strategist: Strategist) -> dict[str, Any]:
    lines = (
        ", ".join(f"{name} {weight:+.2f}" for name, weight in each.items())
        for each in (strategist.strategies, strategist.tactics)
    )
    return strategist.state() | {"summary": [f"after {strategist.rounds} rounds", *lines]}
