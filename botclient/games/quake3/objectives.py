"""The objectives other than flags. A player knows their places from the map, and is told who holds them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from botclient.games.quake3 import numbering as game
from botclient.games.quake3.maps.objective_spots import Spot
from botclient.world.mode import Mode
from botclient.world.objectives import BOTH_TEAMS, Objective, ObjectiveKind, Round, opposite
from botclient.world.state import World
from botclient.world.things import FlagState, Team
from protocol.quake3.text import to_int

_DOUBLE_HOLD_MS = 10_000
_OBELISK_MIDDLE = 20.0  # above where a player would stand
_USUAL_REBUILDING_S = 10
_SKULLS = {f"{team}_skull": team for team in BOTH_TEAMS}
_NOT_IN_PLAY = 4  # in place of the team that holds a point


class ObjectiveWatcher:
    """Keeps `world.known_objectives` and `world.round` current for one map."""

    def __init__(self, world: World, spots: Sequence[Spot], server_info: Mapping[str, str]) -> None:
        self._world = world
        self._first = list(_placed(world.mode, spots))
        self._fixed = list(self._first)
        self._rebuilding_ms = 1000 * to_int(server_info.get("g_obeliskrespawndelay"), _USUAL_REBUILDING_S)
        self._round_ms = 1000 * to_int(server_info.get("elimination_roundtime"))
        self._rebuilt_at_ms: dict[Team, int] = {}
        self._scores: dict[Team, int] = {}
        self._attackers: Team | None = None
        world.known_objectives = tuple(self._fixed)
        world.round = Round(starts_at_ms=0) if world.mode.has_rounds else None

    def restart(self) -> None:
        """The obelisks are whole again. The server tells the rest anew."""
        if self._world.mode is Mode.OVERLOAD:
            self._fixed, self._rebuilt_at_ms = list(self._first), {}

    def read_command(self, words: list[str]) -> None:
        world, numbers = self._world, [to_int(word) for word in words[1:]]
        match words[0], world.mode:
            case "domStatus", Mode.DOMINATION:
                self._note_holders(numbers[1:])
            case "oh", Mode.OVERLOAD:
                percentages = dict(zip(BOTH_TEAMS, numbers, strict=False))
                self._fixed = [replace(each, health=_share(percentages.get(each.team, 100))) for each in self._fixed]
            case "elimination", _ if world.round and len(numbers) > 2:
                ends_at_ms = numbers[2] + self._round_ms if self._round_ms > 0 else None
                world.round = Round(numbers[2], ends_at_ms, self._attackers)
            case "attackingteam", Mode.CTF_ELIMINATION if world.round and numbers:
                self._attackers = game.TEAMS.get(numbers[0])
                world.round = replace(world.round, attackers=self._attackers)

    def read_configstring(self, number: int, value: str) -> None:
        if number == game.CS_FLAG_STATES and self._world.mode is Mode.DOUBLE_DOMINATION:
            self._note_holders([to_int(digit) for digit in value])

    def publish(self) -> None:
        """Call it after each snapshot."""
        world = self._world
        if not self._fixed:
            return
        if world.mode is Mode.OVERLOAD:
            self._note_wrecks()
        skulls = _skulls(world) if world.mode is Mode.HARVESTER else ()
        world.known_objectives = (*self._fixed, *skulls)

    def _note_holders(self, holders: Sequence[int]) -> None:
        for index, (place, number) in enumerate(zip(self._fixed, holders, strict=False)):
            team = game.TEAMS[number] if game.TEAMS.get(number) in BOTH_TEAMS else Team.FREE
            taken_ms = place.taken_ms if team is place.team else self._world.time_ms
            self._fixed[index] = replace(place, team=team, active=number != _NOT_IN_PLAY, taken_ms=taken_ms)

    def _note_wrecks(self) -> None:
        """An obelisk with under 1% is told as having none, so only a score shows that it has fallen."""
        world = self._world
        for team, score in world.team_scores.items():
            if score > self._scores.get(team, score):
                self._rebuilt_at_ms[opposite(team)] = world.time_ms + self._rebuilding_ms
        self._scores = dict(world.team_scores)
        for index, obelisk in enumerate(self._fixed):
            stands = world.time_ms >= self._rebuilt_at_ms.get(obelisk.team, world.time_ms)
            if stands != obelisk.active:
                self._fixed[index] = replace(obelisk, active=stands, health=float(stands))


def _placed(mode: Mode, spots: Sequence[Spot]) -> Iterator[Objective]:
    for name, team, position in spots:
        enemy = (opposite(team),)
        match mode:
            case Mode.DOMINATION:
                yield Objective(name, ObjectiveKind.HOLD, position)
            case Mode.DOUBLE_DOMINATION:
                yield Objective(name, ObjectiveKind.HOLD, position, hold_ms=_DOUBLE_HOLD_MS)
            case Mode.OVERLOAD:
                yield Objective(name, ObjectiveKind.DESTROY, position.raised(_OBELISK_MIDDLE), enemy, team)
            case Mode.HARVESTER if team is Team.FREE:
                yield Objective(name, ObjectiveKind.SOURCE, position)
            case Mode.HARVESTER | Mode.ONE_FLAG if team is not Team.FREE:
                yield Objective(name, ObjectiveKind.DROP_OFF, position, enemy, team)


def _skulls(world: World) -> Iterator[Objective]:
    for item in world.items_by_id.values():
        if team := _SKULLS.get(item.name):
            yield Objective(
                item.name, ObjectiveKind.CARRY, item.position, (opposite(team),), team, state=FlagState.DROPPED
            )


def _share(percentage: int) -> float:
    return min(max(percentage, 0), 100) / 100
