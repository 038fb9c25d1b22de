"""The world as a brain gets it."""

import math
from collections import deque
from dataclasses import fields, replace
from operator import attrgetter
from typing import NamedTuple

from botclient.games.knowledge import SURVEY_INTERVAL_MS, is_turn, shot_situation
from botclient.perception.late_copies import LateCopies
from botclient.perception.prediction import predict_missile, predict_player
from botclient.world.events import (
    Chat,
    DamageTaken,
    Event,
    FlagEvent,
    HitMade,
    Kill,
    MapStarted,
    Pickup,
    ShotFired,
    ShotResolved,
    Situation,
    Sound,
    Spawned,
)
from botclient.world.objectives import Objective
from botclient.world.state import World
from botclient.world.things import Flag, Item, Me, Player, Projectile, Team
from characteristics import Character

MAX_OPEN_SHOTS = 1024
ROLL_CALL_MS = 500
"""How often a player whom we do not sense is looked at, for a new score and the like."""

_values_of_me = attrgetter(*(each.name for each in fields(Me)))
_ROUTINE_EVENTS = Sound, ShotFired, ShotResolved, HitMade, DamageTaken  # they change only players whom we sense


class _Moment(NamedTuple):
    """What one step brought that has yet to be noticed."""

    time_ms: int
    events: list[Event]
    health_lost: int
    armor_lost: int
    score: int
    team_scores: dict[Team, int]
    objectives: tuple[Objective, ...]


