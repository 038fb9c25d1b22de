"""This bot's place in the chain of command, and the strategy that it follows."""

import random
from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any

from botclient import Display, Memory, World
from brains.game_time import map_started
from brains.opponent_models import OpponentModels
from brains.plans import Directive, Stance
from brains.teams.radio import STRATEGIES, Order, Radio
from brains.teams.rounds import KEPT_ROUNDS, Round
from brains.teams.settings import Commander, SapSettings
from brains.teams.strategist import Strategist

DEFAULT_STRATEGY = "attack and defend"
"""What a team does with no commander."""

_OBEDIENCE = 8.0  # temperatures: a leader with no opinion passes its order on 999 times in 1000
_PATIENCE_ROUNDS = 2.5  # a commander that is silent for longer is replaced
_STANCE_BIASES = {  # what each order adds to the weights of the stances
    "hunting attack": {Stance.RUSH: 0.2},
    "critical attack": {Stance.RUSH: 0.1, Stance.RESTOCK: -0.3},
    "flanking attack": {Stance.RANGE: 0.2},
    "all defence": {Stance.RANGE: 0.2, Stance.RESTOCK: 0.1},
    "attack and defend": {Stance.RANGE: 0.1},
}


def rank_of(world: World) -> int:
    """Return our place among the team's clients, from 0. Bots in different processes agree on it."""
    return sum(not mate.is_bot and mate.id < world.me.id for mate in world.teammates)


