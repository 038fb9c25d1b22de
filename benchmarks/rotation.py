"""One `botclient connect` through a rotation of every mode, with only its own bots in: python -m benchmarks.rotation

Each map has a time limit of a minute, and a tie goes on until somebody scores.
"""

import argparse
import re
import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks.duels import print_table
from botclient import LocalServer, Mode, ServerOptions
from botclient.games.quake3.numbering import MODES
from botclient.games.quake3.server.game_log import GameLog
from botclient.games.registry import default_game

_LONGEST_GAME_MINUTES = 15
_POLL_S = 0.1
_ORDER = sorted(Mode, key=lambda mode: mode is Mode.DUEL)  # the game never goes on from a duel by itself


def rotate(server: LocalServer, bots: subprocess.Popen[bytes], speed: int) -> Iterator[list[object]]:
    """Yield a row for each map as it ends, or as it is given up."""
    log = GameLog(server.log_path)
    for count, mode in enumerate(_ORDER, 1):
        deadline_s = time.monotonic() + 60 * _LONGEST_GAME_MINUTES / speed
        while len(exits := _exits(server)) < count and time.monotonic() < deadline_s and bots.poll() is None:
            time.sleep(_POLL_S)
        log.refresh()
        scores = log.team_scores.values() or [player.score for player in log.players.values()]
        played = re.findall(r"InitGame:.*\\g_gametype\\([0-9]+)", server.log_path.read_text("latin-1"))[-1]
        assert MODES[int(played)] is mode, f"the server plays game type {played}, and not {mode}"
        yield [mode, exits[-1] if len(exits) == count else "NO", ":".join(map(str, scores))]
        if len(exits) < count:
            return


def _exits(server: LocalServer) -> list[str]:
    lines = server.log_path.read_text("latin-1").splitlines()
    return [
        line.strip(", ").replace(" Exit:", ",") for line in lines if line.partition(":")[2][2:].startswith(" Exit:")
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speed", type=int, default=5)
    parser.add_argument("--count", type=int, default=3, help="bots; default: %(default)s")
    parser.add_argument("--character", default="champion", help="default: %(default)s")
    arguments = parser.parse_args()
    hosting = default_game().hosting()
    stops = [ServerOptions(hosting.default_map(mode), mode, arguments.speed, cvars={"timelimit": 1}) for mode in _ORDER]
    for stop in stops:  # so that no game time passes while a graph is built
        hosting.prepare(stop)
    with LocalServer(stops[0]) as server:
        hosting.rotate(server, stops)
        options = [f"--count={arguments.count}", f"--character={arguments.character}", "--memory=:memory:"]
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
