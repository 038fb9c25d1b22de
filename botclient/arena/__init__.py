"""Matches on servers of our own: one `Match`, the kinds of seat in it, tours and tournaments."""
