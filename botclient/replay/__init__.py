"""Replay: a recording drives the same world model and brains as a live server."""
