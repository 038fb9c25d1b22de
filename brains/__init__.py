"""The shipped brains and their parts. They use only the public API of `botclient`, as any brain does."""

from brains.adaptive import Adaptive
from brains.assembled import AssembledBrain
from brains.breaker import Breaker
from brains.parts import Aiming, Fighter, Plan, Wayfinder, WeaponSelector
from brains.settings import AssembledSettings
from brains.sqlitebot import Sqlitebot

__all__ = [
    "Adaptive",
    "Aiming",
    "AssembledBrain",
    "AssembledSettings",
    "Breaker",
    "Fighter",
    "Plan",
    "Sqlitebot",
    "Wayfinder",
    "WeaponSelector",
]
