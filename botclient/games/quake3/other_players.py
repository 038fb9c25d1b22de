"""The other players, as we see and hear them."""

import math
from collections.abc import Iterable, Mapping, Sequence

from botclient.games import hearing, knowledge
from botclient.games.quake3 import numbering as game
from botclient.games.quake3 import vitals
from botclient.games.quake3.myself import powerup_names, things_carried
from botclient.games.quake3.senses import Noise, Senses, Sighting
from botclient.games.quake3.tables import SPAWN_HEALTH, WEAPON_NAMES
from botclient.world.events import Sound
from botclient.world.state import World
from botclient.world.things import NEVER, Item, ItemKind, Player
from botclient.world.vector import ZERO, Vec3, new_tuple

_LONGEST_STRIDE_MS = 200  # sightings further apart tell no velocity
_SHORTEST_STRIDE_MS = 45  # positions are whole units, and a player's commands may come only this often
_TELEPORT_SPEED = 2000.0  # anything faster did not run or fall
_RESPAWN_DELAY_MS = 1700
_AGEING_INTERVAL_MS = 1000
_VOICED_EVENTS = frozenset({11, 12, 13, 14, game.EV_PAIN})  # two hard landings, a jump pad, a jump and a cry


class PlayerWatcher:
    """Keeps the players of `world.players_by_id` current for one map."""

    def __init__(self, world: World, senses: Senses, voices: Mapping[int, str], spawn_protection_ms: int) -> None:
        self._world = world
        self._senses = senses
        self._voices = voices
        self._spawn_protection_ms = spawn_protection_ms
        self._died_ms: dict[int, int] = {}
        self._revived_ms: dict[int, int] = {}
        self._in_view: list[Player] = []
        self._unaged_ms = 0
        self._stride_starts: dict[int, tuple[int, Vec3]] = {}  # a time and a position, by the player's id

    def restart(self, everyone: Iterable[Player]) -> None:
        self._died_ms.clear()
        self._revived_ms.clear()
        for player in everyone:
            knowledge.note_death(player, SPAWN_HEALTH)
            player.alive = True
            player.last_seen_ms = player.shielded_until_ms = NEVER
            player.kills = player.deaths = 0

    def died(self, victim: Player) -> None:
        victim.deaths += 1
        victim.carrying = 0
        knowledge.note_death(victim, SPAWN_HEALTH)
        self._died_ms[victim.id] = self._world.time_ms
        if self._spawn_protection_ms:
            victim.shielded_until_ms = self._world.time_ms + _RESPAWN_DELAY_MS + self._spawn_protection_ms

    def see(self, sightings: Iterable[Sighting], elapsed_ms: int) -> None:
        players = self._world.players_by_id
        for player in self._in_view:
            player.visible = False
        self._unaged_ms += elapsed_ms
        if self._died_ms:
            self._revive()
        if self._unaged_ms >= _AGEING_INTERVAL_MS:
            for player in players.values():
                vitals.note_time(player, self._unaged_ms, self._world.time_ms)
            self._unaged_ms = 0
        self._in_view = []
        for sighting in sightings:
            if seen := players.get(sighting.number):
                self._in_view.append(seen)
                self._see_player(seen, sighting)

    def hear(self, noises: Sequence[Noise]) -> None:
        """Report each sound, and place whoever we take to have made it."""
        world, now = self._world, self._world.time_ms
        hidden: list[Player] | None = None
        for event, parm, source, is_dead, x, y, z in noises:
            origin = new_tuple(Vec3, (x, y, z))
            place = self._senses.place_of_sound(origin)
            maker = world.players_by_id.get(source)
            is_certain = maker is not None and (maker.visible or self._senses.omniscient)
            is_living = not is_dead and self._died_ms.get(source) != now
            if maker and is_living and not is_certain:
                hidden = hidden or hearing.out_of_view(world.players_by_id.values())
                suspects = self._with_voice_of(maker, hidden) if event in _VOICED_EVENTS else hidden
                maker = hearing.likeliest_maker(suspects, place, now) if suspects else None
                is_certain = len(suspects) == 1
            world.events.append(Sound(now, game.SOUNDS[event], place, maker.id if maker and is_certain else None))
            if maker is None or not is_living or event == game.EV_TELEPORT_OUT:
                continue
            if event == game.EV_PAIN and is_certain:
                self._hear_cry(maker, parm, origin)
            if not maker.visible:
                maker.position, maker.velocity = place, ZERO
                maker.last_sensed_ms = now

    def taker_of(self, source: int) -> Player | None:
        """Return the player behind a pickup that we noticed, if we can tell."""
        taker = self._world.players_by_id.get(source)
        if taker and (taker.visible or self._senses.omniscient):
            return taker
        suspects = hearing.out_of_view(self._world.players_by_id.values())
        return suspects[0] if len(suspects) == 1 else None

    def suspect_of_taking(self, item: Item, there_ms: int) -> None:
        """An item has gone since that time. An only opponent took it, though perhaps in an earlier life."""
        now, opponent = self._world.time_ms, knowledge.only_opponent(self._world)
        if opponent is None or not opponent.alive:
            return
        if item.kind is ItemKind.HEALTH and not item.exceeds_max:  # the healing that time is given covers these
            return
        lived_ms = now - self._revived_ms.get(opponent.id, NEVER)
        knowledge.note_pickup(opponent, item, chance=min(1.0, lived_ms / max(1, now - there_ms)))

    def _with_voice_of(self, maker: Player, players: Iterable[Player]) -> list[Player]:
        voice = self._voices.get(maker.id)
        return [player for player in players if self._voices.get(player.id) == voice]

    def _hear_cry(self, player: Player, health: int, origin: Vec3) -> None:
        if self._senses.omniscient:
            player.health = max(1, health)
        elif not self._world.terrain.is_swimming(origin):  # where all four cries are one gurgle
            vitals.note_cry(player, vitals.cry_at(health))

    def _revive(self) -> None:
        """Nobody's return is announced, so the dead count as back as soon as they can be."""
        if self._world.round and not self._world.is_warm_up:
            return
        for number, died_ms in list(self._died_ms.items()):
            if self._world.time_ms - died_ms >= _RESPAWN_DELAY_MS:
                del self._died_ms[number]
                self._revived_ms[number] = self._world.time_ms
                if player := self._world.players_by_id.get(number):
                    player.alive = True

    def _see_player(self, player: Player, sighting: Sighting) -> None:
        now = self._world.time_ms
        position = new_tuple(Vec3, (sighting.x, sighting.y, sighting.z))
        player.on_ground = sighting.on_ground
        player.crouched = sighting.crouched
        player.firing = sighting.firing
        if sighting.firing:
            player.shielded_until_ms = NEVER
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
        player.yaw_deg, player.pitch_deg = sighting.yaw_deg, -math.remainder(sighting.pitch_deg, 360.0)
        if not self._senses.omniscient:
            player.yaw_deg = knowledge.to_step(player.yaw_deg, knowledge.POSE_STEP_DEG)
            player.pitch_deg = knowledge.to_step(player.pitch_deg, knowledge.POSE_STEP_DEG)
        player.weapon = WEAPON_NAMES.get(sighting.weapon, "")
        player.powerups = powerup_names(sighting.powerups)
        player.carrying = things_carried(player.powerups, sighting.skulls, self._world)
        knowledge.note_sighting(player, now)

    def _velocity_after_stride(self, player: Player, start: Vec3, position: Vec3, stride_ms: int) -> Vec3:
        (x, y, z), (old_x, old_y, old_z) = position, start
        per_second = 1000 / stride_ms
        # The mean over the stride is its velocity half a stride ago.
        fall = 0.0 if player.on_ground else self._world.motion.gravity * stride_ms / 2000
        velocity = (x - old_x) * per_second, (y - old_y) * per_second, (z - old_z) * per_second - fall
        return new_tuple(Vec3, velocity) if math.hypot(*velocity) < _TELEPORT_SPEED else ZERO
