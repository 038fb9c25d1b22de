"""Fetching the pk3 files that a server has and we lack. The server is a stranger, and is trusted with nothing."""
