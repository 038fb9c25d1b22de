"""`tactics=tap` and `tactics=temporal-tap`: a personality picks the stance, and adapts to the team-mates' own."""

import random
from collections import deque
from collections.abc import Sequence
from typing import Any, Literal

from botclient import Character, Display, Memory, Player, Vec3, World
from brains.contacts import Contacts
from brains.game_time import is_recent, map_started
from brains.opponent_models import OpponentModels
from brains.plans import Directive, Plan, Stance
from brains.teams.adapter import Adapter
from brains.teams.personality import EVEN_WEIGHT, Personality, TemporalPersonality
from brains.teams.radio import Radio
from brains.teams.rounds import KEPT_ROUNDS, Round
from brains.teams.settings import TapSettings
from brains.teams.stance_gains import StanceGains
from brains.teams.stance_planner import FIGHT_MS, StancePlanner

_MATES_HEEDED = 5  # with `tap.adapt=team`
_WATCH_INTERVAL_MS = 1000
_KEPT_SIGHTINGS = 100
_BRISK_SPEED = 130.0  # units a second toward or away from the enemy
_FIGHT_DISTANCE = 1000.0
_FRESH_CONTACT_MS = 1000
_SEED_BITS = 32
_STORED_DECIMALS = 3


class PersonalityTactics:
    """Draws the stance in a fight from a personality, which it adapts after each round.

    What it learns is kept under the character's name.
    """

    def __init__(
        self,
        settings: TapSettings,
        *,
        method: Literal["tap", "temporal-tap"],
        character: Character,
        rng: random.Random,
        memory: Memory,
        contacts: Contacts,
        directive: Directive,
        radio: Radio,
    ) -> None:
        self._settings = settings
        self._topic_start = f"tactics.{method}.{settings.adapt}/{character.name}"
        self._rng = rng
        self._memory = memory
        self._contacts = contacts
        self._directive = directive
        self._radio = radio
        self._planner = StancePlanner(character, contacts, radio)
        self._gains = StanceGains()
        self._mates_heeded = 1 if settings.adapt == "player" else _MATES_HEEDED
        self._template = Personality(dict.fromkeys(Stance, EVEN_WEIGHT))
        if method == "temporal-tap":
            self._template = TemporalPersonality.even(list(Stance))
        self.personality = self._template
        """The bot's own, for this round."""
        self.errors: deque[float] = deque(maxlen=KEPT_ROUNDS)
        """Of the rounds so far, each from 0 for the best to 1."""
        self._stances_seen: dict[int, deque[str]] = {}
        self._models: OpponentModels[Adapter] | None = None
        self._round: Round | None = None
        self._watched_ms = 0
        self._drawn_ms = 0

    def observe(self, world: World) -> None:
        """Watch the team-mates, end the round when it is time, and draw the stance."""
        if self._round is None or map_started(world):
            self._begin_round(world)
            return
        self._round.note(world)
        for draw in self._gains.note(world):
            if self._models:
                self._models.model_to_train(world, None).judge(draw.action, draw.gain)
        self._watch_mates(world)
        sees_enemy = world.me.alive and bool(world.enemies.visible())
        if world.time_ms - self._round.started_ms >= self._settings.round_ms and not sees_enemy:
            self._learn(world, self._round.error(world))
            self._begin_round(world)
        if not is_recent(world, self._drawn_ms, self._settings.action_ms):
            self._draw_stance(world)

    def amend(self, world: World, plan: Plan) -> Plan:
        """Return the plan that the stance makes of the wayfinder's."""
        return self._planner.plan(world, self._directive.stance, plan)

    def finish(self) -> None:
        """Store what is not stored yet."""
        if self._models:
            self._models.save()

    def show(self, display: Display) -> None:
        """Publish the personality."""
        display.values("Personality", self.personality.weights)
        display.series("Personality", self.personality.weights)

    def personality_of(self, mate: Player) -> Personality:
        """Return a team-mate's personality: its own word for it if it is on the radio, or else our count."""
        report = self._radio.mates.get(mate.id)
        if report and report.personality and type(report.personality) is type(self._template):
            return report.personality
        return self._template.counted(list(self._stances_seen.get(mate.id, ())))

    def _draw_stance(self, world: World) -> None:
        if world.me.alive and self._contacts.latest(world, FIGHT_MS):
            previous = self._directive.stance
            stance = self._directive.stance = Stance(self.personality.draw(self._rng, previous))
            self._drawn_ms = world.time_ms
            for index, action in enumerate(self.personality.weights):
                if action in (stance, f"{previous}>{stance}"):
                    self._gains.begin(world, index)
        else:
            self._directive.stance = None

    def _learn(self, world: World, error: float) -> None:
        self.errors.append(error)
        if self._models:
            self._models.model_to_train(world, None).reinforce(error)
            self._models.save()

    def _begin_round(self, world: World) -> None:
        self._round = Round(world.time_ms)
        if self._settings.adapt == "none":
            vector = self._given_vector()
        elif self._settings.learn:
            vector = self._adapted_vector(world)
        else:
            vector = self._template.vector
        self.personality = self._radio.personality = self._template.adapted(vector)

    def _given_vector(self) -> list[float]:
        settings = self._settings
        repeats = len(self._template.vector) // len(Stance)  # a temporal personality has a row after each stance
        given = [settings.rush, settings.range, settings.restock] * repeats
        return [self._rng.random() if weight is None else weight for weight in given]

    def _adapted_vector(self, world: World) -> list[float]:
        # Those who are not on the radio come first, and of them people: they will not adapt to us.
        mates = sorted(world.teammates, key=lambda mate: (mate.id in self._radio.mates, mate.is_bot, mate.id))
        inputs = []
        for mate in mates[: self._mates_heeded]:
            inputs += self.personality_of(mate).vector
        inputs += [0.0] * (self._input_count - len(inputs))
        return self._open_models(world).model_for(world, None).propose(inputs)

    @property
    def _input_count(self) -> int:
        return len(self._template.vector) * self._mates_heeded

    def _watch_mates(self, world: World) -> None:
        if is_recent(world, self._watched_ms, _WATCH_INTERVAL_MS):
            return
        self._watched_ms = world.time_ms
        contact = self._contacts.latest(world, _FRESH_CONTACT_MS)
        for mate in world.teammates.visible():
            if stance := _stance_seen(world, mate, contact.position if contact else None):
                self._stances_seen.setdefault(mate.id, deque(maxlen=_KEPT_SIGHTINGS)).append(stance)

    def _open_models(self, world: World) -> OpponentModels[Adapter]:
        if self._models is None:  # the topic holds our name, which only the server can tell
            topic = f"{self._topic_start}/{world.me.name}"
            self._models = OpponentModels(self._memory, topic, blend=self._start, read=self._read, write=self._write)
        return self._models

    def _start(self, known: Sequence[Adapter]) -> Adapter:
        """Return an adapter that knows nothing: networks cannot be blended."""
        settings = self._settings
        return Adapter(
            self._input_count,
            len(self._template.vector),
            seed=self._rng.getrandbits(_SEED_BITS),
            rate=settings.rate,
            momentum=settings.momentum,
            epsilon=settings.epsilon,
            epsilon_decay=settings.epsilon_decay,
            threshold=settings.threshold,
            quantile=settings.quantile,
        )

    def _read(self, value: dict[str, Any]) -> Adapter:
        adapter = self._start(())
        adapter.restore(value)
        return adapter

    def _write(self, adapter: Adapter) -> dict[str, Any]:
        weights = {str(action): round(weight, _STORED_DECIMALS) for action, weight in self.personality.weights.items()}
        listed = ", ".join(f"{action} {weight:.2f}" for action, weight in weights.items())
        gains = ", ".join(f"{action} {gain:+.0f}" for action, gain in zip(weights, adapter.mean_gains, strict=True))
        summary = [f"exploring {adapter.epsilon:.0%} of rounds; last: {listed}", f"points that a draw brings: {gains}"]
        return adapter.state() | {"personality": weights, "summary": summary}


def _stance_seen(world: World, mate: Player, enemy_at: Vec3 | None) -> Stance | None:
    """Tell what a team-mate in view is doing, if it is in a fight."""
    if mate.firing:
        toward_enemy = Vec3.from_angles(mate.yaw_deg)
    elif enemy_at and _could_fight(world, mate.position, enemy_at):
        toward_enemy = (enemy_at - mate.position).unit()
    else:
        return None
    closing_speed = mate.velocity.dot(toward_enemy)
    if closing_speed > _BRISK_SPEED:
        return Stance.RUSH
    if closing_speed < -_BRISK_SPEED:
        return Stance.RESTOCK
    return Stance.RANGE


def _could_fight(world: World, mate_at: Vec3, enemy_at: Vec3) -> bool:
    return mate_at.distance_to(enemy_at) < _FIGHT_DISTANCE and world.terrain.line_of_sight(mate_at, enemy_at)
