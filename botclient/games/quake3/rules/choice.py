"""Choosing a server's ruleset, and checking it against all that arrives, so that no misreading goes unsaid."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import IntEnum

from botclient.games.quake3.rules.known import BASEQ3, RULESETS, guess_ruleset, ruleset_named
from botclient.games.quake3.rules.ruleset import Ruleset, StatSlots
from botclient.logs import log

_HIGHEST_MAX_HEALTH = 200  # a handicap of 100, doubled by the guard
_MISFITS_TO_COMPLAIN = 40  # snapshots in a row; a mod may take a weapon away just before it leaves the hand
_UNANNOUNCED_DEATHS_TO_COMPLAIN = 2  # one obituary may have been in packets that were lost


class _Fit(IntEnum):
    CONTRADICTED = 0
    POSSIBLE = 1
    CERTAIN = 2


def _fit(slots: StatSlots, stats: Sequence[int], weapon: int) -> _Fit:
    """A living player owns the weapon in its hand, and its maximum health is its handicap."""
    if not stats[slots.weapons] >> weapon & 1:
        return _Fit.CONTRADICTED
    if slots.max_health is None or 1 <= stats[slots.max_health] <= _HIGHEST_MAX_HEALTH:
        return _Fit.CERTAIN
    return _Fit.POSSIBLE


class RulesetChoice:
    """The ruleset of one session or recording. It can change at a map's start, and with the first living player.

    `named` is the user's choice, or else $BOTCLIENT_RULESET is; that one is checked, but never overruled.
    """

    def __init__(self, named: str | None = None) -> None:
        named = named or os.environ.get("BOTCLIENT_RULESET")
        self._named = ruleset_named(named) if named else None
        self.ruleset = self._named or BASEQ3
        self._is_settled = False
        self._misfits = self._unannounced_deaths = 0
        self._said: set[str] = set()

    def start_map(self, server_info: Mapping[str, str]) -> None:
        self.ruleset = self._named or guess_ruleset(server_info)
        self._is_settled = False
        self._misfits = self._unannounced_deaths = 0

    def check_stats(self, stats: Sequence[int], weapon: int) -> None:
        """Take the 16 stats of a living player, and the number of the weapon in its hand."""
        if self._is_settled and stats[self.ruleset.stats.weapons] >> weapon & 1:
            self._misfits = 0
            return
        fit = _fit(self.ruleset.stats, stats, weapon)
        if fit is not _Fit.CERTAIN and not self._is_settled and (better := self._better_fit(stats, weapon)):
            if self._named:
                self.contradict(f"the player's stats stand where {better.name} has them")
            else:
                self._change_to(better)
                fit = _Fit.CERTAIN
        self._is_settled = self._is_settled or fit is _Fit.CERTAIN
        self._misfits = self._misfits + 1 if fit is _Fit.CONTRADICTED else 0
        if self._misfits == _MISFITS_TO_COMPLAIN:
            self.contradict("the player does not own the weapon in its hand")

    def check_death(self, had_obituary: bool) -> None:
        """Take a death of our own. Without an obituary, the events have other numbers."""
        self._unannounced_deaths = 0 if had_obituary else self._unannounced_deaths + 1
        if self._unannounced_deaths == _UNANNOUNCED_DEATHS_TO_COMPLAIN:
            self.contradict("deaths come with no obituary, so kills and sounds are misread")

    def contradict(self, cause: str) -> None:
        """Tell the user, once for each cause."""
        if cause not in self._said:
            self._said.add(cause)
            log.warning(
                f"what the server sends contradicts the ruleset {self.ruleset.name}",
                cause=cause,
                remedy=f"choose one with --ruleset or BOTCLIENT_RULESET: {', '.join(RULESETS)}",
            )

    def _better_fit(self, stats: Sequence[int], weapon: int) -> Ruleset | None:
        lookalike = [RULESETS[self.ruleset.lookalike]] if self.ruleset.lookalike else []
        plainest_first = [each for each in reversed(RULESETS.values()) if each.stats.max_health is not None]
        fitting = (each for each in lookalike + plainest_first if _fit(each.stats, stats, weapon) is _Fit.CERTAIN)
        return next(fitting, None)

    def _change_to(self, better: Ruleset) -> None:
        if better.name == self.ruleset.lookalike:
            self.ruleset = better
            log.debug("the player's state tells the ruleset", ruleset=better.name)
        else:
            self.contradict(f"the player's stats stand where {better.name} has them, so they are read from there")
            self.ruleset = replace(self.ruleset, stats=better.stats)
