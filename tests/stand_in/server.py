"""The stand-in's two ports. It is as strict as the real server, and it also lists each command that it ignores."""

import asyncio
import math
import re
from contextlib import suppress

from tests.stand_in.game import JUMP_Z, RUN, TICK_S, TURN, Game
from tests.stand_in.level import Level
from tests.stand_in.message_writer import MessageWriter

MAPS = {"DM-Hall": False, "DM-Mirror": True}
PATIENCE_S = 120  # generous, because kernels may compile and the machine may be busy
_ANSWER_PATIENCE_S = 0.5  # then the game goes on without a bot, as a real one does
_IDLE_TICK_S = TICK_S / 10  # of the wall clock, while no bot sets the pace
_MAX_ATTRIBUTES = 32
_CONF_KEYS = {"VisionTime", "RotationRate", "AutoTrace", "ManualSpawn", "DrawTraceLines", "SyncNavPointsOff"}
_NEEDS_A_BODY = {"MOVE", "STOP", "TURNTO", "JUMP", "DODGE", "SHOOT", "STOPSHOOT", "CHANGEWEAPON", "SETCROUCH"}


class Arguments(list):
    def __getitem__(self, wanted):
        return next((value for key, value in self if key.lower() == wanted.lower()), "")

    def vector(self, key):
        x, y, z = map(float, self[key].split(","))
        return x, y, z

    def flag(self, key):
        return self[key].lower() == "true"


class Peer:
    """One connection. A method `on_name` serves the command NAME, and raises ValueError to ignore it."""

    greeting = ""

    def __init__(self, server, writer):
        self.server, self.game, self.writer = server, server.game, writer
        self.messages, self.on_their_way = MessageWriter(server, self.send), []
        self.is_locked, self.owes_answer, self._lines = bool(server.password), False, []

    def send(self, *lines):
        self._lines += lines

    def flush(self):
        if self._lines and not self.writer.is_closing():
            self.writer.write("".join(f"{line}\r\n" for line in self._lines).encode("latin-1"))
        self._lines = []

    def hang_up(self):
        self.flush()
        self.writer.close()

    def take(self, line, is_late=False):
        name = line.partition(" ")[0].upper()
        arguments = Arguments(found.partition(" ")[::2] for found in re.findall(r"\{([^}]*)\}", line)[:_MAX_ATTRIBUTES])
        self.server.commands.append(line)
        try:
            if self.is_locked and name not in ("READY", "PASSWORD"):
                raise ValueError
            if name in ("MOVE", "TURNTO"):  # the last command of a step
                self.owes_answer = False
            if name in _NEEDS_A_BODY and self.server.is_lagging and not is_late:
                self.on_their_way.append(line)
            elif name not in _NEEDS_A_BODY or self.messages.pawn.alive:
                getattr(self, f"on_{name.lower()}")(arguments)
        except (AttributeError, ValueError):
            self.server.ignored.append(line)

    def on_ready(self, _):
        if self.is_locked:
            self.send("PASSWORD {BlockedByIP 127.0.0.1:1}")
        else:
            self.messages.handshake(isinstance(self, BotPeer) and self.server.exports_nav_points)

    def on_password(self, arguments):
        self.is_locked = arguments["Password"] != self.server.password
        self.send("PASSWDWRONG" if self.is_locked else "PASSWDOK")
        if self.is_locked:
            self.hang_up()
        else:
            self.on_ready(arguments)

    def on_quit(self, _):
        self.hang_up()

    def tick(self):
        pass


