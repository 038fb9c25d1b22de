"""Breaker: a bot whose every decision is an if-then rule in an XML file."""

from brains.breaker.brain import Breaker

__all__ = ["Breaker"]
