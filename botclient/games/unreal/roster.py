"""The other players: who they are, what we see and hear of them, their scores, chat and deaths."""

import itertools

from botclient.games import hearing, knowledge
from botclient.games.unreal import units
from botclient.games.unreal.tables import SPAWN_HEALTH, weapon_of
from botclient.text import plain
from botclient.world.events import Chat, Kill, PlayerJoined, PlayerLeft, Sound, SoundKind
from botclient.world.state import World
from botclient.world.things import Player, Team
from botclient.world.vector import ZERO, Vec3
from protocol.gamebots import exports, messages

MAX_PLAYERS = 256
"""Further players are not followed."""
MAX_NAME_CHARS = 64
"""A longer name is cut."""
TEAMS = {0: Team.RED, 1: Team.BLUE}
"""By the server's number."""
NOBODY = ("", "None")
"""The ids that stand for no player."""

_OWN_NOISE = 40.0
_RESPAWN_MS = 1000
_PRIVATE = "Private:"


def clean_name(name: str) -> str:
    """Return a name from the server as plain text of a limited length."""
    return plain(name)[:MAX_NAME_CHARS]


def is_on_ground(velocity: Vec3) -> bool:
    """The engine gives a walker no vertical speed, even on a slope or a lift."""
    return velocity.z == 0.0


