"""One `botclient connect` through a rotation of every mode, with only its own bots in: python -m benchmarks.rotation

Each map has a time limit of a minute, and a tie goes on until somebody scores.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks.duels import print_table
from botclient import LocalServer, Mode, ServerOptions
from botclient.games.quake3.numbering import GAME_TYPES
from botclient.games.quake3.server.game_log import GameLog
from botclient.games.registry import default_game

_LONGEST_GAME_MINUTES = 15
_POLL_S = 0.1


def rotate(server: LocalServer, bots: subprocess.Popen[bytes], speed: int) -> Iterator[list[object]]:
    """Yield a row for each map as it ends, or as it is given up."""
    modes, log = list(Mode), GameLog(server.log_path)
    for count, (mode, following) in enumerate(zip(modes, [*modes[1:], modes[0]], strict=True), 1):
        deadline_s = time.monotonic() + 60 * _LONGEST_GAME_MINUTES / speed
        while len(exits := _exits(server)) < count and time.monotonic() < deadline_s and bots.poll() is None:
            time.sleep(_POLL_S)
        log.refresh()
        scores = log.team_scores.values() or [player.score for player in log.players.values()]
        yield [mode, exits[-1] if len(exits) == count else "NO", ":".join(map(str, scores))]
        if len(exits) < count:
            return
        server.command(f'set nextmap "g_gametype {GAME_TYPES[following]}; map {_map_for(following)}"')


def _exits(server: LocalServer) -> list[str]:
    lines = server.log_path.read_text("latin-1").splitlines()
    return [
        line.strip(", ").replace(" Exit:", ",") for line in lines if line.partition(":")[2][2:].startswith(" Exit:")
    ]


def _map_for(mode: Mode) -> str:
    return default_game().hosting().default_map(mode)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speed", type=int, default=5)
    parser.add_argument("--count", type=int, default=3, help="bots; default: %(default)s")
    arguments = parser.parse_args()
    for mode in Mode:  # so that no game time passes while a graph is built
        default_game().hosting().prepare(ServerOptions(_map_for(mode), mode))
    with LocalServer(ServerOptions(_map_for(Mode.FFA), speed=arguments.speed, cvars={"timelimit": 1})) as server:
        options = [f"--count={arguments.count}", "--memory=:memory:"]
        bots = subprocess.Popen(
            [sys.executable, "-m", "botclient", "connect", str(server.address), *options], stdout=subprocess.DEVNULL
        )
        try:
            print_table("A rotation", ("Mode", "Ended", "Scores"), rotate(server, bots, arguments.speed))
        finally:
            bots.terminate()
            bots.wait()


if __name__ == "__main__":
    main()
