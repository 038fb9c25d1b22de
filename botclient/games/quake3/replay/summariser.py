"""The maps and kills of a Quake III recording. The world model gives the same, at many times the cost."""

from collections.abc import Iterable
from functools import lru_cache
from typing import IO

from botclient.games.quake3 import numbering as game
from botclient.games.quake3.observer import map_of
from botclient.games.quake3.replay.messages import demo_entries, updates_of
from botclient.games.quake3.rules.choice import RulesetChoice
from botclient.games.recordings.files import Damage
from botclient.games.recordings.summary import KillRecord, Round, Summary
from botclient.text import plain
from protocol.quake3.event_scan import RESTART, EventScanner, FoundEvent
from protocol.quake3.server_message import Gamestate, Snapshot
from protocol.quake3.stream import SERVER_INFO, ConfigstringChanged, ServerStream, Update
from protocol.quake3.text import parse_info

_PLAYERS = range(game.CS_PLAYERS, game.CS_PLAYERS + game.MAX_CLIENTS)


class Summariser:
    """Fills a summary from the updates of one recording."""

    def __init__(self, summary: Summary, ruleset: str | None = None) -> None:
        self._summary = summary
        self._scanner = EventScanner(game.ET_EVENTS + game.EV_OBITUARY, game.EVENT_LINGERS_MS, _PLAYERS)
        self._rules = RulesetChoice(ruleset)
        self._configstrings: dict[int, str] = {}
        self._loading: tuple[str, int, int] | None = None

    def demo_updates(self, file: IO[bytes], damage: Damage) -> Iterable[Update]:
        """Yield the updates for `take`. Those of most messages are taken on the way, in bulk."""
        stream = ServerStream()

        def scan(block: bytes, at: int) -> int:
            if self._summary.maps:
                at, finds = self._scanner.scan(stream, block, at)
                self._record(finds)
            return at

        return updates_of(demo_entries(file, damage, stream, scan), damage)

    def take(self, updates: Iterable[Update]) -> None:
        summary = self._summary
        for update in updates:
            if isinstance(update, Snapshot):
                self._record(self._scanner.note(update))
            elif isinstance(update, ConfigstringChanged):
                self._configstrings[update.number] = update.value
            elif isinstance(update, Gamestate):
                self._note_map(update)
                self._configstrings = dict(update.configstrings)
                self._rules.start_map(parse_info(update.configstrings.get(SERVER_INFO, "")))
                self._scanner.start_map(self._rules.ruleset.entity_type_of(game.EV_OBITUARY))
        summary.snapshots, summary.duration_ms = self._scanner.snapshots, self._scanner.duration_ms

    def _note_map(self, gamestate: Gamestate) -> None:
        """A client that downloads is sent the same gamestate again before it has played."""
        loading = map_of(gamestate).name, gamestate.checksum_feed, len(self._summary.rounds)
        if loading != self._loading:
            self._loading = loading
            self._summary.maps.append(map_of(gamestate).name)
            self._summary.check_size()

    def _record(self, finds: list[FoundEvent]) -> None:
        rounds, kills = self._summary.rounds, self._summary.kills
        self._summary.check_size()
        for time_ms, means, victim, other in finds:
            if means == RESTART:
                rounds.append(Round(self._summary.maps[-1], time_ms))
                continue
            killer = other if other < game.MAX_CLIENTS else None
            record = KillRecord(
                time_ms=time_ms,
                killer=killer,
                victim=victim,
                means=self._rules.ruleset.means_name(means),
                killer_name=None if killer is None else self._name_of(killer),
                victim_name=self._name_of(victim),
                round=len(rounds) - 1,
            )
            kills.append(record)

    def _name_of(self, player: int) -> str:
        info = self._configstrings.get(game.CS_PLAYERS + player, "") if player < game.MAX_CLIENTS else ""
        name = _name_in(info)
        return f"player {player}" if name is None else name


@lru_cache(maxsize=256)
def _name_in(configstring: str) -> str | None:
    info = parse_info(configstring)
    return plain(info.get("n", "")) if info else None
