"""What differs from one game code to another, as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from botclient.games.library import ItemType
from botclient.games.quake3.mutators import published_mutators
from botclient.games.quake3.numbering import ET_EVENTS, GAME_TYPES
from botclient.world.mode import Mode
from botclient.world.objectives import Mutator
from botclient.world.weapon import Weapon
from protocol.quake3.text import to_int

_LONGEST_RESPAWN_S = 3600
_LARGEST_WEAPON_SETTING = 100_000
_INSTAGIB_DAMAGE = {"railgun": 800, "gauntlet": 500}


class StatSlots(NamedTuple):
    """Where in a player's 16 stats these stand. `max_health` is None where it is not sent."""

    weapons: int
    armor: int
    max_health: int | None

    @property
    def ready_players(self) -> int:
        """A bit for each of the first 16 players who wants the intermission to end."""
        return self.armor + 2


class WeaponSetting(NamedTuple):
    """The field of the weapon table that a server setting gives."""

    weapon: str
    field: str


@dataclass(frozen=True, eq=False)
class Ruleset:
    """One game code's numbers. `numbering` has those of baseq3, which the rest of the package reads."""

    name: str
    """As `--ruleset` takes it."""
    stats: StatSlots
    weapons: Mapping[str, Weapon]
    items: Mapping[int, ItemType]
    means: tuple[str, ...]
    """The means of death, by their numbers."""
    modes: Mapping[int, Mode]
    """The mode as which each game type is played."""
    score_header_words: int
    game_names: tuple[str, ...] = ()
    """A server whose `gamename` is one of these runs it."""
    telltale_settings: tuple[str, ...] = ()
    """So does a server that publishes one of these."""
    lookalike: str | None = None
    """A ruleset that may go by the same name and settings, and differs in `stats`."""
    is_unlagged: bool = False
    """It rewinds hitscan targets, and names each missile's owner."""
    logs_scores: bool = False
    """Its log has a line for each change of a player's score."""
    first_event_type: int = ET_EVENTS
    """An entity of a higher type is an event."""
    events: Mapping[int, int] = field(default_factory=dict)
    """baseq3's number for each event that has another here; 0 for one that baseq3 has nothing like."""
    team_machinegun_damage: int = 5
    spawn_protection_ms: int = 0
    """The default of a setting that no server publishes. A player's own first shot ends it."""
    weapon_settings: Mapping[str, WeaponSetting] = field(default_factory=dict)
    unknown_without_teams: tuple[int, ...] = ()
    """Of the game types that are not in `modes`, those that have no teams."""

    def mode_of(self, game_type: int) -> Mode:
        """A game type that we do not know is played as the deathmatch, with or without teams, inside them."""
        return self.modes.get(game_type, Mode.FFA if game_type in self.unknown_without_teams else Mode.TDM)

    def means_name(self, number: int) -> str:
        return f"MOD_{self.means[number] if number < len(self.means) else number}"

    def common_event(self, number: int) -> int:
        """Return baseq3's number for one of this ruleset's events."""
        return self.events.get(number, number)

    def entity_type_of(self, common_event: int) -> int:
        """Return the type of an entity that is this event of baseq3's."""
        own = next((own for own, common in self.events.items() if common == common_event), common_event)
        return self.first_event_type + own

    def weapon_table(self, game_type: int, server_info: Mapping[str, str]) -> dict[str, Weapon]:
        table = dict(self.weapons)
        if game_type == GAME_TYPES[Mode.TDM]:
            table["machinegun"] = replace(table["machinegun"], damage=self.team_machinegun_damage)
        for setting, (weapon, name) in self.weapon_settings.items():
            value = to_int(server_info.get(setting))
            if 0 < value <= _LARGEST_WEAPON_SETTING:
                table[weapon] = replace(table[weapon], **{name: value})  # type: ignore[arg-type]
        if Mutator.INSTAGIB in published_mutators(server_info):
            table |= {name: replace(table[name], damage=damage) for name, damage in _INSTAGIB_DAMAGE.items()}
        return table

    def weapon_respawn_s(self, game_type: int, server_info: Mapping[str, str]) -> int:
        """Most servers do not publish their setting, and then this is the game's default."""
        if game_type == GAME_TYPES[Mode.TDM]:
            seconds = to_int(server_info.get("g_weaponteamrespawn"), 30)
        else:
            seconds = to_int(server_info.get("g_weaponrespawn"), 5)
        return min(max(seconds, 1), _LONGEST_RESPAWN_S)
