"""The other players, as we see and hear them."""

import math
from collections.abc import Iterable

from botclient.games import knowledge
from botclient.games.quake3 import numbering as game
from botclient.games.quake3.digest import NOBODY
from botclient.games.quake3.myself import powerup_names
from botclient.games.quake3.senses import Noise, Sighting
from botclient.games.quake3.tables import FULL_HEALTH, SPAWN_HEALTH, WEAPON_NAMES
from botclient.world.events import Sound
from botclient.world.state import World
from botclient.world.things import NEVER, Player
from botclient.world.vector import ZERO, Vec3, new_tuple

_LONGEST_STRIDE_MS = 200  # sightings further apart tell no velocity
_SHORTEST_STRIDE_MS = 45  # positions are whole units, and a player's commands may come only this often
_TELEPORT_SPEED = 2000.0  # anything faster did not run or fall
_RESPAWN_DELAY_MS = 1700
_AGEING_INTERVAL_MS = 200


class PlayerWatcher:
    """Keeps the players of `world.players_by_id` current for one map."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._died_ms: dict[int, int] = {}
        self._in_view: list[Player] = []
        self._unaged_ms = 0
        self._stride_starts: dict[int, tuple[int, Vec3]] = {}  # a time and a position, by the player's id

    def restart(self, everyone: Iterable[Player]) -> None:
        self._died_ms.clear()
        for player in everyone:
            knowledge.note_death(player, SPAWN_HEALTH)
            player.alive = True
            player.last_seen_ms = NEVER
            player.kills = player.deaths = 0

    def died(self, victim: Player) -> None:
        victim.deaths += 1
        knowledge.note_death(victim, SPAWN_HEALTH)
        self._died_ms[victim.id] = self._world.time_ms

    def see(self, sightings: Iterable[Sighting], elapsed_ms: int) -> None:
        players = self._world.players_by_id
        for player in self._in_view:
            player.visible = False
        self._unaged_ms += elapsed_ms
        if self._unaged_ms >= _AGEING_INTERVAL_MS:
            self._age()
        self._in_view = []
        for sighting in sightings:
            if seen := players.get(sighting.number):
                self._in_view.append(seen)
                self._see_player(seen, sighting)

    def hear(self, noises: Iterable[Noise]) -> None:
        world, now = self._world, self._world.time_ms
        for event, parm, source, is_dead, x, y, z in noises:
            place = new_tuple(Vec3, (x, y, z))
            world.events.append(Sound(now, game.SOUNDS[event], place, None if source == NOBODY else source))
            player = world.players_by_id.get(source)
            if player is None or event == game.EV_TELEPORT_OUT or self._died_ms.get(source) == now:
                continue
            if event == game.EV_PAIN:
                player.health = max(1, parm)
            if not player.visible and not is_dead:
                player.alive = True
                player.position, player.velocity = place, ZERO
                player.last_sensed_ms = now

    def _age(self) -> None:
        """The dead come back, and what is above full health ticks away at one point a second."""
        decay = self._unaged_ms / 1000
        self._unaged_ms = 0
        for player in self._world.players_by_id.values():
            if not player.alive and self._world.time_ms - self._died_ms.get(player.id, NEVER) < _RESPAWN_DELAY_MS:
                continue
            player.alive = True
            if player.health > FULL_HEALTH:
                player.health = max(FULL_HEALTH, player.health - decay)
            if player.armor > FULL_HEALTH:
                player.armor = max(FULL_HEALTH, player.armor - decay)

    def _see_player(self, player: Player, sighting: Sighting) -> None:
        now = self._world.time_ms
        position = new_tuple(Vec3, (sighting.x, sighting.y, sighting.z))
        player.on_ground = sighting.on_ground
        player.crouched = sighting.crouched
        player.firing = sighting.firing
        start_ms, start = self._stride_starts.get(player.id, (player.last_seen_ms, player.position))
        was_heard_since = player.last_sensed_ms != player.last_seen_ms
        if now - player.last_seen_ms > _LONGEST_STRIDE_MS or was_heard_since or now < start_ms:
            player.velocity = ZERO
            self._stride_starts[player.id] = now, position
        elif now - start_ms >= _SHORTEST_STRIDE_MS:
            player.velocity = self._velocity_after_stride(player, start, position, now - start_ms)
            self._stride_starts[player.id] = now, position
        player.alive = True
        player.position = position
        player.pitch_deg = -math.remainder(sighting.pitch_deg, 360.0)
        player.yaw_deg = sighting.yaw_deg
        player.weapon = WEAPON_NAMES.get(sighting.weapon, "")
        player.powerups = powerup_names(sighting.powerups)
        knowledge.note_sighting(player, now)

    def _velocity_after_stride(self, player: Player, start: Vec3, position: Vec3, stride_ms: int) -> Vec3:
        (x, y, z), (old_x, old_y, old_z) = position, start
        per_second = 1000 / stride_ms
        # The mean over the stride is its velocity half a stride ago.
        fall = 0.0 if player.on_ground else self._world.motion.gravity * stride_ms / 2000
        velocity = (x - old_x) * per_second, (y - old_y) * per_second, (z - old_z) * per_second - fall
        return new_tuple(Vec3, velocity) if math.hypot(*velocity) < _TELEPORT_SPEED else ZERO
