"""The process that plays matches, one after another. Jobs come pickled on stdin, and outcomes leave on stdout."""

import asyncio
import os
import pickle
import queue
import shutil
import sys
import threading
import time
import traceback
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from botclient.arena.match import DEFAULT_RECORDING, Match
from botclient.arena.plan import Entrant
from botclient.arena.result import NotSaved
from botclient.arena.tournament.jobs import Files, Job, MatchFailed, copy_memory, memory_file_name, memory_paths
from botclient.arena.tournament.workers import STALL_LIMIT_S, STALLED
from botclient.errors import BotclientError
from botclient.logs import configure_logging


class _Worker:
    """Plays each job in a folder under `scratch`, and exits if its parent goes or a match stands still."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()
        self._match: Match | None = None
        self._jobs_begun = 0
        self._is_busy = False
        # A brain that prints, or reads its input, must not touch the two pipes.
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def serve(self) -> NoReturn:
        for task in (self._read_jobs, self._watch_progress):
            threading.Thread(target=task, daemon=True).start()
        while True:
            job = self._jobs.get()
            self._jobs_begun += 1
            self._is_busy = True
            outcome: Files | str
            try:
                outcome = self._play(job)
            except NotSaved as error:
                outcome = (
                    f"Cannot write to the temporary folder {self._scratch} ({error.cause}); set TMPDIR to another."
                )
            except BotclientError as error:
                outcome = str(error)
            except OSError as error:
                outcome = f"Cannot use the temporary folder {self._scratch} ({error.strerror}); set TMPDIR to another."
            except Exception as error:
                traceback.print_exc()
                outcome = repr(error)
            self._match = None
            self._is_busy = False
            sys.stdout.flush()
            pickle.dump(outcome, self._output)
            self._output.flush()

    def _play(self, job: Job) -> Files:
        folder = self._scratch / str(self._jobs_begun)
        output = folder / "match"
        output.mkdir(parents=True)
        try:
            copies = {path: folder / memory_file_name(index) for index, path in enumerate(memory_paths(job.plan))}
            for path, contents in job.memories.items():
                copies[path].write_bytes(contents)
            players = [
                replace(each, memory=copies[each.memory])
                if isinstance(each, Entrant) and each.memory in copies
                else each
                for each in job.plan.players
            ]
            self._match = Match(replace(job.plan, players=players))
            result = asyncio.run(self._match.play(output, DEFAULT_RECORDING if job.record else None))
            for player in result.players:
                if player.error:
                    raise MatchFailed(f"{player.name} dropped out: {player.error}")
            if absent := {each.name for each in players} - {each.name for each in result.players}:
                raise MatchFailed(f"{min(absent)} was not in the game at its end.")
            for copy in copies.values():
                copy_memory(copy, output / copy.name)
            return {
                path.relative_to(output).as_posix(): path.read_bytes() for path in output.rglob("*") if path.is_file()
            }
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def _read_jobs(self) -> None:
        """The pipe closes however the parent dies, and then we go too. Our server follows by itself."""
        try:
            while True:
                self._jobs.put(pickle.load(self._input))
        except EOFError:
            pass
        except Exception:
            traceback.print_exc()
        self._exit(0)

    def _watch_progress(self) -> None:
        last, idle_s = None, 0
        while idle_s < STALL_LIMIT_S:
            time.sleep(1)
            match = self._match
            now = (self._jobs_begun, match.elapsed_ms if match else 0)
            stands_still = self._is_busy and now == last
            idle_s = idle_s + 1 if stands_still else 0
            last = now
        self._exit(STALLED)

    def _exit(self, status: int) -> NoReturn:
        shutil.rmtree(self._scratch, ignore_errors=True)
        os._exit(status)


if __name__ == "__main__":
    # Ours has done its work. It would make an outside program, such as an earlier release, import our code.
    del os.environ["PYTHONPATH"]
    if users_python_path := sys.argv[2]:
        os.environ["PYTHONPATH"] = users_python_path
    configure_logging()
    _Worker(Path(sys.argv[1])).serve()