class Perception:
    """Turns a game's world into the one that a brain and its body get, which has no way back to the game's.

    The time, the map and our own body are current, and so is what we do ourselves: a spawn, a shot, a pickup. All that
    others cause comes `reaction_ms` late: players, missiles, items, objectives, damage, and our shots' results.
    """

    def __init__(self, character: Character) -> None:
        self._reaction_ms = character.reaction_ms
        self._world = World()
        self._source: World | None = None
        self._moments: deque[_Moment] = deque()
        self._players: LateCopies[int, Player] = LateCopies(Player)
        self._missiles: LateCopies[int, Projectile] = LateCopies(Projectile)
        self._items: LateCopies[int, Item] = LateCopies(Item)
        self._flags: LateCopies[Team, Flag] = LateCopies(Flag)
        self._situations: dict[int, Situation] = {}
        self._in_view: set[int | None] = set()
        self._standings: tuple[object, ...] = ()  # as the last moment has them
        self._health = self._armor = self._score = self._unfelt_health = self._unfelt_armor = 0

    def become(self, character: Character) -> None:
        """React as another character from now on. A brain keeps its world, so a bot is always late or never."""
        if self._reaction_ms:
            self._reaction_ms = max(1, character.reaction_ms)

    def perceive(self, game: World, is_waiting: bool = False) -> World:
        """Take one step's world, and return the brain's: one object, updated in place.

        While the bot `is_waiting` for its match, or is dead, it cannot act, so nothing is held back.
        """
        if not self._reaction_ms:
            return game
        world = self._world
        starts_afresh = game is not self._source or game.time_ms < world.time_ms or game.events_of(MapStarted)
        self._source = game
        is_current = bool(starts_afresh or is_waiting or not game.me.alive)
        self._note_things(game, is_thorough=is_current)
        own_events = self._note_moment(game, is_current)
        self._copy_present(game)
        until_ms = math.inf if is_current else game.time_ms - self._reaction_ms
        if starts_afresh:
            self._start_map(game)
        else:
            self._release_things(until_ms)
        if own_events:
            self._release_own_doings(own_events)
        world.events = self._release_moments(until_ms) + own_events if self._moments else own_events
        me = world.me
        me.score, me.health, me.armor = self._score, me.health + self._unfelt_health, me.armor + self._unfelt_armor
        if world.events:
            self._match_shots()
        return world

    def _copy_present(self, game: World) -> None:
        world = self._world
        world.game, world.map_name, world.match_id, world.mode = game.game, game.map_name, game.match_id, game.mode
        world.time_ms, world.playing, world.latency = game.time_ms, game.playing, game.latency
        world.weapons, world.terrain, world.navigation = game.weapons, game.terrain, game.navigation
        world.exact_motion, world.chat = game.exact_motion, game.chat
        world.round, world.mutators = game.round, game.mutators
        Me.__init__(world.me, *_values_of_me(game.me))

    def _note_things(self, game: World, is_thorough: bool) -> None:
        """Queue changes. Items, and players whom we do not sense, are compared only now and then, or after news."""
        before_ms, now_ms, concerned = self._world.time_ms, game.time_ms, self._in_view
        has_item_news = False
        for event in game.events:
            if isinstance(event, _ROUTINE_EVENTS):
                continue
            if isinstance(event, Kill):
                concerned = {*concerned, event.killer, event.victim}
            elif isinstance(event, Pickup):
                concerned, has_item_news = {*concerned, event.player}, True
            else:
                is_thorough = True
        sensed = [
            (number, player)
            for number, player in game.players_by_id.items()
            if player.last_sensed_ms >= before_ms or player.visible or number in concerned
        ]
        if sensed:
            self._in_view = {number for number, player in sensed if player.visible}
        if is_thorough or is_turn(game, before_ms, ROLL_CALL_MS):
            self._players.note(game.players_by_id, now_ms)
        elif sensed:
            self._players.note_some(sensed, now_ms)
        if is_thorough or has_item_news or is_turn(game, before_ms, SURVEY_INTERVAL_MS):
            self._items.note(game.items_by_id, now_ms)
        self._missiles.note(game.projectiles_by_id, now_ms)
        if game.flags or self._flags.copies:
            self._flags.note(game.flags, now_ms)

    def _note_moment(self, game: World, is_current: bool) -> list[Event]:
        """Queue what else the step brought, and return the events that need no noticing."""
        me = game.me
        own_events: list[Event] = []
        late_events: list[Event] = []
        health_lost = armor_lost = 0
        for event in game.events:
            (own_events if not is_current and _needs_no_noticing(event, me) else late_events).append(event)
            if isinstance(event, DamageTaken):
                health_lost, armor_lost = max(0, self._health - me.health), max(0, self._armor - me.armor)
        self._health, self._armor = me.health, me.armor
        if late_events or (me.score, game.team_scores, game.known_objectives) != self._standings:
            standings = self._standings = me.score, dict(game.team_scores), game.known_objectives
            self._moments.append(_Moment(game.time_ms, late_events, health_lost, armor_lost, *standings))
            self._unfelt_health += health_lost
            self._unfelt_armor += armor_lost
        return own_events

    def _start_map(self, game: World) -> None:
        """Who plays and where items appear is known at once. Who is in view has yet to be noticed."""
        world = self._world
        for copies in (self._players, self._missiles, self._items, self._flags):
            copies.release(math.inf)
        world.players_by_id, world.projectiles_by_id = self._players.copies, self._missiles.copies
        world.items_by_id, world.flags = self._items.copies, self._flags.copies
        world.trip = None
        for number, player in self._players.copies.items():
            unseen = Player(number, player.name, player.team, player.is_bot, score=player.score, health=player.health)
            for each in fields(Player):
                setattr(player, each.name, getattr(unseen, each.name))
        self._players.forget_noted()
        self._players.note(game.players_by_id, game.time_ms)

    def _release_things(self, until_ms: float) -> None:
        world = self._world
        if self._players.changes:
            for player, noted_ms in self._players.release(until_ms).items():
                predict_player(player, world, world.time_ms - noted_ms)
        if self._missiles.changes:
            for missile, noted_ms in self._missiles.release(until_ms).items():
                predict_missile(missile, world, world.time_ms - noted_ms)
        if self._items.changes:
            self._items.release(until_ms)
        if self._flags.changes:
            self._flags.release(until_ms)

    def _release_own_doings(self, own_events: list[Event]) -> None:
        """We know that an item is gone, or a flag in our hands, the moment that we take it."""
        for event in own_events:
            if isinstance(event, Spawned):  # somewhere else, out of sight of those who saw us die
                for player in self._players.copies.values():
                    player.visible = False
            elif isinstance(event, FlagEvent):
                self._flags.release_one(event.team)
            elif isinstance(event, Pickup):
                for item in list(self._world.items_by_id.values()):
                    if item.position == event.position and item.name == event.item:
                        self._items.release_one(item.id)

    def _release_moments(self, until_ms: float) -> list[Event]:
        events = []
        while self._moments and self._moments[0].time_ms <= until_ms:
            moment = self._moments.popleft()
            events += moment.events
            self._score, self._world.team_scores = moment.score, moment.team_scores
            self._world.known_objectives = moment.objectives
            self._unfelt_health -= moment.health_lost
            self._unfelt_armor -= moment.armor_lost
        return events

    def _match_shots(self) -> None:
        """A shot's situation is the one that the brain saw, both when it is fired and when its result comes."""
        world, situations = self._world, self._situations
        for index, event in enumerate(world.events):
            if isinstance(event, Sound):  # most are
                continue
            if isinstance(event, MapStarted):
                situations.clear()
            elif isinstance(event, ShotFired):
                situation = shot_situation(world, event.weapon)
                world.events[index] = ShotFired(event.time_ms, event.shot, event.weapon, situation)
                situations[event.shot] = situation
                if len(situations) > MAX_OPEN_SHOTS:
                    del situations[next(iter(situations))]
            elif isinstance(event, ShotResolved) and event.shot in situations:
                world.events[index] = replace(event, situation=situations.pop(event.shot))


def _needs_no_noticing(event: Event, me: Me) -> bool:
    if isinstance(event, (Pickup, FlagEvent)):
        return event.player == me.id
    return isinstance(event, (MapStarted, Spawned, ShotFired, Chat))
