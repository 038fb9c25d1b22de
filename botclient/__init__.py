"""Bots that join real game servers as ordinary players. A bot's author imports everything from here."""

import importlib
from typing import TYPE_CHECKING, Any

from botclient.shadowing import check_not_shadowed

if TYPE_CHECKING:
    from botclient._api import *

__all__ = [
    "RUN_SPEED",
    "STEP_MS",
    "Address",
    "Bot",
    "BotclientError",
    "Brain",
    "BrainError",
    "BrainSettings",
    "Branch",
    "Character",
    "Chat",
    "ConnectionFailed",
    "Controls",
    "DamageTaken",
    "Decision",
    "Disconnected",
    "Display",
    "Entrant",
    "Event",
    "Flag",
    "FlagAction",
    "FlagEvent",
    "FlagState",
    "Game",
    "GameDataError",
    "GameLink",
    "HitMade",
    "Hotspot",
    "Intent",
    "Item",
    "ItemKind",
    "Items",
    "JoinOptions",
    "Kicked",
    "Kill",
    "Latency",
    "Link",
    "LocalServer",
    "MapStarted",
    "Match",
    "MatchPlan",
    "MatchResult",
    "Me",
    "Memory",
    "Mode",
    "Motion",
    "Native",
    "Navigation",
    "Outcome",
    "Pickup",
    "Player",
    "PlayerJoined",
    "PlayerLeft",
    "Players",
    "Projectile",
    "RadioNetwork",
    "Recording",
    "RecordingFile",
    "RecordingReader",
    "Refused",
    "ReplayOptions",
    "Selection",
    "ServerError",
    "ServerFull",
    "ServerOptions",
    "ShotFired",
    "ShotResolved",
    "Situation",
    "Sound",
    "SoundKind",
    "Spawned",
    "SqliteMemory",
    "Team",
    "Terrain",
    "TimedOut",
    "Trace",
    "Trip",
    "TripStatus",
    "Unreachable",
    "UsageError",
    "Vec3",
    "Way",
    "Weapon",
    "World",
    "connect",
    "item_worth",
    "load_class",
    "log",
    "make_world",
    "read_memory",
    "tune_process",
    "turn_deg",
]


def __getattr__(name: str) -> Any:
    """Import the API on first use. It brings in numba and scipy, which `botclient --help` must not wait for."""
    if name not in __all__:
        raise AttributeError(f"module 'botclient' has no attribute {name!r}")
    check_not_shadowed("protocol")
    check_not_shadowed("characteristics")
    value = globals()[name] = getattr(importlib.import_module("botclient._api"), name)
    return value
