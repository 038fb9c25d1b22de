"""Playing a list of matches in parallel, with retries, and resuming where an earlier run stopped."""

import contextlib
import tempfile
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from pathlib import Path

from botclient.arena.plan import Entrant, MatchPlan, PlannedPlayer, Program, settle
from botclient.arena.result import MatchResult
from botclient.arena.tournament.jobs import Files, Job, MatchFailed, match_keys, memory_paths
from botclient.arena.tournament.store import Store
from botclient.arena.tournament.workers import Submit, cluster_workers, local_workers
from botclient.bot.registry import make_brain
from botclient.games.library import Progress
from botclient.games.registry import default_game
from botclient.logs import log
from botclient.process_tuning import usable_cores

DEFAULT_RETRIES = 2
MAX_CLUSTER_JOBS = 1024  # handed to the scheduler at once


@dataclass(frozen=True)
class Outcome:
    """What became of one plan."""

    index: int
    """The plan's place in the list."""
    key: str
    """The name of its folder in the store."""
    result: MatchResult | None
    """None if every attempt failed."""
    error: str | None = None
    """Why the last attempt failed, if all did."""
    was_stored: bool = False
    """Whether an earlier run played it."""


@dataclass(frozen=True)
class PoolOptions:
    """Where and how a list of matches is played."""

    jobs: int | None = None
    """Matches at once. By default one for each core, fewer with outside programs, or all that the cluster takes."""
    scheduler: str | None = None
    """The address of a Dask scheduler; None plays on this machine."""
    retries: int = DEFAULT_RETRIES
    """How often a failed match is tried again."""
    record: bool = False
    """Whether each match leaves a recording."""
    loading: Progress | None = None
    """Told how far the maps have loaded."""


def play_matches(
    plans: Sequence[MatchPlan],
    folder: Path | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    retries: int = DEFAULT_RETRIES,
    record: bool = False,
    on_outcome: Callable[[Outcome], None] | None = None,
) -> list[MatchResult]:
    """Return a result for each plan, in order. Matches that the folder already holds are not played again.

    Matches that share a memory file are played in the order given. If a match fails in every attempt, the others
    are still played and stored, and then MatchFailed is raised.
    """
    outcomes = []
    with contextlib.ExitStack() as stack:
        folder = folder or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="botclient-matches-")))
        store = stack.enter_context(Store(folder))
        options = PoolOptions(jobs, scheduler, retries, record)
        for outcome in stack.enter_context(contextlib.closing(run(check_plans(plans), store, options))):
            outcomes.append(outcome)
            if on_outcome:
                on_outcome(outcome)
    if errors := [outcome.error for outcome in outcomes if outcome.error]:
        raise MatchFailed(f"{len(errors)} of {len(plans)} matches failed. The first: {errors[0]}")
    return [each.result for each in sorted(outcomes, key=lambda each: each.index) if each.result]


def check_plans(plans: Iterable[MatchPlan]) -> list[MatchPlan]:
    """Settle the plans and set up each brain once, so that a mistake shows before any match."""
    hosting = default_game().hosting()
    checked = []
    tried = set()
    for given in plans:
        plan = settle(given, hosting=hosting)
        for entrant in (player for player in plan.players if isinstance(player, Entrant)):
            setup = (entrant.brain, entrant.character, repr(entrant.settings))
            if setup not in tried:
                tried.add(setup)
                make_brain(entrant.brain, entrant.character, 0, entrant.settings, data=plan.server.data).finish()
        checked.append(replace(plan, players=[_with_memory_path(player) for player in plan.players]))
    return checked


def _with_memory_path(player: PlannedPlayer) -> PlannedPlayer:
    """Make its memory file an absolute Path, by which the matches that share it are known."""
    if isinstance(player, Entrant) and player.memory and str(player.memory) != ":memory:":
        return replace(player, memory=Path(player.memory).expanduser().resolve())
    return player


def run(
    plans: Sequence[MatchPlan], store: Store, options: PoolOptions, is_enough: Callable[[], bool] = lambda: False
) -> Generator[Outcome, None, None]:
    """Yield one outcome for each checked plan: the stored ones first, then the others as they end.

    Once `is_enough` says so, the matches that are not stored are given up, running ones included.
    """
    keys = match_keys(plans, store.stored_keys())
    waiting = []
    for index, (key, plan) in enumerate(zip(keys, plans, strict=True)):
        if result := store.load(key):
            store.hand_on_memories(key, plan)
            yield Outcome(index, key, result, was_stored=True)
        else:
            waiting.append(index)
    if not waiting or is_enough():
        return
    if options.scheduler:
        at_once = options.jobs or MAX_CLUSTER_JOBS
        workers = cluster_workers(options.scheduler)
    else:
        _prepare([plans[index] for index in waiting], options.loading)
        at_once = options.jobs or _matches_that_fit(plans)
        workers = local_workers(at_once)
    with workers as submit:
        for outcome in _play(_Queue(plans, waiting), keys, store, submit, replace(options, jobs=at_once)):
            yield outcome
            if is_enough():
                break


def _matches_that_fit(plans: Sequence[MatchPlan]) -> int:
    """No frame waits for an outside program, so each gets a core of its own."""
    most_programs = max(sum(isinstance(player, Program) for player in plan.players) for plan in plans)
    return max(1, usable_cores() // (1 + most_programs))


class _Queue:
    """The matches still to play. One is ready when it is first in line for each of its memories."""

    def __init__(self, plans: Sequence[MatchPlan], waiting: Sequence[int]) -> None:
        self.plans = plans
        self._lines: defaultdict[Path, deque[int]] = defaultdict(deque)
        for index in waiting:
            for path in memory_paths(plans[index]):
                self._lines[path].append(index)
        self.ready = deque(filter(self._is_ready, waiting))

    def finish(self, index: int) -> None:
        lines = [self._lines[path] for path in memory_paths(self.plans[index])]
        for line in lines:
            line.popleft()
        # To the front, as the longest line decides when the tournament ends.
        self.ready.extendleft(filter(self._is_ready, {line[0] for line in lines if line}))

    def _is_ready(self, index: int) -> bool:
        return all(self._lines[path][0] == index for path in memory_paths(self.plans[index]))


def _play(queue: _Queue, keys: Sequence[str], store: Store, submit: Submit, options: PoolOptions) -> Iterator[Outcome]:
    running: dict[Future[Files], int] = {}
    failures: Counter[int] = Counter()
    while queue.ready or running:
        while queue.ready and len(running) < (options.jobs or 1):
            index = queue.ready.popleft()
            plan = queue.plans[index]
            running[submit(Job(plan, store.read_memories(plan), options.record))] = index
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            index = running.pop(future)
            key = keys[index]
            try:
                store.save(key, future.result())
            except MatchFailed as failure:
                failures[index] += 1
                if failures[index] <= options.retries:
                    log.warning("a match failed, and is tried again", match=key, cause=str(failure))
                    queue.ready.appendleft(index)
                    continue
                outcome = Outcome(index, key, None, str(failure))
            else:
                store.hand_on_memories(key, queue.plans[index])
                outcome = Outcome(index, key, store.load(key))
            queue.finish(index)
            yield outcome


def _prepare(plans: Sequence[MatchPlan], progress: Progress | None) -> None:
    """Build kernels and nav graphs once, here; the workers then find them on disk."""
    hosting = default_game().hosting()
    one_for_each_map = {(plan.server.data, plan.server.map, plan.server.mode): plan.server for plan in plans}
    for server in one_for_each_map.values():
        hosting.prepare(server, progress)