class ChainOfCommand:
    """Follows orders, as every bot on a team does. With a `commander`, the bot with the lowest id also gives them.

    With `sets_stance`, a learning commander also picks the stance. What it learns is kept under `character_name`.
    """

    def __init__(
        self,
        settings: SapSettings,
        *,
        commander: Commander,
        sets_stance: bool,
        character_name: str,
        rng: random.Random,
        memory: Memory,
        directive: Directive,
        radio: Radio,
    ) -> None:
        self._settings = settings
        self._commander = commander
        self._sets_stance = sets_stance
        self._character_name = character_name
        self._rng = rng
        self._memory = memory
        self._directive = directive
        self._radio = radio
        self.strategy = DEFAULT_STRATEGY
        """The strategy that this bot follows now."""
        self.rounds: deque[tuple[str, float]] = deque(maxlen=KEPT_ROUNDS)
        """The strategy and the reward of each round so far."""
        self.to_say: str | None = None
        """An order that is waiting to be said in team chat."""
        self._from_above: Order | None = None
        self._models: OpponentModels[Strategist] | None = None
        self._round: Round | None = None

    def observe(self, world: World) -> None:
        """Take in orders, and begin a new round when one comes or the last is over."""
        if map_started(world):
            self._from_above = self._round = self._radio.order = None
        if self._round:
            self._round.note(world)
        order_before = self._from_above
        self._listen(world)
        if self._from_above != order_before or self._is_round_over(world):
            self._end_round(world)
            self._begin_round(world)

    def show(self, world: World, display: Display) -> None:
        """Publish the orders in force, and plot what has been learned."""
        if world.mode.has_teams:
            display.values("Orders", {"strategy": self.strategy, "stance": self._directive.stance or "its own choice"})
        if self._models is None:
            return
        for strategist in self._models.on_map(world).values():
            display.series("Strategy weights", strategist.strategies, panel="strategies")
            display.series("Strategy weights", strategist.tactics, panel="tactics")

    def _squad(self, world: World) -> int:
        """Return our squad's number, from 1. The commander, who has the first rank, gets 0."""
        return (rank_of(world) - 1) // self._settings.squad_size + 1

    def _leads_squad(self, world: World) -> bool:
        rank = rank_of(world)
        return rank > 0 and (rank - 1) % self._settings.squad_size == 0

    def _listen(self, world: World) -> None:
        for order in self._radio.orders(world):
            if order.squad is not None:
                self._hear_squad_order(world, order)
            elif order.is_from_person or self._outranks_held_order(world, order):
                self._from_above = order
        held = self._from_above
        if held and world.time_ms - held.time_ms > self._lifetime_ms(held):
            self._from_above = None

    def _hear_squad_order(self, world: World, order: Order) -> None:
        is_outdated = self._from_above is not None and order.time_ms < self._from_above.time_ms
        if order.squad == self._squad(world) and not is_outdated:
            self.strategy = order.strategy

    def _outranks_held_order(self, world: World, order: Order) -> bool:
        if self._commander != "none" and order.giver > world.me.id:
            return False
        held = self._from_above
        return held is None or (not held.is_from_person and order.giver <= held.giver)

    def _lifetime_ms(self, order: Order) -> float:
        if order.is_from_person:
            return self._settings.person_order_ms
        return _PATIENCE_ROUNDS * self._settings.round_ms

    def _is_round_over(self, world: World) -> bool:
        if self._round is None:
            return True
        if self._from_above:  # then the next order ends it
            return False
        return world.time_ms - self._round.started_ms >= self._settings.round_ms

    def _end_round(self, world: World) -> None:
        """Learn from the round, unless it was cut too short to tell anything."""
        if self._round is None or world.time_ms - self._round.started_ms < self._settings.round_ms / 2:
            return
        self.rounds.append((self.strategy, self._round.reward))
        if self._commander == "sap" and self._settings.learn:
            models = self._open_models(world)
            models.model_to_train(world, None).reinforce(self._round.reward)
            models.save()

    def _begin_round(self, world: World) -> None:
        self._round = Round(world.time_ms)
        self.strategy = self._choose_strategy(world)
        self._radio.order = None
        order = self._from_above
        if self._commander == "none" or (order and order.strategy == self.strategy):
            return
        squad = self._squad(world) if order else None
        self._radio.order = Order(self.strategy, world.me.id, world.time_ms, squad)
        self.to_say = self._radio.order.as_chat() if self._radio.needs_chat(world) else None

    def _choose_strategy(self, world: World) -> str:
        if self._commander == "sap":
            return self._ask_strategist(world)
        if self._from_above:
            return self._from_above.strategy
        if self._commander == "random":
            return self._rng.choice(STRATEGIES)
        if self._commander == "none":
            return DEFAULT_STRATEGY
        return self._commander.replace("-", " ")

    def _ask_strategist(self, world: World) -> str:
        """Return the strategy, and set the stance. Only a squad's leader may depart from an order, and a bot's only."""
        order = self._from_above
        strategist = self._open_models(world).model_to_train(world, None)
        choice = strategist.decide(order.strategy if order else None)
        if self._sets_stance:
            self._directive.stance = Stance(choice.tactic)
        if order and (order.is_from_person or not self._leads_squad(world)):
            return order.strategy
        return choice.strategy

    def _open_models(self, world: World) -> OpponentModels[Strategist]:
        if self._models is None:  # the topic holds our name, which only the server can tell
            topic = f"commander.sap/{self._character_name}/{world.me.name}"
            self._models = OpponentModels(
                self._memory, topic, blend=self._start, read=self._read, write=_write, recall=self._settings.learn
            )
        return self._models

    def _start(self, known: Sequence[Strategist]) -> Strategist:
        """Return a strategist that knows nothing: what works on one map says little about another."""
        settings = self._settings
        injection = {}
        for strategy, biases in _STANCE_BIASES.items():
            injection[strategy] = {str(stance): bias for stance, bias in biases.items()}
            injection[strategy][strategy] = _OBEDIENCE * settings.temperature
        return Strategist(
            STRATEGIES,
            [str(stance) for stance in Stance],
            injection,
            rng=self._rng,
            temperature=settings.temperature,
            epsilon=settings.epsilon,
            strategy_step=settings.strategy_step,
            tactic_step=settings.tactic_step,
        )

    def _read(self, value: dict[str, Any]) -> Strategist:
        strategist = self._start(())
        strategist.restore(value)
        return strategist


def _write(strategist: Strategist) -> dict[str, Any]:
    summary = [f"after {strategist.rounds} rounds", _list(strategist.strategies), _list(strategist.tactics)]
    return strategist.state() | {"summary": summary}


def _list(weights: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {weight:+.2f}" for name, weight in weights.items())
