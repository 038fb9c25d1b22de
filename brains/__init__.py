"""The shipped brains and their parts. They use only the public API of `botclient`, as any brain does."""

from brains.adaptive import Adaptive
from brains.assembled import AssembledBrain
from brains.breaker import Breaker
from brains.parts import Aiming, Fighter, Wayfinder, WeaponSelector
from brains.plans import Plan
from brains.settings import AssembledSettings
from brains.sqlitebot import Sqlitebot
from brains.teams.adapter import Adapter
from brains.teams.personality import Personality, TemporalPersonality
from brains.teams.strategist import Strategist

__all__ = [
    "Adapter",
    "Adaptive",
    "Aiming",
    "AssembledBrain",
    "AssembledSettings",
    "Breaker",
    "Fighter",
    "Personality",
    "Plan",
    "Sqlitebot",
    "Strategist",
    "TemporalPersonality",
    "Wayfinder",
    "WeaponSelector",
]
