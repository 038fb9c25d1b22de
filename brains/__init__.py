"""The shipped brains and their parts. They use only the public API of `botclient`, as any brain does."""

__all__: list[str] = []
