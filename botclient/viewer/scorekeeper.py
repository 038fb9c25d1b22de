"""The scores and the kill feed of the round in play, as one client hears of them."""

from collections import Counter, deque
from typing import Any

from botclient.viewer.page_data import rounded
from botclient.world.events import FlagEvent, Kill, MapStarted, TeamScored
from botclient.world.mode import Mode
from botclient.world.state import World
from botclient.world.things import Team

FEED_LINES = 8
KEPT_DEATHS = 80


def frag_of(world: World, kill: Kill) -> tuple[int, int]:
    """Return whose count a death changes, and by how much: killing oneself or a team-mate costs a frag."""
    if kill.killer is None or kill.killer == kill.victim:
        return kill.victim, -1
    team = team_of(world, kill.killer)
    is_team_kill = team in (Team.RED, Team.BLUE) and team is team_of(world, kill.victim)
    return kill.killer, -1 if is_team_kill else 1


def team_of(world: World, player_id: int) -> Team:
    player = world.me if player_id == world.me.id else world.players_by_id.get(player_id)
    return player.team if player else Team.FREE


def cause_of(kill: Kill) -> str:
    """Return the weapon, or else the game's means of death in a player's words."""
    if kill.weapon:
        return kill.weapon
    means = kill.means.removeprefix("MOD_").lower()
    return means.replace("trigger_hurt", "the map").replace("_", " ")


class Scorekeeper:
    """Keeps the scores. A server tells others' only now and then, so frags are counted on from its last word."""

    def __init__(self) -> None:
        self.started_ms = 0
        self.scores = Counter[int]()
        self.kills = Counter[int]()
        self.deaths = Counter[int]()
        self.feed: deque[dict[str, Any]] = deque(maxlen=FEED_LINES)
        self.death_places: deque[list[int]] = deque(maxlen=KEPT_DEATHS)
        self._told: dict[int, int] = {}

    def note(self, world: World) -> None:
        for event in world.events:
            if isinstance(event, MapStarted):
                self.started_ms = event.time_ms
                for record in (self.scores, self.kills, self.deaths, self.feed, self.death_places):
                    record.clear()
            elif isinstance(event, Kill):
                self._note_kill(world, event)
            elif isinstance(event, FlagEvent):
                actor = None if event.player is None else [event.player, world.name_of(event.player)]
                self._tell(event.time_ms, actor=actor, flag=event.team, action=event.action)
            elif isinstance(event, TeamScored) and not world.flags and world.mode is not Mode.DOMINATION:
                self._tell(event.time_ms, scored=event.team, points=event.points)
        for player in world.players_by_id.values():
            if self._told.get(player.id) != player.score:
                self.scores[player.id] = self._told[player.id] = player.score
        self.scores[world.me.id] = world.me.score

    def _note_kill(self, world: World, kill: Kill) -> None:
        scorer, change = frag_of(world, kill)
        self.scores[scorer] += change
        self.kills[scorer] += change > 0
        self.deaths[kill.victim] += 1
        place = rounded(kill.position) if kill.position else None
        if place:
            self.death_places.append(place)
        killer = None if scorer == kill.victim else [scorer, world.name_of(scorer)]
        victim = [kill.victim, world.name_of(kill.victim)]
        self._tell(kill.time_ms, actor=killer, victim=victim, cause=cause_of(kill), at=place)

    def _tell(self, time_ms: int, **line: Any) -> None:
        self.feed.append({"clock_ms": time_ms - self.started_ms, **line})
