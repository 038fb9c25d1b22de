"""A tournament's results as tables of plain rows, which the terminal, the JSON and the CSV files all show.

Modes are never pooled, since an even share is a half in a duel and less in a free-for-all.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from botclient.arena.result import MatchResult, PlayerResult
from botclient.arena.tournament import statistics
from botclient.arena.tournament.jobs import fingerprint
from botclient.arena.tournament.schedule import Fixture
from botclient.arena.tournament.statistics import Estimate

Row = dict[str, Any]

TABLES = ("standings", "head_to_head", "maps", "weapons", "items", "matches")


@dataclass(frozen=True)
class Appearance:
    """One entrant in one finished match."""

    entrant: str
    """The entrant's name."""
    key: str
    """The match's name in the store."""
    fixture: Fixture
    """The match as planned."""
    result: MatchResult
    """The match as played."""

    @property
    def players(self) -> list[PlayerResult]:
        """The entrant's one player, or its team."""
        return [player for player in self.result.players if player.name in self.fixture.sides[self.entrant]]

    @property
    def share(self) -> float:
        """Their part of the match's kills, from 0 to 1."""
        return statistics.frag_share(self.result, *self.fixture.sides[self.entrant])

    @property
    def scores(self) -> dict[str, int]:
        """What decides the match, for every entrant in it."""
        return self.fixture.scores(self.result)

    @property
    def verdict(self) -> str:
        """One of "win", "loss" and "draw", against the best of the others."""
        others = self.scores
        lead = others.pop(self.entrant) - max(others.values())
        if lead == 0:
            return "draw"
        return "win" if lead > 0 else "loss"

    @property
    def conditions(self) -> tuple[object, ...]:
        """What two entrants' matches must share to be compared as a pair."""
        opponents = frozenset(self.fixture.sides) - {self.entrant}
        return self.result.map, self.fixture.seed, self.fixture.round, opponents

    def total(self, figure: str) -> int:
        """Return the sum of a field of `PlayerResult` over its players."""
        return sum(getattr(player, figure) for player in self.players)


def summarize(played: Sequence[tuple[str, Fixture, MatchResult]]) -> dict[str, list[Row]]:
    """Take each finished match's key, fixture and result. A cell that holds an Estimate spreads out when saved."""
    appearances = [Appearance(name, key, fixture, result) for key, fixture, result in played for name in fixture.sides]
    by_mode: defaultdict[str, defaultdict[str, list[Appearance]]] = defaultdict(lambda: defaultdict(list))
    for appearance in appearances:
        by_mode[appearance.result.mode][appearance.entrant].append(appearance)
    tables: dict[str, list[Row]] = {name: [] for name in TABLES}
    for mode, entrants in by_mode.items():
        standings = _standings(entrants)
        ranked = {row["entrant"]: entrants[row["entrant"]] for row in standings}
        tables["standings"] += [{"mode": mode, **row} for row in standings]
        tables["head_to_head"] += [{"mode": mode, **row} for row in _head_to_head(ranked)]
        for table, rows_of in (("maps", _maps), ("weapons", _weapons), ("items", _items)):
            tables[table] += [
                {"mode": mode, "entrant": name, **row} for name in ranked for row in rows_of(ranked[name])
            ]
    tables["matches"] = [_match(appearance) for appearance in appearances]
    return tables


def _standings(entrants: dict[str, list[Appearance]]) -> list[Row]:
    scores_by_match = {each.key: each.scores for own in entrants.values() for each in own}
    ratings = statistics.ratings(list(scores_by_match.values()))
    rows: list[Row] = [
        {
            "entrant": name,
            "matches": len(own),
            **_record([each.verdict for each in own]),
            "frag_share": _share(own),
            "rating": ratings[name],
            **{f"{figure}_per_minute": _rate(own, figure) for figure in ("kills", "deaths", "suicides")},
            **{figure: sum(each.total(figure) for each in own) for figure in ("missed_steps", "brain_failures")},
            **_identity(own[0]),
        }
        for name, own in entrants.items()
    ]
    return sorted(rows, key=lambda row: (-round(row["rating"].mean, 3), row["entrant"]))


