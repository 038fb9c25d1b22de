"""One player's world at one moment, as the plain data that the page draws."""

import math
from typing import Any

from botclient.games.knowledge import FIELD_OF_VIEW_DEG
from botclient.text import printable
from botclient.viewer.display_reader import DisplayReader
from botclient.viewer.floor_plan import whole
from botclient.viewer.scorekeeper import Scorekeeper
from botclient.world.brain import Brain
from botclient.world.display import MAX_TEXT_CHARS
from botclient.world.events import ShotFired
from botclient.world.intent import Intent
from botclient.world.state import World
from botclient.world.things import EYE_HEIGHT, Item, Me, Player, Team
from botclient.world.vector import Vec3

View = dict[str, Any]

MAX_HOTSPOTS = 80
_SIGHT_RAYS = 40
_SIGHT_DRAWN = 900.0
_BEAM_MS = 150  # a shot stays in the picture this long


class ViewBuilder:
    """Call `note` in every step, and `view` when a picture is wanted. A view shares nothing with the world."""

    def __init__(self, brain: Brain | None = None) -> None:
        self._brain = brain
        self._display_reader = DisplayReader(brain)
        self._keeper = Scorekeeper()
        self._fired_ms = -_BEAM_MS

    def note(self, world: World) -> None:
        self._keeper.note(world)
        if shots := world.events_of(ShotFired):
            self._fired_ms = shots[-1].time_ms

    def view(self, world: World, intent: Intent | None, truth: World | None = None, with_mind: bool = True) -> View:
        """`truth` is the same moment with all that the server sent, where that is known."""
        keeper, scene = self._keeper, truth or world
        everyone: list[Me | Player] = [scene.me, *scene.players_by_id.values()]
        return {
            "map": world.map_name,
            "mode": world.mode,
            "me": world.me.id,
            "time_ms": world.time_ms,
            "clock_ms": world.time_ms - keeper.started_ms,
            "teams": dict(world.team_scores),
            "feed": list(keeper.feed),
            "players": [self._player(scene, each) for each in everyone if each.team is not Team.SPECTATOR],
            "missiles": [
                {"id": each.id, "weapon": each.weapon, "at": whole(each.position), "velocity": whole(each.velocity)}
                for each in scene.projectiles_by_id.values()
            ],
            "flags": [
                {"team": flag.team, "state": flag.state, "at": whole(flag.position), "carrier": flag.carrier}
                for flag in scene.flags.values()
            ],
            "mind": self._mind(world, intent) if with_mind else None,
        }

    def _player(self, world: World, player: Me | Player) -> View:
        keeper, is_me = self._keeper, isinstance(player, Me)
        row: View = {"id": player.id, "name": player.name, "team": player.team, "alive": player.alive, "ours": is_me}
        row |= {"score": keeper.scores[player.id], "kills": keeper.kills[player.id], "deaths": keeper.deaths[player.id]}
        if not player.alive or (isinstance(player, Player) and not player.visible):
            return row
        row |= {"at": whole(player.position), "yaw": _angle(player.yaw_deg), "weapon": player.weapon}
        row |= {"powerups": sorted(player.powerups)} | ({"health": player.health} if is_me else {})
        is_firing = player.firing if isinstance(player, Player) else 0 <= world.time_ms - self._fired_ms < _BEAM_MS
        if is_firing and (weapon := world.weapons.get(player.weapon)) and weapon.is_hitscan:
            aim = Vec3.from_angles(_angle(player.yaw_deg), _angle(player.pitch_deg))
            row["beam"] = whole(_beam_end(world, player, aim, min(weapon.reach, 2 * _SIGHT_DRAWN)))
        return row

    def _mind(self, world: World, intent: Intent | None) -> View:
        me, display = world.me, self._display_reader.display(world)
        spots = self._brain.memory.heat(world.map_name)[:MAX_HOTSPOTS] if self._brain else ()
        others = world.players_by_id.values()
        return {
            "brain": type(self._brain).__name__ if self._brain else None,
            "health": max(0, me.health),
            "armor": me.armor,
            "weapon": me.weapon,
            "ammo": dict(me.ammo),
            "sight": _sight(world) if me.alive else [],
            "sees": [each.id for each in others if each.visible],
            "beliefs": [_belief(world, each) for each in others if each.alive and each.located and not each.visible],
            "items": [_item(world, each) for each in world.items_by_id.values() if each.available or not each.dropped],
            "heat": [[*whole(place), round(weight, 2)] for place, weight in spots]
            or [[*place, 1] for place in self._keeper.death_places],
            "marks": display.marks,
            "tables": [[title, list(rows.items())] for title, rows in display.tables.items()],
            **(_wishes(world, intent) if intent else {}),
        }


def _wishes(world: World, intent: Intent) -> View:
    goal, trip = intent.goal, world.trip
    wishes: View = {"reason": printable(str(intent.reason)[:MAX_TEXT_CHARS])}
    if isinstance(intent.aim, Player):
        wishes["target"] = intent.aim.id
    if goal is not None and world.me.alive:
        name = goal.name.replace("_", " ") if isinstance(goal, Item) else goal.name if isinstance(goal, Player) else ""
        wishes["goal"] = {"at": whole(goal if isinstance(goal, Vec3) else goal.position), "name": name}
        if trip:
            wishes |= {"trip": trip.status.value, "path": [whole(point) for point in trip.path]}
    return wishes


def _belief(world: World, player: Player) -> View:
    return {
        "id": player.id,
        "at": whole(player.position),
        "age_ms": world.time_ms - player.last_sensed_ms,
        "how": "seen" if player.last_seen_ms == player.last_sensed_ms else "heard",
        "enemy": world.is_enemy(player),
        "health": round(player.health),
        "armor": round(player.armor),
    }


def _item(world: World, item: Item) -> View:
    row: View = {"name": item.name, "kind": item.kind, "amount": item.amount, "at": whole(item.position)}
    if not item.available:
        seconds = max(0, math.ceil((item.returns_at_ms - world.time_ms) / 1000))
        row |= {"back_s": seconds, "of_s": item.respawn_ms // 1000, "timed": item.timed}
    return row


def _sight(world: World) -> list[list[int]]:
    """The outline of the field of view at eye height, as far as the walls."""
    eye, first_deg = world.me.eye, world.me.yaw_deg - FIELD_OF_VIEW_DEG / 2
    rays = (Vec3.from_angles(first_deg + FIELD_OF_VIEW_DEG * ray / _SIGHT_RAYS) for ray in range(_SIGHT_RAYS + 1))
    return [whole(world.terrain.trace(eye, eye + ray * _SIGHT_DRAWN).end - eye)[:2] for ray in rays]


def _beam_end(world: World, shooter: Me | Player, aim: Vec3, reach: float) -> Vec3:
    eye = Vec3(*whole(shooter.position)).raised(EYE_HEIGHT)
    return world.terrain.trace(eye, eye + aim * reach).end


def _angle(degrees: float) -> int:
    return round(degrees) if math.isfinite(degrees) else 0
