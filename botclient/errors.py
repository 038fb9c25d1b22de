"""Every error that botclient raises on purpose. Each message is one line with the cause and the remedy.

BotclientError
    UsageError              a wrong option, name or file from the user
    GameDataError           game files are missing or unreadable
    ServerError             a server of ours is missing, would not start, or died
    BrainError              a brain raised; the cause holds its traceback
    ConnectionFailed
        Unreachable         no answer before the deadline
        Refused             the server said no
            ServerFull
            Banned
        Disconnected        a running session ended
            Kicked
            TimedOut
"""


class BotclientError(Exception):
    """The root of all botclient errors."""


class UsageError(BotclientError):
    """An option, name or file from the user is wrong."""


class GameDataError(BotclientError):
    """Game files are missing or unreadable."""


class ServerError(BotclientError):
    """A local server is missing, would not start, or died."""


class BrainError(BotclientError):
    """A brain raised an exception, which is this error's `__cause__`."""


class ConnectionFailed(BotclientError):
    """The root of everything that can go wrong between a bot and a server."""


class Unreachable(ConnectionFailed):
    """The server did not answer before the deadline."""


class Refused(ConnectionFailed):
    """The server would not let us in. The message quotes its reason."""


class ServerFull(Refused):
    """The server had no free slot up to the deadline."""


class Banned(Refused):
    """The server's owner has barred our address."""


class Disconnected(ConnectionFailed):
    """The server ended a running session."""


class Kicked(Disconnected):
    """The server's owner or its players removed us. A bot does not come back from this."""


class TimedOut(Disconnected):
    """The server fell silent."""
