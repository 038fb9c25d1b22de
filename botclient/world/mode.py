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
    def has_teams(self) -> bool:
        """Whether red plays against blue."""
        return self in _TEAM_MODES

    @property
    def scores_captures(self) -> bool:
        """Whether captures decide the match, and not frags."""
        return self is Mode.CTF


_TEAM_MODES = frozenset([Mode.TDM, Mode.CTF])
