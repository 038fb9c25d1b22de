"""Wire protocols: bytes to messages and session state, with no socket, clock or game AI."""

__all__: list[str] = []
