"""Where botclient keeps things by default."""

import os
from pathlib import Path

import platformdirs


def cache_dir() -> Path:
    """Return the folder for what can be made again: the unpacked server, and nav graphs."""
    return Path(os.environ.get("BOTCLIENT_CACHE") or platformdirs.user_cache_dir("botclient"))


def data_dir() -> Path:
    """Return the folder for what bots have learned."""
    return Path(os.environ.get("BOTCLIENT_HOME") or platformdirs.user_data_dir("botclient"))
