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
    ONE_FLAG = "oneflag"
    """Both teams fight for one flag, and carry it into the other's base."""
    OVERLOAD = "overload"
    """Each team shoots at the other's obelisk."""
    HARVESTER = "harvester"
    """Each death leaves a skull in the middle of the map, which the other team carries into its enemy's base."""
    ELIMINATION = "elimination"
    """Two teams in rounds, with one life each."""
    CTF_ELIMINATION = "ctf-elimination"
    """The same, where a capture also wins the round."""
    LAST_MAN_STANDING = "lms"
    """Each against all in rounds, which the survivor wins."""
    DOUBLE_DOMINATION = "double-domination"
    """A team scores by holding two places at once for ten seconds."""
    DOMINATION = "domination"
    """Each place that a team holds keeps scoring for it."""

    @property
    def full_name(self) -> str:
        """What a heading calls it."""
        return _FULL_NAMES.get(self) or self.name.replace("_", " ").capitalize()

    @property
    def has_teams(self) -> bool:
        """Whether red plays against blue."""
        return self not in _WITHOUT_TEAMS

    @property
    def has_objectives(self) -> bool:
        """Whether there is something to carry, hold or destroy."""
        return self in _WITH_OBJECTIVES

    @property
    def has_rounds(self) -> bool:
        """Whether it is played in rounds, in which the dead stay dead."""
        return self in _IN_ROUNDS

    @property
    def scores_captures(self) -> bool:
        """Whether the players' captures decide the match: flags and skulls brought in, or obelisks destroyed."""
        return self in _BY_CAPTURES

    @property
    def scores_frags(self) -> bool:
        """Whether each frag scores."""
        return not (self.has_objectives or self.has_rounds)


_FULL_NAMES = {
    Mode.FFA: "Free for all",
    Mode.TDM: "Team deathmatch",
    Mode.CTF: "Capture the flag",
    Mode.CTF_ELIMINATION: "Flag elimination",
}
_WITHOUT_TEAMS = frozenset([Mode.FFA, Mode.DUEL, Mode.LAST_MAN_STANDING])
_IN_ROUNDS = frozenset([Mode.ELIMINATION, Mode.CTF_ELIMINATION, Mode.LAST_MAN_STANDING])
_BY_CAPTURES = frozenset([Mode.CTF, Mode.ONE_FLAG, Mode.OVERLOAD, Mode.HARVESTER])
_WITH_OBJECTIVES = _BY_CAPTURES | {Mode.CTF_ELIMINATION, Mode.DOUBLE_DOMINATION, Mode.DOMINATION}
