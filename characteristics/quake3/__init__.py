"""Quake III bot files, read as characters. docs/characters.md gives the mapping and the limits."""
