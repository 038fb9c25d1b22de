"""Sparring opponents: they play well, have habits that people have, and learn nothing."""

from brains.sparring.brain import Sparring
from brains.sparring.settings import LEAGUE

__all__ = ["LEAGUE", "Sparring"]
