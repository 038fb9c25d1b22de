"""Quake III bot files, read as characters. docs/reference/characters.md gives the mapping and the limits."""
