"""Where everybody was, as rows for numpy or a spreadsheet."""

import csv
import itertools
from collections.abc import Iterable, Iterator
from typing import IO, Any

import numpy as np

from botclient.text import csv_cell
from botclient.world.events import MapStarted
from botclient.world.state import World
from botclient.world.things import Me, Player, Team

POSITION = np.dtype(
    [
        ("round", "<i4"),
        ("time_ms", "<i4"),
        ("player", "<i4"),
        ("x", "<f4"),
        ("y", "<f4"),
        ("z", "<f4"),
        ("yaw_deg", "<f4"),
        ("pitch_deg", "<f4"),
    ]
)
_ROWS_AT_ONCE = 4096

Row = tuple[tuple[Any, ...], str]  # the fields of POSITION, and the player's name


def position_rows(worlds: Iterable[World]) -> Iterator[Row]:
    """Yield a row for each living player in view in each step, the recorded one first."""
    round_number = -1
    last = None
    for world in worlds:
        round_number += len(world.events_of(MapStarted))
        if last == (round_number, world.time_ms):
            continue
        last = round_number, world.time_ms
        players: list[Me | Player] = [world.me, *world.players.visible()]
        for player in players:
            if player.alive and player.team is not Team.SPECTATOR:
                yield (*last, player.id, *player.position, player.yaw_deg, player.pitch_deg), player.name


def write_csv(rows: Iterable[Row], file: IO[str]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow([*(POSITION.names or ()), "name"])
    for numbers, name in rows:
        writer.writerow([*(round(number, 3) for number in numbers), csv_cell(name)])


def write_npy(rows: Iterable[Row], file: IO[bytes]) -> None:
    """numpy leaves room in the header for the length to grow, so it can be filled in last."""
    header = {"descr": POSITION.descr, "fortran_order": False, "shape": (0,)}
    np.lib.format.write_array_header_1_0(file, header)
    records = (numbers for numbers, _ in rows)
    count = 0
    while True:
        block = np.fromiter(itertools.islice(records, _ROWS_AT_ONCE), POSITION)
        if not len(block):
            break
        file.write(block.tobytes())
        count += len(block)
    file.seek(0)
    np.lib.format.write_array_header_1_0(file, header | {"shape": (count,)})
