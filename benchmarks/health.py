"""How near the estimate of an enemy's health and armour comes to the truth, in demos of duels."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.duels import print_table
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.maps.level import load_level
from botclient.games.quake3.numbering import PERS_ATTACKEE_ARMOR, PERS_HITS
from botclient.games.quake3.observer import Observer, map_of
from botclient.games.quake3.replay.messages import demo_entries, updates_of
from botclient.games.recordings.files import Damage
from protocol.quake3.fields import PERSISTANT
from protocol.quake3.server_message import Gamestate, Snapshot

_NEW_FIGHT_MS = 3000


class Sample(NamedTuple):
    """What we believed just before a hit of ours, and what the server then reported. All are in points."""

    opens_a_fight: bool
    health: float
    armor: float
    true_health: int
    true_armor: int


def samples(demo: Path) -> Iterator[Sample]:
    """Yield one for each frame with a single hit, as the server reports the victim's state before only the last."""
    observer = Observer()
    world = observer.world
    hits, last_hit_ms = 0, -_NEW_FIGHT_MS
    damage = Damage()
    with demo.open("rb") as file:
        for update in updates_of(demo_entries(file, damage), damage):
            if isinstance(update, Gamestate):
                observer.start_map(update, load_level(GameData.find(), *map_of(update), navigation=False))
                continue
            if isinstance(update, Snapshot):
                counters = update.player[PERSISTANT:].tolist()
                if counters[PERS_HITS] == hits + 1 and len(world.enemies) == 1:
                    enemy = world.enemies[0]
                    truth = divmod(counters[PERS_ATTACKEE_ARMOR] & 0xFFFF, 256)
                    yield Sample(update.time_ms - last_hit_ms >= _NEW_FIGHT_MS, enemy.health, enemy.armor, *truth)
                if counters[PERS_HITS] > hits:
                    last_hit_ms = update.time_ms
                hits = counters[PERS_HITS]
            observer.apply(update)
            world.events = []


def _row(name: str, chosen: list[Sample]) -> list[object]:
    _, health, armor, true_health, true_armor = np.array(chosen).T
    errors = (
        health - true_health,
        np.median(true_health) - true_health,
        armor - true_armor,
        np.median(true_armor) - true_armor,
    )
    return [name, len(chosen), *(f"{np.abs(error).mean():.1f}" for error in errors)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("demos", nargs="+", type=Path)
    found = [sample for demo in parser.parse_args().demos for sample in samples(demo)]
    rows = [_row("All", found), _row("First of a fight", [sample for sample in found if sample.opens_a_fight])]
    columns = ("Hits", "Count", "Health", "Best constant", "Armour", "Best constant")
    print_table("Mean error in points", columns, rows)
