"""Matches that are followed minute by minute, which a match's result does not do."""

import argparse
import asyncio
import hashlib
import math
import multiprocessing
import os
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from botclient import DamageTaken, Entrant, Intent, Kill, Match, MatchPlan, Mode, Native, ServerOptions, World
from botclient.arena.seats.bot import BotSeat

JUDGED = "judged"
"""The name of the player whose side the figures are of."""

HARDEST_BLOW = 300
"""The most points that one step's damage counts as, since a telefrag does thousands."""

Series = Sequence[MatchPlan]
"""Matches through which the judged player keeps its memory, which is empty before the first."""


class Bout(BaseModel):
    """One match, from the judged side. Each list has a number for each minute. Self-harm is left out.

    Damage counts as each victim was told it, so that done to a built-in bot is missing.
    """

    map: str
    kills: list[int]
    deaths: list[int]
    dealt: list[int]
    taken: list[int]

    def frag_share(self, from_minute: int = 0) -> float:
        """Return our part of the kills. With none, the match counts as even."""
        return _share(sum(self.kills[from_minute:]), sum(self.deaths[from_minute:]))

    def damage_share(self) -> float:
        """Return our part of the damage."""
        return _share(sum(self.dealt), sum(self.taken))


_BOUTS = TypeAdapter(list[Bout])


def _share(ours: int, theirs: int) -> float:
    return ours / (ours + theirs) if ours + theirs else 0.5


def duels(
    judged: Entrant, opponent: Entrant | Native, count: int, minutes: float, maps: Sequence[str]
) -> list[MatchPlan]:
    """Cycle through the maps, and on each through the join orders. The seed is the match's number."""
    plans = []
    for seed in range(count):
        turn, index = divmod(seed, len(maps))
        players = [replace(judged, name=JUDGED), replace(opponent, name="opponent")]
        if (turn + index) % 2:
            players.reverse()
        plans.append(MatchPlan(players, minutes, seed, ServerOptions(maps[index], Mode.DUEL, "max")))
    return plans


def play_bout(plan: MatchPlan) -> Bout:
    """Play one match in this process."""
    match = Match(plan)
    minutes = math.ceil(plan.minutes)
    bout = Bout(map=plan.server.map, **{name: [0] * minutes for name in ("kills", "deaths", "dealt", "taken")})
    teams = {player.name: player.team or player.name for player in match.plan.players}

    def is_ours(world: World, player: int) -> bool:
        return teams[world.name_of(player)] == teams[JUDGED]

    def are_enemies(world: World, attacker: int | None, victim: int) -> bool:
        return attacker is not None and is_ours(world, attacker) != is_ours(world, victim)

    def note_harm(seat: BotSeat, world: World, intent: Intent) -> None:
        if not seat.started:
            return
        minute = min(match.elapsed_ms // 60_000, minutes - 1)
        damage = bout.taken if is_ours(world, world.me.id) else bout.dealt
        for hurt in world.events_of(DamageTaken):
            if are_enemies(world, hurt.attacker, world.me.id):
                damage[minute] += min(hurt.amount, HARDEST_BLOW)
        for kill in world.events_of(Kill):
            if seat.name == JUDGED and are_enemies(world, kill.killer, kill.victim):
                (bout.deaths if is_ours(world, kill.victim) else bout.kills)[minute] += 1

    for seat in match.seats:
        seat.bot.listeners.append(partial(note_harm, seat))
    result = asyncio.run(match.play(record=None))
    if failed := [player.name for player in result.players if player.brain_failures]:
        raise RuntimeError(f"The brain of {failed[0]} raised.")
    return bout


def _play_series(series: Series, folder: Path | None) -> list[Bout]:
    digest = hashlib.sha256(repr(series).encode()).hexdigest()
    kept = folder / f"bouts-{digest:.16}.json" if folder else None
    if kept and kept.exists():
        return _BOUTS.validate_json(kept.read_bytes())
    with tempfile.TemporaryDirectory() as scratch:
        bouts = [play_bout(_with_memory(plan, Path(scratch, "memory.sqlite"))) for plan in series]
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(_BOUTS.dump_json(bouts))
    return bouts


def _with_memory(plan: MatchPlan, memory: Path) -> MatchPlan:
    players = [replace(each, memory=memory) if each.name == JUDGED else each for each in plan.players]
    return replace(plan, players=players)


def play_series(all_series: Sequence[Series], arguments: argparse.Namespace) -> list[list[Bout]]:
    """Play several series side by side. `--out` keeps each one that has ended."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the other cores have matches of their own
    with ProcessPoolExecutor(arguments.jobs, multiprocessing.get_context("spawn")) as pool:
        return list(pool.map(partial(_play_series, folder=arguments.out), all_series))


def play_bouts(plans: Sequence[MatchPlan], arguments: argparse.Namespace) -> list[Bout]:
    """Play matches that each start from an empty memory."""
    return [bout for (bout,) in play_series([[plan] for plan in plans], arguments)]
