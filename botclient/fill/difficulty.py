"""`--skill auto`: a level for each person, at which the bots play whenever they face that person.

Each frag moves it a step, up for a kill and down for a death. A level can only go so far, so kills and deaths must come
out about even. For a newcomer damage counts too, as the first frags come too slowly to find a level by.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from botclient.bot.bot import Bot
from botclient.games.party import Party
from botclient.world.events import DamageTaken, Kill, ShotResolved
from botclient.world.intent import Intent
from botclient.world.memory import Memory
from botclient.world.state import World
from botclient.world.things import Player
from characteristics import Character
from characteristics.levels import FLOOR_LEVEL, level_character

TOPIC = "fill/levels"
FIRST_LEVEL = 3.0
HIGHEST_AUTO_LEVEL = 9.5  # at 10 a bot has no reaction time, which cannot be given back to it in mid-game
MAX_REMEMBERED = 10_000

_FRAG_STEP = 0.4
_FIRST_STEP_PER_POINT = 0.004  # of damage, which shrinks to nothing over...
_NEWCOMER_FRAGS = 10
_MOST_POINTS = 100  # of one hit; in instagib it does 800
_NAMELESS = "UnnamedPlayer"
_ATTACKER_MS = 1500


class _Standing(BaseModel):
    version: Literal[1] = 1
    level: Annotated[float, Field(ge=FLOOR_LEVEL, le=HIGHEST_AUTO_LEVEL)] = FIRST_LEVEL
    frags: Annotated[int, Field(ge=0, le=10**9)] = 0


class Levels:
    """The level of each person, by name, kept in a memory."""

    def __init__(self, memory: Memory, party: Party) -> None:
        self._memory = memory
        self._party = party
        self._standings = {name: _read(value) for (_, name), value in memory.recall(TOPIC).items()}

    def of(self, name: str) -> float:
        standing = self._standings.get(name)
        return standing.level if standing else FIRST_LEVEL

    def present(self, world: World) -> Mapping[str, float]:
        """Return the levels of the people on the server."""
        return {player.name: self.of(player.name) for player in world.players if self._party.is_person(player)}

    def observe(self, world: World) -> None:
        """Take in a step's frags. Only one bot's world is to be shown, or each frag would count several times."""
        for kill in world.events_of(Kill):
            if kill.killer is None or kill.is_suicide:
                continue
            killer, victim = world.players_by_id.get(kill.killer), world.players_by_id.get(kill.victim)
            if world.mode.has_teams and (killer or world.me).team is (victim or world.me).team:
                continue
            for player, direction in ((killer, 1), (victim, -1)):
                if player and self._party.is_person(player):
                    self._move(player.name, direction * _FRAG_STEP, frags=1)

    def note_damage(self, name: str, points: float) -> None:
        """Take in what a person did to a bot, or with negative points a bot to the person."""
        standing = self._standings.get(name) or _Standing()
        if standing.frags < _NEWCOMER_FRAGS:
            self._move(name, points * _FIRST_STEP_PER_POINT * (1 - standing.frags / _NEWCOMER_FRAGS), frags=0)

    def _move(self, name: str, step: float, frags: int) -> None:
        old = self._standings.pop(name, None) or _Standing()
        level = min(max(old.level + step, FLOOR_LEVEL), HIGHEST_AUTO_LEVEL)
        new = self._standings[name] = _Standing(level=round(level, 3), frags=old.frags + frags)
        if len(self._standings) > MAX_REMEMBERED:
            del self._standings[next(iter(self._standings))]
        elif frags and name != _NAMELESS:
            summary = [f"level {new.level:.1f}, after {new.frags} frags"]
            self._memory.store(TOPIC, "", name, {**new.model_dump(), "summary": summary})


class LevelMatcher:
    """A bot's listener, which keeps it at the level of the person whom it is fighting, or last fought."""

    def __init__(self, bot: Bot, tastes: Character | None, levels: Levels) -> None:
        self.level = FIRST_LEVEL
        self._bot = bot
        self._tastes = tastes
        self._levels = levels
        self._opponent = ""
        self._hurt_ms = 0

    def __call__(self, late_world: World, intent: Intent) -> None:
        assert self._bot.link
        world = self._bot.link.world  # the level sets the reaction, so it cannot wait for it
        levels = self._levels.present(world)
        self._report_damage(world, levels)
        if opponent := self._find_opponent(world, intent, levels):
            self._opponent = opponent.name
        level = levels.get(self._opponent, min(levels.values(), default=self.level))
        if level != self.level:
            self.level = level
            self._bot.become(level_character(level, self._tastes))

    def _report_damage(self, world: World, people: Mapping[str, float]) -> None:
        for event in world.events:
            if isinstance(event, DamageTaken) and (name := world.name_of(event.attacker)) in people:
                self._levels.note_damage(name, min(event.amount, _MOST_POINTS))
            elif isinstance(event, ShotResolved) and (name := world.name_of(event.victim)) in people:
                self._levels.note_damage(name, -min(event.damage, _MOST_POINTS))

    def _find_opponent(self, world: World, intent: Intent, people: Mapping[str, float]) -> Player | None:
        if isinstance(intent.aim, Player) and intent.aim.visible and intent.aim.name in people:
            return intent.aim
        for damage in world.events_of(DamageTaken):
            attacker = None if damage.attacker is None else world.players_by_id.get(damage.attacker)
            if attacker and attacker.name in people:
                self._hurt_ms = world.time_ms
                return attacker
        if 0 <= world.time_ms - self._hurt_ms < _ATTACKER_MS:
            return None
        return world.enemies.visible().where(lambda enemy: enemy.name in people).nearest()


def _read(value: Any) -> _Standing:
    try:
        return _Standing.model_validate(value)
    except ValidationError:
        return _Standing()
