"""What a brain decided in a step, kept apart from the world, which moves on."""

import copy
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

from botclient.world.events import Event
from botclient.world.intent import Controls, Intent
from botclient.world.state import World
from botclient.world.things import Item, Me, Player


@dataclass(frozen=True, slots=True, eq=False)
class Decision:
    """One step of a brain, with copies of the things that it concerns. Two are equal if all their values are."""

    time_ms: int
    """The game time of the step."""
    intent: Intent
    """What the brain returned."""
    controls: Controls | None
    """What the body made of the intent. None in live play."""
    me: Me
    """The bot's own state then."""
    enemies_in_view: tuple[Player, ...]
    """The enemies that it could see."""
    events: tuple[Event, ...]
    """What had happened since the step before."""

    @classmethod
    def of(cls, world: World, intent: Intent, controls: Controls | None = None) -> "Decision":
        """Copy a step out of the world, as in a listener: `Decision.of(world, intent)`."""
        return cls(
            time_ms=world.time_ms,
            intent=replace(intent, goal=copy.copy(intent.goal), aim=copy.copy(intent.aim)),
            controls=controls,
            me=replace(world.me, ammo=dict(world.me.ammo)),
            enemies_in_view=tuple(map(copy.copy, world.enemies.visible())),
            events=tuple(world.events),
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Decision) and plain_data(self) == plain_data(other)

    def wishes(self) -> dict[str, Any]:
        """Return the intent's fields that differ from the defaults, fit for JSON. Players and items are named."""
        blank = Intent()
        wishes = {}
        for name in (each.name for each in fields(Intent)):
            value = getattr(self.intent, name)
            if isinstance(value, Player | Item):
                kind = "player" if isinstance(value, Player) else "item"
                wishes[name] = {kind: value.id, "name": value.name, "position": plain_data(value.position)}
            elif value != getattr(blank, name):
                wishes[name] = plain_data(value)
        return wishes


def plain_data(value: Any) -> Any:
    """Turn events and the like into dicts, lists and scalars."""
    if value is None or isinstance(value, str | int | float):
        return value
    if is_dataclass(value):
        return {each.name: plain_data(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, dict):
        return {key: plain_data(each) for key, each in value.items()}
    if isinstance(value, frozenset):
        return plain_data(sorted(value))
    if isinstance(value, tuple | list):
        return [plain_data(each) for each in value]
    return value.tolist() if hasattr(value, "tolist") else str(value)  # brains hand over numpy's numbers too