class BotPeer(Peer):
    greeting = "HELLO_BOT"

    def __init__(self, server, writer):
        super().__init__(server, writer)
        self.rays, self.auto_trace, self.vision_s, self._batch_s = {}, False, 0.25, -math.inf

    @property
    def pawn(self):
        return self.messages.pawn

    def tick(self):
        while self.on_their_way:
            self.take(self.on_their_way.pop(0), is_late=True)
        if not (self.pawn and self.pawn.alive):
            return
        if self.game.time_s >= self._batch_s + self.vision_s - 1e-6:
            self._batch_s, self.owes_answer = self.game.time_s, True
            self.messages.batch(self.rays if self.auto_trace else {})
        if not self.messages.is_ut3:
            self.owes_answer = self._batch_s > self.pawn.died_s
            self.messages.pose()

    def on_init(self, arguments):
        if self.pawn:
            raise ValueError
        team = int(arguments["Team"] or 0) if self.server.teams else 255
        pawn = self.messages.pawn = self.game.add(arguments["Name"], self.messages, team)
        pawn.auto_spawn = not arguments.flag("ManualSpawn")
        self.on_conf(Arguments())
        self.send(f"INITED {{BotId {pawn.id}}} {{HealthStart 100}} {{HealthFull 100}} {{GroundSpeed 440.00}}")

    def on_conf(self, arguments):
        exact = dict(iter(arguments))
        if not _CONF_KEYS.issuperset(exact):
            raise ValueError
        if self.server.least_vision_s <= float(exact.get("VisionTime", 0)) <= 2:
            self.vision_s = float(exact["VisionTime"])
        if "RotationRate" in exact:
            self.pawn.turn_rate = arguments.vector("RotationRate")[1]
        self.auto_trace = arguments.flag("AutoTrace") if "AutoTrace" in exact else self.auto_trace
        self.send(f"CONFCH {{BotId {self.pawn.id}}} {{VisionTime {self.vision_s:.2f}}} {{LocUpdateMultiplier 5}}")

    def on_ping(self, _):
        self.send("PONG" if self.messages.is_ut3 else f"PONG {{Time {self.game.time_s:.2f}}}")

    def on_respawn(self, _):
        if self.pawn.alive:
            self.game.kill(self.pawn, None, "Engine.DamageType")
        self.game.spawn(self.pawn)

    def on_trace(self, arguments):
        if self.messages.is_ut3 and not self.pawn:
            raise ValueError
        self.messages.trace("TRC", arguments["Id"], arguments.vector("From"), arguments.vector("To"))

    def on_addray(self, arguments):
        x, y, _ = arguments.vector("Direction")
        self.rays[arguments["Id"]] = math.atan2(y, x), float(arguments["Length"])

    def on_move(self, arguments):
        self.pawn.goal = arguments.vector("FirstLocation")
        self.pawn.focus = arguments.vector("FocusLocation") if arguments["FocusLocation"] else self.pawn.goal

    def on_turnto(self, arguments):
        self.pawn.focus = arguments.vector("Location")

    def on_stop(self, _):
        self.pawn.goal = None

    def on_setcrouch(self, arguments):
        self.pawn.crouched = arguments.flag("Crouch")

    def on_jump(self, arguments):
        pawn = self.pawn
        if not pawn.falling:
            pawn.falling, pawn.velocity = True, (*pawn.velocity[:2], JUMP_Z)
            if arguments.flag("DoubleJump"):
                pawn.second_jump_s = self.game.time_s + float(arguments["Delay"] or 0.5)

    def on_dodge(self, arguments):
        pawn, (x, y, _) = self.pawn, arguments.vector("Direction")
        if self.game.time_s - pawn.dodged_s < 1:
            raise ValueError
        facing = pawn.yaw * math.tau / TURN
        if self.messages.is_ut3:
            yaw = math.atan2(y + math.sin(facing), x + math.cos(facing))
        else:
            yaw = facing + math.atan2(y, x)
        pawn.dodged_s, pawn.falling = self.game.time_s, True
        pawn.velocity = 1.5 * RUN * math.cos(yaw), 1.5 * RUN * math.sin(yaw), 210

    def on_shoot(self, arguments):
        self.pawn.target = self.pawn.focus = arguments.vector("Location")
        self.pawn.mode = int(arguments.flag("Alt"))

    def on_stopshoot(self, _):
        self.pawn.mode = None

    def on_changeweapon(self, arguments):
        pawn = self.pawn
        gun = next((gun for gun in pawn.guns if self.messages.gun_id(gun) == arguments["Id"]), None)
        if gun is None:
            raise ValueError
        pawn.mode, pawn.next_gun = None, gun if gun != pawn.gun else None
        if pawn.next_gun:
            self.messages.lowered()

    def on_message(self, arguments):
        is_global, text = arguments.flag("Global"), arguments["Text"].replace("{", "_")
        if not (is_global or self.server.teams):
            raise ValueError
        for peer in self.server.bots:
            if peer is not self and (is_global or peer.pawn.team == int(arguments["TeamIndex"] or 0)):
                kind = "VMS" if is_global else "VMT"
                peer.send(
                    f"{kind} {{Id {self.pawn.id}}} {{Name {self.pawn.name}}} {{ControlServer False}} {{Text {text}}}"
                )


class ControlPeer(Peer):
    greeting = "HELLO_CONTROL_SERVER"

    def on_ready(self, arguments):
        super().on_ready(arguments)
        if not self.is_locked:
            self.send("ALIVE {Time 1.00}", "BEG {Time 1.00}", "PLR {Id x} {Name in a batch}", "END {Time 1.00}")

    def on_ping(self, _):
        self.send("PONG")

    def on_endplrs(self, _):
        pass

    def on_getplrs(self, _):
        self.messages.players()

    def on_getmaps(self, _):
        self.send("SMAP", *(f"IMAP {{Name {name}}}" for name in MAPS), "EMAP")

    def on_addbot(self, arguments):
        self.game.add(arguments["Name"], team=int(arguments["Team"] or 0) if self.server.teams else 255)

    def on_kick(self, arguments):
        self.server.kick(next(pawn for pawn in self.game.pawns if pawn.id == arguments["Id"]))

    def on_setgamespeed(self, arguments):
        if not 0.01 <= float(arguments["Speed"]) <= 50:
            raise ValueError
        self.server.speed = float(arguments["Speed"])

    def on_pause(self, arguments):
        self.server.set_paused(arguments.flag("PauseAll"))

    def on_changemap(self, arguments):
        if arguments["MapName"] not in MAPS:
            raise ValueError
        self.server.travel(arguments["MapName"])


