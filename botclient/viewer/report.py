"""From a match's folder, a tournament's folder or a recording to the data of a report."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from botclient.errors import UsageError
from botclient.games.library import Progress
from botclient.games.registry import default_game
from botclient.replay.recording import Recording, recordings_in
from botclient.viewer.floor_plan import Plan, plan_of_map, plan_of_places
from botclient.viewer.page_data import mode_facts, mode_name
from botclient.viewer.report_files import MatchFile, ResultsFile, Standing, read_file
from botclient.viewer.series import DISTANCE_BANDS, SERIES_FILE, Account, Death, SeriesFile, SeriesRecorder
from botclient.viewer.walked_places import WalkedPlaces
from botclient.world.things import ItemKind

Data = dict[str, Any]

MAX_RECORDINGS = 32
_SHORTEST_ROUND_MS = 15_000  # a shorter one with no death is players gathering
_SAME_DEATH_MS = 300  # clients may hear of one death in different snapshots
_WALK_SAMPLING_STEPS = 2
_MINUTE_MS = 60_000
_MINOR_ITEMS = ("armor_shard", "small_health", "health", "adrenaline")
_KIND_ORDER = (ItemKind.POWERUP, ItemKind.ARMOR, ItemKind.HEALTH, ItemKind.HOLDABLE)


class Reporter:
    """Makes the data of one report. `data` is the folder of the game's files."""

    def __init__(self, data: Path | None = None, client: str | None = None, progress: Progress | None = None) -> None:
        self.problems: list[str] = []
        """What was damaged or left out."""
        self._data = data
        self._client = client
        self._progress = progress
        self._walked: dict[str, WalkedPlaces] = {}
        self._plans: dict[str, Plan | None] = {}
        self._game = default_game().name  # until a recording tells otherwise

    def report(self, path: Path) -> Data:
        """Raises UsageError if there is nothing to report on."""
        if path.name == "result.json" and path.is_file():
            path = path.parent
        if not path.is_dir():
            report = self._of_recording(path)
        elif (path / "result.json").is_file():
            report = {"rounds": [self._of_match(path)]}
        elif recordings := _recordings_in(path):
            self.problems.append("The match left no result.json, so this is its recording alone.")
            report = self._of_recording(recordings[0])
        else:
            raise UsageError(f"{path} holds no match, tournament or recording; name a folder that one of them left.")
        return self._whole(report, path)

    def tournament_report(self, folder: Path, results: ResultsFile, links: Mapping[str, str]) -> Data:
        """`links` has the address of each match's page, by its key."""
        return self._whole({"tournament": _tournament(results) | {"matches": _matches(results, links)}}, folder)

    def _whole(self, report: Data, path: Path) -> Data:
        name = path.resolve().name
        return report | {"name": name, "plans": self._plans, "bands": DISTANCE_BANDS, "problems": self.problems}

    def _of_recording(self, path: Path) -> Data:
        accounts = self._replay(path)
        if not accounts:
            raise UsageError(f"{path} ends before the game begins; record for longer.")
        played = [each for each in accounts if each.deaths or each.end_ms - each.start_ms >= _SHORTEST_ROUND_MS]
        return {"rounds": [self._round([each]) for each in played or accounts[-1:]]}

    def _of_match(self, folder: Path) -> Data:
        """The bots' own accounts come first; the recordings add the places of deaths that no bot witnessed."""
        result = read_file(folder / "result.json", MatchFile)
        accounts: list[Account] = []
        for path in [*sorted(folder.glob(f"*{SERIES_FILE}")), *_recordings_in(folder)]:
            try:
                accounts += self._accounts_of_match(path)
            except UsageError as error:
                self.problems.append(f"Left out: {error}".replace(str(path), path.name))
        # A folder that was used before may still hold files of the earlier match.
        names = {player.name for player in result.players}
        accounts = [each for each in accounts if each.map.lower() == result.map and names & set(each.teams)]
        accounts = [each for each in accounts if each.match_id == accounts[0].match_id]
        told = self._round(accounts) if accounts else {}
        items = {
            player.name: {_item_name(classname): count for classname, count in player.items.items()}
            for player in result.players
        }
        return told | {
            "map": result.map,
            **mode_facts(result.mode),
            "length_ms": round(result.minutes * _MINUTE_MS),
            "players": [player.model_dump(exclude={"items"}) for player in result.players],
            "items": _item_control(items),
            "from_server": True,
        }

    def _accounts_of_match(self, path: Path) -> list[Account]:
        if path.suffix == ".json":
            return read_file(path, SeriesFile).accounts
        return self._replay(path)[-1:]  # earlier rounds are players gathering

    def _replay(self, path: Path) -> list[Account]:
        recording = Recording(path, client=self._client, data=self._data)
        recorder = SeriesRecorder()
        for count, (world, _) in enumerate(recording.steps(use_map=False, omniscient=True)):
            self._game = world.game
            recorder.note(world)
            if count % _WALK_SAMPLING_STEPS == 0:
                self._walked.setdefault(world.map_name, WalkedPlaces()).note(world)
        self.problems += [f"{path.name}: {problem}" for problem in recording.problems]
        return recorder.close()

    def _round(self, accounts: list[Account]) -> Data:
        fullest = max(accounts, key=lambda account: len(account.deaths))
        deaths = _placed(fullest.deaths, accounts)
        if fullest.map not in self._plans and (deaths or any(account.heat_maps for account in accounts)):
            plan = plan_of_map(self._game, fullest.map, fullest.mode, self._data, self._progress)
            self._plans[fullest.map] = plan or plan_of_places(self._walked.get(fullest.map, WalkedPlaces()).places)
        shots: Data = {}
        for account in reversed(accounts):  # so that the first account of a player stands
            shots |= account.model_dump()["shots"]
        return {
            "map": fullest.map,
            "plan": fullest.map,
            **mode_facts(fullest.mode),
            "start_ms": fullest.start_ms,
            "length_ms": fullest.end_ms - fullest.start_ms,
            "players": [player.model_dump(exclude={"items"}) for player in _counted(fullest)],
            "deaths": [death.model_dump() for death in deaths],
            "team_scores": fullest.team_scores,
            "shots": shots,
            "items": _item_control(fullest.pickups),
            "minds": [
                each.model_dump(include={"player", "charts", "trees", "heat_maps"})
                for each in accounts
                if each.charts or each.trees or each.heat_maps
            ],
        }


