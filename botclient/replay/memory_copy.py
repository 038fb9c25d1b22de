"""What a bot has learned, for a replay: read from its file, and never written back."""

from pathlib import Path

from botclient.errors import UsageError
from botclient.memory.archive import Archive
from botclient.world.memory import Memory
from botclient.world.plain_memory import Cell, HeatMap, PlainMemory, cell_of


def read_memory(file: str | Path) -> Memory:
    """Return a copy of a memory file that lasts only as long as the process: `MyBrain(memory=read_memory(path))`."""
    path = Path(file).expanduser()
    if not path.is_file():
        raise UsageError(f"There is no memory file {path}; check the name.")
    memory = PlainMemory()
    with Archive(path) as archive:
        for learned in archive.learned():
            memory.store(learned.topic, learned.map, learned.opponent, learned.value)
        for known in archive.maps():
            heat = memory.heat_maps[known.name] = HeatMap(known.fights)
            heat.cells = {cell_of(spot.position): Cell(*spot, known.fights) for spot in archive.heat(known.name)}
    return memory
