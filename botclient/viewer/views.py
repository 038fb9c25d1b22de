"""One player's world at one moment, as the plain data that the page draws."""

import math
from typing import Any

from botclient.games.knowledge import FIELD_OF_VIEW_DEG
from botclient.text import printable
from botclient.viewer.display_reader import DisplayReader
from botclient.viewer.own_view import own_view
from botclient.viewer.page_data import mode_name, rounded, rounded_deg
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
_SIGHT_DRAWN = 900.0  # game units
_LONGEST_BEAM_DRAWN = 1800.0
_BEAM_MS = 150  # a shot stays in the picture this long


class ViewBuilder:
    """Turns one player's world into views, which share nothing with it.

    Call `note` in every step, and `view` when a picture is wanted.
    """

    def __init__(self, brain: Brain | None = None) -> None:
        self._brain = brain
        self._display_reader = DisplayReader(brain)
        self._keeper = Scorekeeper()
        self._fired_ms = -_BEAM_MS

    def note(self, world: World) -> None:
        self._keeper.note(world)
        if shots := world.events_of(ShotFired):
            self._fired_ms = shots[-1].time_ms

    def view(
        self, world: World, intent: Intent | None, truth: World | None = None, with_knowledge: bool = True
    ) -> View:
        """Return this moment's view; `with_knowledge`, also what the player knows and intends, under "mind".

        `truth` is the same moment with all that the server sent, where that is known.
        """
        keeper, scene = self._keeper, truth or world
        everyone: list[Me | Player] = [scene.me, *scene.players_by_id.values()]
        return {
            "map": world.map_name,
            "mode": world.mode,
            "mode_name": mode_name(world.mode) + (", warm-up" if world.is_warm_up else ""),
            "me": world.me.id,
            "time_ms": world.time_ms,
            "clock_ms": world.time_ms - keeper.started_ms,
            "teams": dict(world.team_scores),
            "feed": list(keeper.feed),
            "players": [self._player(scene, each) for each in everyone if each.team is not Team.SPECTATOR],
            "missiles": [
                {"id": each.id, "weapon": each.weapon, "at": rounded(each.position), "velocity": rounded(each.velocity)}
                for each in scene.projectiles_by_id.values()
            ],
            "flags": [
                {"team": flag.team, "state": flag.state, "at": rounded(flag.position), "carrier": flag.carrier}
                for flag in scene.flags.values()
            ],
            "objectives": [
                {
                    "name": each.name,
                    "kind": each.kind,
                    "team": each.team,
                    "at": rounded(each.position),
                    "active": each.active,
                    "health": each.health,
                }
                for each in scene.known_objectives
            ],
            "mind": self._knowledge(world, intent) if with_knowledge else None,
        }

    def _player(self, world: World, player: Me | Player) -> View:
        row: View = {
            "id": player.id,
            "name": player.name,
            "team": player.team,
            "alive": player.alive,
            "ours": isinstance(player, Me),
            "score": self._keeper.scores[player.id],
            "kills": self._keeper.kills[player.id],
            "deaths": self._keeper.deaths[player.id],
        }
        is_in_view = isinstance(player, Me) or player.visible
        if not (player.alive and is_in_view):
            return row
        row |= {
            "at": rounded(player.position),
            "yaw": rounded_deg(player.yaw_deg),
            "weapon": player.weapon,
            "powerups": sorted(player.powerups),
        }
        if player.carrying:
            row["carrying"] = player.carrying
        if isinstance(player, Me):
            row["health"] = player.health
        weapon = world.weapons.get(player.weapon)
        if weapon and weapon.is_hitscan and self._is_firing(world, player):
            row["beam"] = rounded(_beam_end(world, player, min(weapon.reach, _LONGEST_BEAM_DRAWN)))
        return row

    def _is_firing(self, world: World, player: Me | Player) -> bool:
        if isinstance(player, Player):
            return player.firing
        return 0 <= world.time_ms - self._fired_ms < _BEAM_MS

    def _knowledge(self, world: World, intent: Intent | None) -> View:
        me = world.me
        display = self._display_reader.display(world)
        others = world.players_by_id.values()
        return {
            "brain": type(self._brain).__name__ if self._brain else None,
            "health": max(0, me.health),
            "armor": me.armor,
            "weapon": me.weapon,
            "ammo": dict(me.ammo),
            "sight": _sight(world) if me.alive else [],
            "own_view": own_view(world),
            "sees": [each.id for each in others if each.visible],
            "beliefs": [_belief(world, each) for each in others if each.alive and each.located and not each.visible],
            "items": [_item(world, each) for each in world.items_by_id.values() if each.available or not each.dropped],
            "heat": self._heat(world),
            "heat_maps": list(display.heat_maps.items()),
            "marks": display.marks,
            "tables": [[title, list(rows.items())] for title, rows in display.tables.items()],
            **(_wishes(world, intent) if intent else {}),
        }

    def _heat(self, world: World) -> list[list[float]]:
        """Return x, y, z and weight of the brain's hotspots; or if it has none, of this round's deaths."""
        spots = self._brain.memory.heat(world.map_name)[:MAX_HOTSPOTS] if self._brain else ()
        if spots:
            return [[*rounded(place), round(weight, 2)] for place, weight in spots]
        return [[*place, 1] for place in self._keeper.death_places]


