"""Whom the agents play against."""

from dataclasses import replace
from pathlib import Path

from botclient.arena.plan import Entrant, Native
from botclient.arena.seats.bot import ReadyBrain
from botclient.bot.registry import registered_brains
from botclient.errors import UsageError
from botclient.world.brain import Brain
from botclient.world.things import Team

Opponent = str | Path | Entrant | Native | Brain


def planned(opponent: Opponent) -> Entrant | Native:
    """Return an opponent as a player in a plan. Raises UsageError."""
    if isinstance(opponent, str | Path):
        opponent = _parse(str(opponent))
    elif isinstance(opponent, Brain):
        opponent = ReadyBrain(type(opponent).__name__, opponent.character.name, instance=opponent)
    elif not isinstance(opponent, Entrant | Native):
        raise UsageError(f"An opponent is a name, a model's file, an Entrant or a Brain, not {opponent!r:.60}.")
    return replace(opponent, team=opponent.team or Team.BLUE)


def _parse(text: str) -> Entrant | Native:
    if text.lower().endswith(".onnx"):
        return Entrant("policy", settings={"model": text})
    is_ours = ".py" in text.lower() or text.partition(":")[0].lower() in registered_brains()
    return Entrant.parse(text) if is_ours else Native.parse(text)
