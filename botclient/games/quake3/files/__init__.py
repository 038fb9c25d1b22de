"""The game's files: finding them, reading them, and proving them to a server."""
