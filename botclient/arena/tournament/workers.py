"""Where matches are played: in worker processes, started by threads here or by the workers of a Dask cluster.

A process of its own keeps a brain that crashes or hangs from harming other matches. It is reused, as starting one
costs more than a short match.
"""

import contextlib
import logging
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from botclient.arena.tournament.jobs import Files, Job, MatchFailed
from botclient.errors import Unreachable, UsageError
from botclient.logs import log

STALL_LIMIT_S = 600
STALLED = 75  # the exit status of a worker whose match stood still for that long
SCHEDULER_TIMEOUT_S = 15
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}  # the other cores have matches of their own

Submit = Callable[[Job], Future[Files]]


class _Process:
    """One worker process, and the pipes to it."""

    def __init__(self) -> None:
        self._scratch = tempfile.mkdtemp(prefix="botclient-worker-")
        users_python_path = os.environ.get("PYTHONPATH", "")
        self.popen = subprocess.Popen(
            [sys.executable, "-P", "-m", "botclient.arena.tournament.worker", self._scratch, users_python_path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**_ONE_THREAD, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},  # the same code as ours
            start_new_session=True,  # Ctrl-C is for the parent
        )

    def play(self, job: Job) -> Files:
        assert self.popen.stdin
        assert self.popen.stdout
        request = pickle.dumps(job)
        try:
            self.popen.stdin.write(request)
            self.popen.stdin.flush()
            outcome: Files | str = pickle.load(self.popen.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self.close()
            if self.popen.returncode == STALLED:
                raise MatchFailed(f"The match stood still for {STALL_LIMIT_S} s; does a brain hang?") from None
            raise MatchFailed(f"The worker process died with status {self.popen.returncode}.") from None
        if isinstance(outcome, str):
            raise MatchFailed(outcome)
        return outcome

    def close(self) -> None:
        with contextlib.suppress(OSError), self.popen:
            self.popen.kill()
        self.popen.wait()
        shutil.rmtree(self._scratch, ignore_errors=True)


class _ProcessPool:
    """As many worker processes as there are threads that call `play` at once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Process] = []
        self._busy: set[_Process] = set()
        self._is_stopped = False

    def play(self, job: Job) -> Files:
        with self._lock:
            if self._is_stopped:
                raise MatchFailed("The tournament was stopped.")
            process = self._idle.pop() if self._idle else _Process()
            self._busy.add(process)
        try:
            files = process.play(job)
        except BaseException:
            process.close()  # the next attempt gets a clean one
            raise
        finally:
            with self._lock:
                self._busy.remove(process)
        with self._lock:
            self._idle.append(process)
        return files

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
            for process in self._busy:
                process.popen.kill()
        self.release_idle()

    def release_idle(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()


@contextlib.contextmanager
def local_workers(count: int) -> Iterator[Submit]:
    """Yield what starts a job on this machine, with so many running at once. Leaving ends them all."""
    processes, threads = _ProcessPool(), ThreadPoolExecutor(count, "match")
    try:
        yield lambda job: threads.submit(processes.play, job)
    finally:
        processes.stop()
        threads.shutdown(cancel_futures=True)
        processes.release_idle()


_cluster_processes = _ProcessPool()


def _play_on_cluster(job: Job) -> Files | str:
    """Return a failure as its message, which Dask would otherwise log with the whole job."""
    try:
        return _cluster_processes.play(job)
    except MatchFailed as failure:
        return str(failure)


def _release_cluster_processes() -> None:
    _cluster_processes.release_idle()


@contextlib.contextmanager
def cluster_workers(address: str) -> Iterator[Submit]:
    """Yield what starts a job on a Dask cluster. Dask itself hands the matches of a lost worker to another."""
    try:
        import distributed
    except ImportError:
        raise UsageError("--scheduler needs Dask; install it with: pip install 'botclient[cluster]'") from None
    try:
        client = distributed.Client(address, timeout=SCHEDULER_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError, RuntimeError):
        raise Unreachable(f"No Dask scheduler answers at {address}; give it as tcp://host:port.") from None
    if not client.nthreads():
        log.warning("the cluster has no workers yet, so the matches wait for one", scheduler=address)
    held: set[distributed.Future] = set()  # Dask forgets a task that nobody holds

    def submit(job: Job) -> Future[Files]:
        if client.status != "running":
            logging.getLogger("distributed.client").disabled = True  # it would print a traceback of its reconnecting
            raise Unreachable(f"The Dask scheduler at {address} is gone; start it and run this again to resume.")
        local: Future[Files] = Future()

        def deliver(remote: distributed.Future) -> None:
            try:
                outcome = remote.result()
            except BaseException as error:  # a cancellation is no Exception
                outcome = f"The cluster lost the match: {error!r:.200}"
            held.discard(remote)
            remote.release()
            if isinstance(outcome, str):
                local.set_exception(MatchFailed(outcome))
            else:
                local.set_result(outcome)

        remote = client.submit(_play_on_cluster, job, pure=False)
        held.add(remote)
        remote.add_done_callback(deliver)
        return local

    with client:
        yield submit
        with contextlib.suppress(OSError, RuntimeError):
            client.run(_release_cluster_processes, on_error="ignore")
