"""Who a bot is: character files and their loader."""

from characteristics.character import Character
from characteristics.loader import load_character, shipped_characters
from characteristics.toml_files import InvalidFile

__all__ = ["Character", "InvalidFile", "load_character", "shipped_characters"]