class Roster:
    """Keeps `world.players_by_id` current for one map.

    The server's ids are text. Ours are numbers in order of appearance, and we are 0. If `omniscient`, all that the
    server lists counts as seen, and is taken exactly.
    """

    def __init__(self, world: World, omniscient: bool) -> None:
        self._world = world
        self._omniscient = omniscient
        self.own_id = ""
        """The server's id for us, or empty until it has told us."""
        self._players: dict[str, Player] = {}
        self._numbers = itertools.count(1)
        self._died_ms: dict[Player, int] = {}
        world.players_by_id = {}

    def number_of(self, server_id: str) -> int | None:
        """Return our id for a player, or None if it is unknown."""
        if server_id == self.own_id and server_id:
            return self._world.me.id
        player = self._players.get(server_id)
        return player.id if player else None

    def is_in_view(self, place: Vec3) -> bool:
        """Tell whether a place that the server lists lies within our field of view, which is narrower than its own."""
        return self._sees_all or knowledge.is_in_view(self._world, place)

    @property
    def _sees_all(self) -> bool:
        return self._omniscient or not self.own_id  # a control connection has no player

    def seen_number_of(self, server_id: str) -> int | None:
        """Return our id for ourselves or a player in view, and None for any other."""
        player = self._players.get(server_id)
        return None if player and not (player.visible or self._omniscient) else self.number_of(server_id)

    def recognise_self(self, server_id: str) -> None:
        """The server announces our own arrival before it tells us our id."""
        self.own_id = server_id
        if mistaken := self._players.pop(server_id, None):
            del self._world.players_by_id[mistaken.id]
            self._world.events = [
                event
                for event in self._world.events
                if not (isinstance(event, PlayerJoined) and event.player == mistaken.id)
            ]

    def meet(self, server_id: str, name: str = "", announce: bool = True) -> Player | None:
        """Return another player, new or known."""
        player, name = self._players.get(server_id), clean_name(name)
        if player is None:
            if server_id in NOBODY or server_id == self.own_id or len(self._players) >= MAX_PLAYERS:
                return None
            number = next(self._numbers)
            player = Player(number, f"player {number}", is_bot="gbxbot" in server_id.lower(), health=SPAWN_HEALTH)
            self._players[server_id] = self._world.players_by_id[number] = player
            if announce:
                self._world.events.append(PlayerJoined(self._world.time_ms, number, name or player.name))
        player.name = name or player.name
        return player

    def leave(self, server_id: str) -> None:
        """Remove a player that has left."""
        if player := self._players.pop(server_id, None):
            player.visible = player.alive = False
            del self._world.players_by_id[player.id]
            self._world.events.append(PlayerLeft(self._world.time_ms, player.id, player.name))

    def begin_batch(self) -> None:
        """Count every player as out of view, until the batch lists it."""
        for player in self._players.values():
            player.visible = player.firing = False
        for player, died_ms in list(self._died_ms.items()):
            if self._world.time_ms - died_ms >= _RESPAWN_MS:  # nobody's return is announced
                player.alive = True
                del self._died_ms[player]

    def see(self, seen: exports.Player, announce: bool = True) -> None:
        """Take a player that is in view, or is listed in the handshake."""
        player = self.meet(seen.id, seen.name, announce)
        if player is None:
            return
        if seen.spectator:
            player.team = Team.SPECTATOR
        elif self._world.mode.has_teams:
            player.team = TEAMS.get(seen.team, Team.FREE)
        else:
            player.team = Team.FREE
        if seen.location is None or seen.spectator or not self.is_in_view(units.origin(seen.location)):
            return
        player.alive, player.position = True, units.origin(seen.location)
        player.velocity = units.vector(seen.velocity) if seen.velocity else ZERO
        if seen.rotation:
            player.yaw_deg, player.pitch_deg = units.angles_deg(seen.rotation)
        if not self._omniscient:
            player.yaw_deg = knowledge.to_step(player.yaw_deg, knowledge.POSE_STEP_DEG)
            player.pitch_deg = knowledge.to_step(player.pitch_deg, knowledge.POSE_STEP_DEG)
        player.on_ground, player.crouched = is_on_ground(player.velocity), seen.crouched
        player.firing, player.weapon = bool(seen.firing), weapon_of(seen.weapon) or ""
        knowledge.note_sighting(player, self._world.time_ms)

    def hear(self, noise: messages.Noise) -> None:
        """Take a noise, placed as coarsely as a player would hear it."""
        world = self._world
        if noise.distance is None or noise.source == self.own_id or units.length(noise.distance) < _OWN_NOISE:
            return
        exact = world.me.position + Vec3.from_angles(*units.angles_deg(noise.rotation)) * units.length(noise.distance)
        place = hearing.heard_place(world, exact)
        if player := self._players.get(noise.source):
            world.events.append(Sound(world.time_ms, SoundKind.FOOTSTEP, place, self._place_maker(player, place)))
        elif weapon_of(noise.type):
            kind = SoundKind.EXPLOSION if "ProID" in noise.source else SoundKind.SHOT
            world.events.append(Sound(world.time_ms, kind, place))

    def _place_maker(self, maker: Player, place: Vec3) -> int | None:
        """Place whoever we take to have made a noise, and return its id if it can be no other."""
        if maker.visible:
            return maker.id
        suspects = hearing.out_of_view(self._players.values())
        if not suspects:
            return None
        likeliest = hearing.likeliest_maker(suspects, place, self._world.time_ms)
        likeliest.position, likeliest.velocity, likeliest.last_sensed_ms = place, ZERO, self._world.time_ms
        return likeliest.id if len(suspects) == 1 else None

    def score(self, score: messages.PlayerScore) -> None:
        """Take a player's score."""
        if score.id == self.own_id:
            self._world.me.score = score.score
        elif player := self.meet(score.id):
            player.score, player.deaths = score.score, score.deaths

    def chat(self, line: messages.GlobalChat | messages.TeamChat) -> None:
        """Take a line of chat from the server."""
        team_only = isinstance(line, messages.TeamChat) and not line.text.startswith(_PRIVATE)
        self.say(self.number_of(line.id), clean_name(line.name), line.text, team_only)

    def say(self, speaker: int | None, name: str, text: str, team_only: bool) -> None:
        """Add a line of chat to the world."""
        chat = Chat(self._world.time_ms, speaker, name, plain(text), team_only)
        self._world.events.append(chat)
        self._world.chat.append(chat)

    def kill(self, killer_id: str, victim_id: str, damage_type: str) -> Kill | None:
        """Take a death, and return its event, or None if the victim is unknown."""
        world = self._world
        killer, victim = self.meet(killer_id), self.meet(victim_id)
        killer_number, victim_number = self.number_of(killer_id), self.number_of(victim_id)
        if victim_number is None:
            return None
        position: Vec3 | None = world.me.position
        if victim:
            knows_where = victim.visible or (killer_number == world.me.id and victim.located)
            position = victim.position if knows_where else None
            if not (self._sees_all or victim.visible or killer_number == world.me.id):
                damage_type = ""  # the server tells it only within its own field of view, which would give that away
            victim.deaths += 1
            knowledge.note_death(victim, SPAWN_HEALTH)
            self._died_ms[victim] = world.time_ms
        if killer and killer is not victim:
            killer.kills += 1
        means = clean_name(damage_type) or "unseen"
        kill = Kill(world.time_ms, killer_number, victim_number, means, weapon_of(damage_type), position)
        world.events.append(kill)
        return kill
