"""The bots that one owner has brought to a server, as against the people there."""

from collections.abc import Collection, Hashable
from typing import NamedTuple

from botclient.world.things import Player

_KEPT_VERDICTS = 8


class _Member(NamedTuple):
    name: str
    slot: int | None  # None while it is joining


class Party:
    """Bots that share one in their `JoinOptions` know each other from people, and vote as those would alone.

    Anyone who is neither in it nor a built-in bot is a person. With `waits_for_people` the bots also leave it to the
    people to end the intermission.
    """

    def __init__(self, waits_for_people: bool = False) -> None:
        self.waits_for_people = waits_for_people
        """Whether the bots stay in the intermission for as long as the people do."""
        self._members: dict[str, _Member] = {}
        self._verdicts: dict[Hashable, bool] = {}

    def enrol(self, identity: str, name: str, slot: int | None = None) -> None:
        """Note what a bot is called on the server, and its slot once it has one. It stays in until it is seen gone."""
        self._members[identity] = _Member(name, slot)

    def strike(self, identity: str) -> None:
        """Forget a bot that never got a slot."""
        if identity in self._members and self._members[identity].slot is None:
            del self._members[identity]

    def note_departure(self, slot: int, name: str) -> None:
        """Forget the bot that had this slot and name, if it was one of ours."""
        self._members = {key: member for key, member in self._members.items() if member != (name, slot)}

    def keep_only(self, names: Collection[str]) -> None:
        """Forget all bots but those that the server still lists."""
        self._members = {key: member for key, member in self._members.items() if member.name in names}

    def names(self) -> list[str]:
        """Return the names of the bots, with those that have left without the server's noticing."""
        return [member.name for member in self._members.values()]

    def holds(self, player: Player) -> bool:
        """Tell whether a player is one of the party."""
        return any(name == player.name and slot in (None, player.id) for name, slot in self._members.values())

    def is_person(self, player: Player) -> bool:
        """Tell whether a player is neither one of the party nor a built-in bot."""
        return not player.is_bot and not self.holds(player)

    def settle(self, vote: Hashable, verdict: bool | None) -> bool | None:
        """Return the first verdict that any bot has reached on a vote. Later counts include the bots' own ballots."""
        if verdict is not None and vote not in self._verdicts:
            self._verdicts = dict([*self._verdicts.items(), (vote, verdict)][-_KEPT_VERDICTS:])
        return self._verdicts.get(vote)
