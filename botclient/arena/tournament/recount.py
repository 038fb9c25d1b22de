"""The tables of a tournament from its stored matches alone, for one that was killed before it could write them."""

from botclient.arena.plan import Entrant, MatchPlan, Native, PlannedPlayer, Program
from botclient.arena.result import MatchResult, PlayerResult
from botclient.arena.tournament.export import flatten
from botclient.arena.tournament.schedule import Fixture
from botclient.arena.tournament.store import Store
from botclient.arena.tournament.summary import Row, summarize
from botclient.world.mode import Mode


def recount(store: Store) -> dict[str, list[Row]]:
    """The file's seeds and rounds are not known, so each match counts as round 1 of its own seed."""
    results = {key: store.load(key) for key in sorted(store.stored_keys())}
    played = [(key, _fixture_of(result), result) for key, result in results.items() if result]
    return {name: [flatten(row) for row in rows] for name, rows in summarize(played).items()}


def _fixture_of(result: MatchResult) -> Fixture:
    sides: dict[str, list[str]] = {}
    for player in result.players:
        entrant = player.name.rpartition(".")[0] if Mode(result.mode).has_teams else player.name
        sides.setdefault(entrant or player.name, []).append(player.name)
    return Fixture(MatchPlan([_planned(player) for player in result.players]), result.seed, 1, sides)


def _planned(player: PlayerResult) -> PlannedPlayer:
    if player.brain:
        return Entrant(player.brain, player.character or "", name=player.name)
    return Program(player.program, player.name) if player.program else Native(player.name, name=player.name)
