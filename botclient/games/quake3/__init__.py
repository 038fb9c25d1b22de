"""Quake III Arena and OpenArena."""