def _recordings_in(folder: Path) -> list[Path]:
    return recordings_in(folder)[:MAX_RECORDINGS]


def _placed(deaths: list[Death], accounts: list[Account]) -> list[Death]:
    """Fill in the places that other players knew."""
    by_moment: dict[tuple[str, int], list[Death]] = {}
    for account in accounts:
        for death in account.deaths:
            by_moment.setdefault((death.victim, death.time_ms // _SAME_DEATH_MS), []).append(death)
    placed = []
    for death in deaths:
        moment = death.time_ms // _SAME_DEATH_MS
        same: list[Death] = []
        for near in (moment, moment - 1, moment + 1):
            same += by_moment.get((death.victim, near), [])
        killer_at = next((each.killer_at for each in same if each.killer_at), None)
        victim_at = next((each.victim_at for each in same if each.victim_at), None)
        placed.append(death.model_copy(update={"killer_at": killer_at, "victim_at": victim_at}))
    return placed


def _counted(account: Account) -> list[Standing]:
    """With no word from the server, a player's score is its frags."""
    names = list(account.teams)
    for death in account.deaths:
        names += [name for name in (death.killer, death.victim) if name]
    players = {name: Standing(name=name, team=account.teams.get(name, "free")) for name in names}
    for death in account.deaths:
        if not death.victim:
            continue
        scorer = players[death.killer or death.victim]
        scorer.score += death.frag
        scorer.kills += death.frag > 0
        players[death.victim].deaths += 1
        players[death.victim].suicides += death.killer is None
    return sorted(players.values(), key=lambda player: (-player.score, player.deaths))


def _item_control(taken: dict[str, dict[str, int]]) -> list[tuple[str, dict[str, int]]]:
    """Return who took each item that decides fights, and how often."""
    items = _major(item for counts in taken.values() for item in counts)
    return [(item, {name: counts[item] for name, counts in taken.items() if counts.get(item)}) for item in items]


def _major(items: Iterable[str]) -> list[str]:
    major = {item for item in items if item not in _MINOR_ITEMS and not item.endswith(("_ammo", "_flag", "_skull"))}
    types = default_game().item_types()
    ranks = {each.name: _KIND_ORDER.index(each.kind) for each in types if each.kind in _KIND_ORDER}
    return sorted(major, key=lambda item: (ranks.get(item, len(_KIND_ORDER)), item))


def _item_name(classname: str) -> str:
    """Return a player's word for what the server's log calls an item."""
    return next((each.name for each in default_game().item_types() if each.classname == classname), classname)


def _tournament(results: ResultsFile) -> Data:
    rows_by_item: dict[str, list[Data]] = {}
    for row in results.items:
        item = _item_name(str(row.get("item")))
        rows_by_item.setdefault(item, []).append(row | {"item": item})
    major = [row for item in _major(rows_by_item) for row in rows_by_item[item]]
    modes = [str(row.get("mode")) for row in results.standings]
    return results.model_dump() | {"items": major, "mode_names": {mode: mode_name(mode) for mode in modes}}


def _matches(results: ResultsFile, links: Mapping[str, str]) -> list[Data]:
    matches: dict[str, Data] = {}
    for row in results.matches:
        if (key := str(row.get("match"))) in links:
            match: Data = {"key": key, "link": links[key], "mode": row.get("mode"), "map": row.get("map"), "sides": []}
            matches.setdefault(key, match)["sides"].append((row.get("entrant"), row.get("score")))
    return list(matches.values())
