"""Sense, run the rules, act."""

from botclient import Brain, Intent, Vec3, World, log
from brains.breaker.effectors import ACTIONS, Effectors
from brains.breaker.rule_file import Vocabulary, load_rules
from brains.breaker.rules import Rule
from brains.breaker.sensors import NUMBERS, TRUTHS, Sensors
from brains.breaker.settings import BreakerSettings
from brains.restlessness import Restlessness

VOCABULARY = Vocabulary(TRUTHS, NUMBERS, ACTIONS)
"""The symbols that a rule file may use without declaring them."""


class Breaker(Brain):
    """If-then rules from an XML file; wanders by three rays, with no map knowledge."""

    Settings = BreakerSettings
    """The class that declares the settings and their defaults."""
    settings: BreakerSettings
    """The values in force."""

    def setup(self) -> None:
        """Read the rule file. Raises UsageError, which names the file and the line."""
        self.rules = load_rules(self.settings.rules, VOCABULARY)
        """What the rule file holds."""
        self.fired: list[Rule] = []
        """The rules that fired in the latest step."""
        self._sensors = Sensors(self.settings)
        self._effectors = Effectors(self.settings, self._sensors, self.rng)
        self._restlessness = Restlessness(self.rng, knows_the_map=False)
        self._symbols: dict[str, float] = dict.fromkeys(self.rules.memory, False)
        self._last_move: Vec3 | None = None
        self._reason = ""

    def step(self, world: World) -> Intent | None:
        """Sense, run the rules, and do what they say."""
        if not world.me.alive:
            return None
        self._symbols |= dict.fromkeys(ACTIONS, False) | self._sensors.read(world, self._last_move)
        fired = self.rules.run(self._symbols)
        if fired != self.fired:
            self.fired = fired
            self._reason = "; ".join(map(str, fired))
            if self.settings.trace:
                log.warning("rules fired", time_ms=world.time_ms, **{rule.chunk: str(rule) for rule in fired})
        named = (clause.symbol for rule in fired for clause in rule.consequents)
        actions = [name for name in named if name in ACTIONS and self._symbols[name]]
        intent = self._effectors.perform(world, actions)
        intent.reason = self._reason
        self._last_move = intent.move
        if self.settings.restless:
            self._restlessness.amend(world, intent)
        return intent

    def describe(self) -> str:
        """Return the rules as text."""
        return str(self.rules)
