"""Builds a nav graph from a map's geometry alone, by trying out the moves of a player."""
