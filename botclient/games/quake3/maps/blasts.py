"""What a player's own rocket does to it, when fired straight down in the command that begins a jump."""

BLAST_SPEEDS = (436.0, 452.0)
"""The least and the most that is added upward after that command, in units a second. About 445 is usual."""
BLAST_KNOCK_MS = 178
"""For how long the floor then gives no grip."""
BLAST_HEALTH = 50.0
"""The most that it takes, before armour."""
