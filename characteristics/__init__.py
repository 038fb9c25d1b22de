"""Who a bot is: character files and their loader, and the means to read other files that people write."""

from characteristics.character import WEAPON_ROLES, Character, WeaponTraits
from characteristics.loader import load_character, shipped_characters
from characteristics.toml_files import InvalidFile, nearest_name, read_text

__all__ = [
    "WEAPON_ROLES",
    "Character",
    "InvalidFile",
    "WeaponTraits",
    "load_character",
    "nearest_name",
    "read_text",
    "shipped_characters",
]