def _wishes(world: World, intent: Intent) -> View:
    wishes: View = {"reason": printable(str(intent.reason)[:MAX_TEXT_CHARS])}
    if isinstance(intent.aim, Player):
        wishes["target"] = intent.aim.id
    if intent.goal is not None and world.me.alive:
        wishes["goal"] = _goal(intent.goal)
        if world.trip:
            wishes["trip"] = world.trip.status.value
            wishes["path"] = [rounded(point) for point in world.trip.path]
    return wishes


def _goal(goal: Vec3 | Item | Player) -> View:
    if isinstance(goal, Vec3):
        return {"at": rounded(goal), "name": ""}
    name = goal.name.replace("_", " ") if isinstance(goal, Item) else goal.name
    return {"at": rounded(goal.position), "name": name}


def _belief(world: World, player: Player) -> View:
    return {
        "id": player.id,
        "at": rounded(player.position),
        "age_ms": world.time_ms - player.last_sensed_ms,
        "how": "seen" if player.last_seen_ms == player.last_sensed_ms else "heard",
        "enemy": world.is_enemy(player),
        "health": round(player.health),
        "armor": round(player.armor),
    }


def _item(world: World, item: Item) -> View:
    row: View = {"name": item.name, "kind": item.kind, "amount": item.amount, "at": rounded(item.position)}
    if not item.available:
        seconds = max(0, math.ceil((item.returns_at_ms - world.time_ms) / 1000))
        row |= {"back_s": seconds, "of_s": item.respawn_ms // 1000, "timed": item.timed}
    return row


def _sight(world: World) -> list[list[int]]:
    """The outline of the field of view at eye height, as far as the walls."""
    eye = world.me.eye
    first_deg = world.me.yaw_deg - FIELD_OF_VIEW_DEG / 2
    outline = []
    for ray in range(_SIGHT_RAYS + 1):
        direction = Vec3.from_angles(first_deg + FIELD_OF_VIEW_DEG * ray / _SIGHT_RAYS)
        end = world.terrain.trace(eye, eye + direction * _SIGHT_DRAWN).end
        x, y, _ = rounded(end - eye)
        outline.append([x, y])
    return outline


def _beam_end(world: World, shooter: Me | Player, reach: float) -> Vec3:
    eye = Vec3(*rounded(shooter.position)).raised(EYE_HEIGHT)
    aim = Vec3.from_angles(rounded_deg(shooter.yaw_deg), rounded_deg(shooter.pitch_deg))
    return world.terrain.trace(eye, eye + aim * reach).end
