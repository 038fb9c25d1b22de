"""A tournament file, played into a folder."""

import contextlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from botclient.arena.tournament.export import flatten, save_results
from botclient.arena.tournament.file import read_tournament
from botclient.arena.tournament.jobs import match_keys
from botclient.arena.tournament.pool import Outcome, PoolOptions, run
from botclient.arena.tournament.schedule import Fixture, schedule
from botclient.arena.tournament.sequential import SequentialTest, in_blocks
from botclient.arena.tournament.store import Store
from botclient.arena.tournament.summary import Row, summarize
from botclient.errors import UsageError
from botclient.games.hosting import ServerOptions
from botclient.text import without_passwords


class Tournament:
    """A tournament file and the folder for its results. Making one checks the whole file, and writes nothing."""

    fixtures: list[Fixture]
    """Its matches, round by round, or for a sequential test block by block."""

    def __init__(self, path: Path, folder: Path, server: ServerOptions | None = None) -> None:
        self.spec = read_tournament(path)
        """What the file holds."""
        self.folder = folder
        """Where the matches and the results go."""
        try:
            self.fixtures = schedule(self.spec, folder, server or ServerOptions())
        except UsageError as error:
            raise UsageError(f"{path}: {error}") from None
        if self.spec.sequential:
            self.fixtures = in_blocks(self.spec, self.fixtures)
        self.test: SequentialTest | None = None
        """The sequential test, if the file has one, from the start of `play`."""
        self.stored = Store(folder).stored_keys()
        """The keys of the matches that the folder held at the start."""
        self.keys = match_keys([fixture.plan for fixture in self.fixtures], self.stored)
        """The name in the store of each of `fixtures`."""
        self.tables: dict[str, list[Row]] = {}
        """The results by table, after `play`."""
        self._name = path.stem
        if strangers := self.stored - set(self.keys):
            raise UsageError(
                f"{folder} holds {len(strangers)} matches that {path} does not ask for, so it or a file that it names "
                "has changed; choose another folder with --out, or delete that one."
            )

    def play(self, options: PoolOptions, on_outcome: Callable[[Outcome], None] | None = None) -> dict[str, Any]:
        """Play what the folder lacks, and return `results.json`. That is also written if the run is interrupted.

        A sequential test ends it when it is decided, or when a match that it cannot do without has failed for good.
        """
        options = replace(options, retries=self.spec.retries, record=self.spec.record)
        outcomes: dict[int, Outcome] = {}
        plans = [fixture.plan for fixture in self.fixtures]
        self.test = SequentialTest(self.spec, self.spec.sequential, self.fixtures) if self.spec.sequential else None
        with Store(self.folder) as store:
            try:
                with contextlib.closing(run(plans, store, options, self._is_enough)) as playing:
                    for outcome in playing:
                        outcomes[outcome.index] = outcome
                        if self.test:
                            self.test.add(outcome.index, outcome.result)
                        if on_outcome:
                            on_outcome(outcome)
            finally:
                results = self._save([outcomes[index] for index in sorted(outcomes)])
        return results

    def _is_enough(self) -> bool:
        return self.test is not None and self.test.is_over

    def _save(self, outcomes: list[Outcome]) -> dict[str, Any]:
        played = [(each.key, self.fixtures[each.index], each.result) for each in outcomes if each.result]
        versions: defaultdict[str, set[str]] = defaultdict(set)
        for _, _, result in played:
            for name, version in result.versions.items():
                versions[name].add(version)
        settings = self.spec.model_dump(mode="json")
        settings["cvars"] = without_passwords(settings["cvars"])
        for entrant, spec in zip(settings["entrants"], self.spec.entrants, strict=True):
            variables = without_passwords(spec.as_program().environment)
            entrant["environment"] = [f"{name}={value}" for name, value in variables.items()]
        header = {
            "name": self._name,
            "planned": len(self.fixtures),
            "played": len(played),
            "failed": [{"match": each.key, "error": each.error} for each in outcomes if each.error],
            "versions": {name: sorted(versions[name]) for name in sorted(versions)},
            "settings": settings,
            "sequential": flatten(self.test.summary()) if self.test else None,
        }
        self.tables = summarize(played)
        return save_results(self.folder, header, self.tables)
