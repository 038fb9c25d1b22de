"""Telling a server's own console lines from those that a player wrote."""

_AFTER_A_SPEAKER = "\x19"  # the game puts this after the name in a line of chat


def is_chat(line: str) -> bool:
    """Tell whether a line echoes chat. That begins with the speaker's name, which can pass for the server's words."""
    return _AFTER_A_SPEAKER in line
