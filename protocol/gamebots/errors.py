"""What can go wrong in GameBots, by blame. The messages of a peer's faults read on from the server's address."""


class UnsendableText(ValueError):
    """Our caller gave a value that the grammar cannot hold, as it has no escaping."""


class PeerError(Exception):
    """The other side did something that ends the session."""


class LimitExceeded(PeerError):
    """A line, a batch or a handshake does not end."""


class UnknownDialect(PeerError):
    """The other side is not the kind of GameBots server that we speak to."""


class LoginRefused(PeerError):
    """The password is missing or wrong."""


class NoRoom(PeerError):
    """The server is full."""
