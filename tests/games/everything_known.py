"""All that a brain can read from a world, as plain values to compare."""

from dataclasses import fields

_SERVICES = ("terrain", "navigation")


def everything_known(world):
    """A field that the world gains is included without a change here."""
    return {field.name: repr(getattr(world, field.name)) for field in fields(world) if field.name not in _SERVICES}
