"""A server's mutators: two that it publishes, and two that show only in how we are healed."""

from collections.abc import Mapping

from botclient.world.objectives import Mutator
from botclient.world.state import World
from protocol.quake3.text import to_int

_PUBLISHED = {"g_instantgib": Mutator.INSTAGIB, "g_rockets": Mutator.ROCKETS}
_HEALING_POWERUPS = frozenset({"regeneration", "guard"})
_HEALINGS_TO_BE_SURE = 3


def published_mutators(server_info: Mapping[str, str]) -> frozenset[Mutator]:
    return frozenset(mutator for setting, mutator in _PUBLISHED.items() if to_int(server_info.get(setting)))


class HealingWatcher:
    """Adds to `world.mutators` when our health keeps rising with no item or powerup to explain it."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._healings = dict.fromkeys((Mutator.VAMPIRE, Mutator.REGENERATION), 0)

    def note_healing(self, has_hit: bool) -> None:
        """Our health has risen within one life, and we took and used nothing."""
        world = self._world
        if world.me.powerups & _HEALING_POWERUPS:
            return
        mutator = Mutator.VAMPIRE if has_hit else Mutator.REGENERATION
        self._healings[mutator] += 1
        if self._healings[mutator] == _HEALINGS_TO_BE_SURE:
            world.mutators |= {mutator}

    def note_hit_without_healing(self) -> None:
        """A vampire is healed by hit after hit. Regeneration falls together with one only now and then."""
        self._healings[Mutator.VAMPIRE] = 0
