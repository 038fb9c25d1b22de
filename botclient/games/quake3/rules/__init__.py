"""Which game code a server runs, and what its numbers mean."""