class StandIn:
    """`async with StandIn() as server`. Game time runs as fast as the bots answer."""

    def __init__(self, *, dialect="UT2004", password="", teams=False, seed=0, least_vision_s=0.05, max_players=16):
        self.dialect, self.password, self.teams, self.max_players = dialect, password, teams, max_players
        self.gametype = "BotTeamGame" if teams else "BotDeathMatch"
        self.least_vision_s = 0.1 if dialect == "UT3" else least_vision_s
        self.game = Game(Level("DM-Hall"), seed)
        self.paused, self.speed, self.exports_nav_points = False, 1.0, True
        self.is_lagging = False  # then each command takes effect a tick late, as it may on a real server
        self.peers, self.commands, self.ignored = [], [], []
        self.ports = {BotPeer: 0, ControlPeer: 0}
        self._listeners, self._tasks, self._is_over = [], [], False
        self._changed = asyncio.Event()

    def play_double_domination(self):
        self.gametype, self.teams = "BotDoubleDomination", True
        self.game.holders = dict.fromkeys(("PathNode1", "PathNode6"), 255)
        return self

    @property
    def address(self):
        return f"gamebots://127.0.0.1:{self.ports[BotPeer]}"

    @property
    def control_address(self):
        return f"gamebots://127.0.0.1:{self.ports[ControlPeer]}"

    @property
    def bots(self):
        return [peer for peer in self.peers if peer.messages.pawn]

    async def __aenter__(self):
        await self.listen()
        self._tasks.append(asyncio.create_task(self._run()))
        return self

    async def __aexit__(self, *_):
        self.drop_everyone()
        for task in self._tasks:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task

    async def listen(self):
        for kind, port in self.ports.items():
            listener = await asyncio.start_server(lambda *ends, kind=kind: self._serve(kind, *ends), "127.0.0.1", port)
            self.ports[kind] = listener.sockets[0].getsockname()[1]
            self._listeners.append(listener)

    async def until(self, condition):
        """Wait for a condition, which is checked whenever a client sends something or leaves."""
        async with asyncio.timeout(PATIENCE_S):
            await self._wait_for(condition)

    def drop_everyone(self):
        self._stop_listening()
        for peer in self.peers:
            peer.hang_up()

    def set_paused(self, paused):
        self.paused = paused
        for peer in self.peers:
            peer.send("PAUSED" if paused else "RESUMED")
            peer.messages.info()
            peer.flush()
        self._changed.set()

    def kick(self, pawn):
        self.game.remove(pawn)
        for peer in self.bots:
            if peer.pawn is pawn:
                peer.send("FIN", "FIN")
                peer.hang_up()

    def travel(self, map_name, announced=True):
        """Unannounced, it is the end of a match: FIN alone, on sockets that stay open until the next map loads."""
        self._is_over = True
        self._stop_listening()
        is_silent = self.dialect == "UT3" and not announced  # UT3 says FIN only as it hangs up
        for peer in self.peers:
            if announced:
                peer.send(f"MAPCHANGE {{MapName {map_name}}}")
            if not is_silent:
                peer.send("FIN")
            peer.flush()
        pings = self.commands.count("PING")

        async def load():
            """The next map takes as long as the clients do to notice that this one is over."""
            if is_silent:
                await self._wait_for(lambda: self.commands.count("PING") >= pings + len(self.peers))
            else:
                await self._wait_for(lambda: not self.peers)
            for peer in self.peers:
                peer.send("FIN")
            self.drop_everyone()
            self.game, self.peers, self._is_over = Game(Level(map_name, MAPS[map_name])), [], False
            await self.listen()

        self._tasks.append(asyncio.create_task(load()))

    def _stop_listening(self):
        while self._listeners:
            self._listeners.pop().close()

    async def _wait_for(self, condition):
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    async def _serve(self, kind, reader, writer):
        peer, unfinished = kind(self, writer), ""
        if kind is BotPeer and len(self.game.pawns) >= self.max_players:
            peer.send("HELLO_BOT {ServerFull True}")
            return peer.hang_up()
        self.peers.append(peer)
        peer.send(kind.greeting)
        peer.flush()
        with suppress(OSError):
            while data := await reader.read(65536):
                *lines, unfinished = (unfinished + data.decode("latin-1")).split("\r")  # a bare LF ends nothing
                for line in lines:
                    peer.take(line.removeprefix("\n"))
                peer.flush()
                self._changed.set()
        peer.game.remove(peer.messages.pawn)
        self.peers = [each for each in self.peers if each is not peer]
        self._changed.set()
        return writer.close()

    async def _run(self):
        while True:
            await self._wait_for(lambda: self.bots and not self.paused and not self._is_over)
            self.game.tick()
            for peer in self.peers:
                peer.tick()
                peer.flush()
            await asyncio.sleep(0 if any(peer.pawn.auto_spawn for peer in self.bots) else _IDLE_TICK_S)
            with suppress(TimeoutError):
                async with asyncio.timeout(_ANSWER_PATIENCE_S):
                    await self._wait_for(lambda: not any(peer.owes_answer and peer.pawn.alive for peer in self.bots))
