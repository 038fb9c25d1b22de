"""The lines of OpenArena's log by which a team scores."""

import re
from typing import NamedTuple

from botclient.games.quake3.numbering import TEAMS
from botclient.world.things import Team

_SLOT, _TEAM, _ANY = r"(?P<slot>[0-9]{1,2})", r"(?P<team>[12])", r"-?[0-9]{1,9}"
_LINES = {
    "CTF": [rf"{_SLOT} {_ANY} 1: "],
    "1FCTF": [rf"{_SLOT} {_ANY} 1: "],
    "OBELISK": [rf"{_SLOT} {_TEAM} 3 {_ANY}: "],
    "HARVESTER": [rf"{_SLOT} {_TEAM} 0 {_ANY} (?P<points>[0-9]{{1,3}}): "],
    "ELIMINATION": [rf"{_ANY} {_TEAM} [123]: "],
    "CTF_ELIMINATION": [rf"{_ANY} {_SLOT} {_ANY} 1: ", rf"{_ANY} -1 {_TEAM} [5-8]: "],
    "DD": [rf"-1 {_TEAM} 2: "],
    "DOM": [rf"-1 {_ANY} 1 {_TEAM}: "],
}
_PATTERNS = {kind: [re.compile(line) for line in lines] for kind, lines in _LINES.items()}


class Scoring(NamedTuple):
    """Points for a team. A line names the team, the player who captured, or both."""

    team: Team | None
    slot: int | None
    points: int


def read_scoring(kind: str, text: str) -> Scoring | None:
    """Return what a line of this kind scores, if anything."""
    for pattern in _PATTERNS.get(kind, ()):
        if found := pattern.match(text):
            numbers = {name: int(value) for name, value in found.groupdict().items()}
            return Scoring(TEAMS.get(numbers.get("team", -1)), numbers.get("slot"), numbers.get("points", 1))
    return None