def _head_to_head(entrants: dict[str, list[Appearance]]) -> list[Row]:
    """Entrants who met are compared within their matches; the others by their matches with the same opponents."""
    rows: list[Row] = []
    for first, second in combinations(entrants, 2):
        for basis, attribute in (("direct", "key"), ("same opponents", "conditions")):
            theirs = {getattr(each, attribute): each for each in entrants[second]}
            paired = [each for each in entrants[first] if getattr(each, attribute) in theirs]
            if paired:
                partners = [theirs[getattr(each, attribute)] for each in paired]
                test = statistics.paired_test([each.share for each in paired], [each.share for each in partners])
                row = {"first": first, "second": second, "basis": basis, "pairs": test.difference.matches}
                rows.append(row | {"share_difference": test.difference.clipped(least=-1.0), "p_value": test.p_value})
                break
    adjusted = statistics.holm([row["p_value"] for row in rows])
    return [row | {"p_holm": p_value} for row, p_value in zip(rows, adjusted, strict=True)]


def _maps(own: list[Appearance]) -> Iterator[Row]:
    for name in sorted({each.result.map for each in own}):
        there = [each for each in own if each.result.map == name]
        yield {"map": name, "matches": len(there), "frag_share": _share(there)}


def _weapons(own: list[Appearance]) -> Iterator[Row]:
    for weapon in sorted({name for each in own for player in each.players for name in player.weapons}):
        counts = {
            figure: [_weapon_total(each, weapon, figure) for each in own]
            for figure in ("shots", "hits", "kills", "damage", "self_damage", "server_shots", "server_hits")
        }
        yield {
            "weapon": weapon,
            **{figure: sum(counts[figure]) for figure in ("shots", "hits", "kills", "damage", "self_damage")},
            "accuracy": statistics.ratio_interval(counts["hits"], counts["shots"]).clipped(),
            "damage_per_shot": statistics.ratio_interval(counts["damage"], counts["shots"]).clipped(most=math.inf),
            "server_accuracy": statistics.ratio_interval(counts["server_hits"], counts["server_shots"]).clipped(),
        }


def _weapon_total(appearance: Appearance, weapon: str, figure: str) -> float:
    records = [player.weapons[weapon] for player in appearance.players if weapon in player.weapons]
    return sum(getattr(record, figure) or 0 for record in records)


def _items(own: list[Appearance]) -> Iterator[Row]:
    taken = [sum((Counter(player.items) for player in each.players), Counter[str]()) for each in own]
    for item in sorted({name for counts in taken for name in counts}):
        per_match = [counts[item] for counts in taken]
        yield {
            "item": item,
            "taken": sum(per_match),
            "per_match": statistics.mean_interval(per_match).clipped(most=math.inf),
        }


def _match(appearance: Appearance) -> Row:
    fixture, result = appearance.fixture, appearance.result
    figures = ("score", "kills", "deaths", "suicides", "captures", "missed_steps", "brain_failures")
    return {
        "match": appearance.key,
        "mode": result.mode,
        "map": result.map,
        "seed": fixture.seed,
        "round": fixture.round,
        "entrant": appearance.entrant,
        "opponents": " ".join(name for name in fixture.sides if name != appearance.entrant),
        "joined": list(fixture.sides).index(appearance.entrant) + 1,
        "team": appearance.players[0].team,
        "verdict": appearance.verdict,
        "frag_share": appearance.share,
        **{figure: appearance.total(figure) for figure in figures},
        **_identity(appearance),
        "minutes": result.minutes,
        "speed": result.speed,
        "match_seed": result.seed,
        "server_settings": result.server_settings,
        "versions": result.versions,
    }


def _identity(appearance: Appearance) -> Row:
    name = appearance.fixture.sides[appearance.entrant][0]
    planned = next(each for each in appearance.fixture.plan.players if each.name == name)
    player = appearance.players[0]
    return {
        "brain": fingerprint(getattr(planned, "brain", "")) or None,
        "character": fingerprint(getattr(planned, "character", "")) or None,
        "settings": player.settings,
        "memory": bool(getattr(planned, "memory", None)),
        "omniscient": player.omniscient,
        "native": getattr(planned, "bot", None),
        "skill": player.skill,
    }


def _record(verdicts: list[str]) -> Row:
    return {"wins": verdicts.count("win"), "draws": verdicts.count("draw"), "losses": verdicts.count("loss")}


def _share(own: list[Appearance]) -> Estimate:
    return statistics.mean_interval(each.share for each in own).clipped()


def _rate(own: list[Appearance], figure: str) -> Estimate:
    return statistics.mean_interval(each.total(figure) / each.result.minutes for each in own).clipped(most=math.inf)
