"""A game on a toy map whose snapshots a test writes, as the server would send them."""

from functools import cache

import numpy as np

from botclient.games.quake3 import numbering as game
from botclient.games.quake3.observer import Observer
from protocol.quake3.fields import ENTITY, ENTITY_WORDS, PERSISTANT, PLAYER, PLAYER_WORDS, STATS
from protocol.quake3.server_message import Gamestate, Snapshot
from protocol.quake3.stream import SERVER_INFO
from tests.toy_maps import ToyMap, on_floor

HERE = on_floor(0, 0)
ARMOR, QUAD, ROCKET_LAUNCHER = 3, 28, 12  # items
SHOTGUN, ROCKET, RAILGUN = 3, 5, 7  # weapons
ARMOR_PLACE, QUAD_PLACE = on_floor(-2000, 0), on_floor(-2500, 300)
ARMOR_ENTITY = 100
DOOR = 1  # its model
_LINEAR = 2


@cache
def level():
    """We stand at the origin and face +X. A wall at x = 600 hides all beyond, and a door is far behind us."""
    return (
        ToyMap()
        .floor(-4000, -4000, 4000, 4000)
        .box((600, -4000, 0), (632, 4000, 1000))
        .entity("func_door", box=((-3000, -64, 0), (-2984, 64, 128)), angle=-1)
        .entity("item_quad", QUAD_PLACE.raised(40))
        .entity("item_armor_body", ARMOR_PLACE)
        .spawn(0, 0)
        .level()
    )


def entity(number, kind, place, velocity=(0, 0, 0), yaw_deg=0, time_ms=0, **fields):
    row = np.zeros(ENTITY_WORDS, np.int32)
    for name, value in {"number": number, "eType": kind, **fields}.items():
        row[ENTITY[name]] = value
    if any(velocity):
        row[ENTITY["pos.trType"]], row[ENTITY["pos.trTime"]] = _LINEAR, time_ms
    for axis in range(3):
        row.view(np.float32)[ENTITY[f"pos.trBase[{axis}]"]] = place[axis]
        row.view(np.float32)[ENTITY[f"pos.trDelta[{axis}]"]] = velocity[axis]
    row.view(np.float32)[ENTITY["apos.trBase[1]"]] = yaw_deg
    return row


def player(number, place, **fields):
    return entity(number, game.ET_PLAYER, place, **fields)


def red_armor():
    return entity(ARMOR_ENTITY, game.ET_ITEM, ARMOR_PLACE, modelindex=ARMOR)


class ToyGame:
    """We are player 0. The others have these models, and the slots from 1 on."""

    def __init__(self, models=("sarge",), weapon=RAILGUN, omniscient=False):
        self._observer = Observer(omniscient, "baseq3")
        self.world = self._observer.world
        self._state = np.zeros(PLAYER_WORDS, np.int32)
        self._state[[STATS, PLAYER["viewheight"], PLAYER["weapon"]]] = 100, 26, weapon
        self._state[STATS + 2] = 1 << weapon
        self._state.view(np.float32)[PLAYER["origin[2]"]] = HERE.z
        texts = {SERVER_INFO: "\\mapname\\toy\\g_gametype\\0"}
        for slot, model in enumerate(["sarge", *models]):
            texts[game.CS_PLAYERS + slot] = f"n\\player{slot}\\t\\0\\model\\{model}"
        self._observer.start_map(Gamestate(texts, np.array([red_armor()]), 0, 0, 0), level())
        self.step()

    def face(self, yaw_deg):
        self._state.view(np.float32)[PLAYER["viewangles[1]"]] = yaw_deg

    def fire(self):
        self._state[PLAYER[f"events[{self._state[PLAYER['eventSequence']] % 2}]"]] = game.EV_FIRE_WEAPON
        self._state[PLAYER["eventSequence"]] += 1

    def hit(self, times=1, victim_health=100, victim_armor=0):
        self._state[PERSISTANT + game.PERS_HITS] += times
        self._state[PERSISTANT + game.PERS_ATTACKEE_ARMOR] = victim_health << 8 | victim_armor

    def hurt(self, attacker, yaw_byte):
        self._state[STATS] -= 5
        self._state[PERSISTANT + game.PERS_ATTACKER] = attacker
        self._state[[PLAYER["damageYaw"], PLAYER["damageCount"]]] = yaw_byte, 5
        self._state[PLAYER["damageEvent"]] += 1

    def step(self, *entities):
        """Send the next snapshot, and return the world with that step's events."""
        self.world.events = []
        rows = sorted(entities, key=lambda row: row[ENTITY["number"]])
        words = b"".join(row.tobytes() for row in [self._state, *rows])
        self._observer.apply(Snapshot(self.world.time_ms + 50, 0, 0, words))
        return self.world
