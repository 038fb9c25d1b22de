"""Errors, split by blame."""


class ProtocolError(Exception):
    """The root of this package's errors."""


class MalformedData(ProtocolError):
    """The peer, or a file, gave us bytes that make no sense."""


class IllegalRequest(ProtocolError):
    """Our caller asked to send something that the wire cannot carry."""
