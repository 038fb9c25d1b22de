"""`tactics=tap` and `tactics=temporal-tap`: a personality picks the stance, and adapts to the team-mates' own."""

from collections import deque
from collections.abc import Sequence
from typing import Any

from botclient import Display, Player, Vec3, World
from brains.notebook import Notebook
from brains.parts import Part, Stance
from brains.teams.adapter import Adapter
from brains.teams.personality import Personality, TemporalPersonality
from brains.teams.rounds import Round, map_started

MATES_HEEDED = 5
_WATCH_INTERVAL_MS = 1000
_KEPT_SIGHTINGS = 100
_BRISK = 130.0  # units a second toward or away from the enemy
_IN_A_FIGHT = 1000.0
_CALM_MS = 1000


def stance_seen(world: World, mate: Player, enemy_at: Vec3 | None) -> Stance | None:
    """Tell what a team-mate in view is doing, if it is in a fight."""
    is_near = enemy_at is not None and mate.position.distance_to(enemy_at) < _IN_A_FIGHT
    if not mate.firing and not (enemy_at and is_near and world.terrain.line_of_sight(mate.position, enemy_at)):
        return None
    toward = Vec3.from_angles(mate.yaw_deg) if mate.firing or not enemy_at else (enemy_at - mate.position).unit()
    closing = mate.velocity.dot(toward)
    return Stance.RUSH if closing > _BRISK else Stance.RESTOCK if closing < -_BRISK else Stance.RANGE


class PersonalityTactics(Part):
    def setup(self) -> None:
        is_temporal = self.settings.tactics == "temporal-tap"
        self._template = (
            TemporalPersonality.even(list(Stance)) if is_temporal else Personality(dict.fromkeys(Stance, 0.5))
        )
        self.personality = self._template
        self.errors: deque[float] = deque(maxlen=10_000)
        """Of the rounds so far."""
        self._seen: dict[int, deque[str]] = {}
        self._notebook: Notebook[Adapter] | None = None
        self._round: Round | None = None
        self._watched_ms = self._drawn_ms = 0

    def observe(self, world: World) -> None:
        now, settings = world.time_ms, self.settings.tap
        if self._round is None or map_started(world):
            self._begin_round(world)
            return
        self._round.note(world)
        self._watch_mates(world)
        is_fighting = world.me.alive and self.contacts.latest(world, _CALM_MS) is not None
        is_in_view = world.me.alive and bool(world.enemies.visible())
        if now - self._round.started_ms >= settings.round_ms and not is_in_view:
            self.errors.append(self._round.error(world))
            if self._notebook:
                self._notebook.page_to_change(world, None).reinforce(self.errors[-1])
                self._notebook.save()
            self._begin_round(world)
        if not 0 <= now - self._drawn_ms < settings.action_ms:
            previous = self.directive.stance
            self.directive.stance = Stance(self.personality.draw(self.rng, previous)) if is_fighting else None
            self._drawn_ms = now if is_fighting else self._drawn_ms

    def show(self, world: World, display: Display) -> None:
        display.values("Personality", self.personality.weights)
        display.series("Personality", self.personality.weights)

    def personality_of(self, mate: Player) -> Personality:
        """Return a team-mate's personality: its own word for it if it is in this process, or else our count."""
        report = self.radio.mates.get(mate.id)
        if report and report.personality and type(report.personality) is type(self._template):
            return report.personality
        return self._template.counted(list(self._seen.get(mate.id, ())))

    def _begin_round(self, world: World) -> None:
        settings, size = self.settings.tap, len(self._template.vector)
        self._round = Round(world.time_ms)
        if settings.adapt == "none":
            given = [settings.rush, settings.range, settings.restock] * (size // len(Stance))
            vector = [self.rng.random() if weight is None else weight for weight in given]
        else:
            # The one player to adapt to is the first that is not a bot of this process, if there is such.
            mates = sorted(world.teammates, key=lambda mate: (mate.id in self.radio.mates, mate.is_bot, mate.id))
            others = [weight for mate in mates[: self._heeded] for weight in self.personality_of(mate).vector]
            vector = (
                self._open_notebook(world)
                .page(world, None)
                .propose(others + [0.0] * (size * self._heeded - len(others)))
            )
        self.personality = self.radio.personality = self._template.adapted(vector)

    @property
    def _heeded(self) -> int:
        return 1 if self.settings.tap.adapt == "player" else MATES_HEEDED

    def _watch_mates(self, world: World) -> None:
        if 0 <= world.time_ms - self._watched_ms < _WATCH_INTERVAL_MS:
            return
        self._watched_ms, contact = world.time_ms, self.contacts.latest(world, _CALM_MS)
        for mate in world.teammates.visible():
            if stance := stance_seen(world, mate, contact.position if contact else None):
                self._seen.setdefault(mate.id, deque(maxlen=_KEPT_SIGHTINGS)).append(stance)

    def _open_notebook(self, world: World) -> Notebook[Adapter]:
        if self._notebook is None:
            topic = f"tactics.{self.settings.tactics}.{self.settings.tap.adapt}/{self.character.name}/{world.me.name}"
            self._notebook = Notebook(self.memory, topic, self._start, self._read, self._write)
        return self._notebook

    def _start(self, known: Sequence[Adapter]) -> Adapter:
        settings, size = self.settings.tap, len(self._template.vector)
        learning = settings.model_dump(
            include={"rate", "momentum", "epsilon", "epsilon_decay", "threshold", "quantile"}
        )
        return Adapter(size * self._heeded, size, seed=self.rng.getrandbits(32), **learning)

    def _read(self, value: dict[str, Any]) -> Adapter:
        adapter = self._start(())
        adapter.restore(value)
        return adapter

    def _write(self, adapter: Adapter) -> dict[str, Any]:
        weights = {str(action): round(weight, 3) for action, weight in self.personality.weights.items()}
        summary = [
            f"exploring {adapter.epsilon:.0%} of rounds; last: " + ", ".join(f"{k} {v:.2f}" for k, v in weights.items())
        ]
        return adapter.state() | {"personality": weights, "summary": summary}
