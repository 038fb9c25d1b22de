"""The kinds of match. This is their one list, and it imports nothing heavy, so that `--help` can show it."""

from enum import StrEnum


class Mode(StrEnum):
    """The kind of match."""

    FFA = "ffa"
    """Free for all: each against all."""
    DUEL = "duel"
    """One against one."""
    TDM = "tdm"
    """Team deathmatch."""
    CTF = "ctf"
    """Capture the flag."""

    @property
    def full_name(self) -> str:
        """What a heading calls it."""
        return _FULL_NAMES[self]

    @property
    def has_teams(self) -> bool:
        """Whether red plays against blue."""
        return self in _TEAM_MODES

    @property
    def scores_captures(self) -> bool:
        """Whether captures decide the match, and not frags."""
        return self is Mode.CTF


_FULL_NAMES = {Mode.FFA: "Free for all", Mode.DUEL: "Duel", Mode.TDM: "Team deathmatch", Mode.CTF: "Capture the flag"}
_TEAM_MODES = frozenset([Mode.TDM, Mode.CTF])
