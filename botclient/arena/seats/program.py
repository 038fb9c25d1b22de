"""The seat of an outside program, which joins the server as any client does."""

import math
import time
from collections.abc import Mapping
from pathlib import Path

from botclient.arena.plan import Program
from botclient.arena.programs.command import fill_in, find_executable
from botclient.arena.programs.output import ProgramOutput
from botclient.arena.programs.process import ProgramProcess
from botclient.arena.result import PlayerResult
from botclient.arena.seats.seat import Seat
from botclient.errors import BotclientError
from botclient.games.hosting import Server, ServerLog, Tally
from botclient.world.things import Team

OUTPUT_SUFFIX = ".output.txt"
"""Follows a program's name, in the name of the file that keeps what it printed."""


class ProgramFailed(BotclientError):
    """An outside program did not start, never joined, or left before the end."""


class ProgramSeat(Seat):
    """Starts a program, and takes for its player the one who then comes in, under whatever name."""

    entry_timeout_s = math.inf  # `has_entered` has a limit of its own, and knows better what went wrong
    entry_poll_s = 0.05

    _log: ServerLog

    def __init__(self, program: Program, seed: int) -> None:
        self.name = program.name
        self.output_folder: Path | None = None
        """Where what it prints is kept, if anywhere."""
        self._program = program
        self._seed = seed
        self._output: ProgramOutput | None = None
        self._process: ProgramProcess | None = None
        self._earlier_names: set[str] = set()
        self._deadline_s = math.inf
        self._tally: Tally | None = None
        self._games_before_restart = 0

    def watch(self, log: ServerLog) -> None:
        self._log = log

    def enter(self, server: Server) -> None:
        program, address = self._program, server.address
        self._log.refresh()
        self._earlier_names = set(self._log.players)
        values = {
            "address": address,
            "host": address.host,
            "port": address.port,
            "name": self.name,
            "team": program.team or "",
            "seed": self._seed,
        }
        executable = find_executable(program.command[0], program.folder, program.environment)
        command = [str(executable), *(fill_in(argument, values) for argument in program.command[1:])]
        environment = {name: fill_in(value, values) for name, value in program.environment.items()}
        self._output = ProgramOutput(self.output_folder and self.output_folder / f"{self.name}{OUTPUT_SUFFIX}")
        try:
            self._process = ProgramProcess(command, program.folder, environment, self._output)
        except OSError as error:
            raise ProgramFailed(
                f"The program {self.name} cannot start ({error.strerror}); try {executable} by hand."
            ) from None
        self._deadline_s = time.monotonic() + program.join_timeout_s

    def has_entered(self, players: Mapping[str, Tally]) -> bool:
        newcomers = [tally for name, tally in players.items() if tally.in_game and name not in self._earlier_names]
        if len(newcomers) > 1:
            raise self._failed(f"brought {len(newcomers)} players, and may bring only one")
        if newcomers and self._is_on_its_side(newcomers[0]):
            self._tally = newcomers[0]
            return True
        if time.monotonic() <= self._deadline_s:
            return False
        if newcomers:
            remedy = (
                f"have it join {self._program.team}, which {{team}} tells it" if self._program.team else "have it play"
            )
            raise self._failed(f"joined as {newcomers[0].team}; {remedy}")
        raise self._failed(f"did not join in {self._program.join_timeout_s:g} s; check it, or raise join_timeout_s")

    def expect_restart(self) -> None:
        self._games_before_restart = self._log.games_started

    @property
    def has_restarted(self) -> bool:
        self._follow_tally()
        return self._log.games_started > self._games_before_restart and self._tally in self._log.players.values()

    async def before_frame(self) -> bool:
        """Without one of its players, the rest of the match would count for nothing."""
        if failure := self.failure:
            raise failure
        return False

    def holds(self, name: str) -> bool:
        return self._tally is not None and name == self._tally.name

    def result(self, tally: Tally) -> PlayerResult:
        error = None if tally.in_game else f"The program {self.name} left the game early."
        result = PlayerResult.from_tally(tally, program=list(self._program.command), error=error)
        return result.model_copy(update={"name": self.name})

    async def leave(self) -> None:
        try:
            if self._process:
                await self._process.stop()
        finally:
            if self._output:
                self._output.close()

    @property
    def failure(self) -> BaseException | None:
        if self._process is None or self._output is None:
            return None
        status = self._process.exit_status
        if status is not None:
            self._output.wait_for_end()
            how = f"exited with status {status}" if status >= 0 else f"was ended by signal {-status}"
            return self._failed(f"{how} before {'the match was over' if self._tally else 'it joined'}")
        self._follow_tally()
        if self._tally and not self._tally.in_game:
            return self._failed("left the server before the match was over")
        if self._tally and not self._is_on_its_side(self._tally):
            return self._failed(f"changed to {self._tally.team} before the match was over")
        return None

    def _follow_tally(self) -> None:
        """A restart gives each player a new tally, which is not in the game for a moment."""
        self._log.refresh()
        latest = self._log.players.get(self._tally.name) if self._tally else None
        if latest and latest.in_game:
            self._tally = latest

    def _is_on_its_side(self, tally: Tally) -> bool:
        return tally.team is not Team.SPECTATOR and self._program.team in (None, tally.team)

    def _failed(self, what: str) -> ProgramFailed:
        last_line = self._output.last_line if self._output else ""
        said = f"Its last line: {last_line}" if last_line else "It printed nothing."
        return ProgramFailed(f"The program {self.name} {what}. {said}")
