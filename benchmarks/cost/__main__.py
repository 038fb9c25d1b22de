"""What the client costs in time and memory, beside its peers."""

import argparse
import shutil
import tempfile
from pathlib import Path

from benchmarks.cost.playing import bots, start, versus
from benchmarks.cost.recordings import decoding, demos_at_hand, kills, length, replay

PARTS = {part.__name__: part for part in (decoding, kills, replay, length, bots, start, versus)}

if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("parts", nargs="*", default=list(PARTS)[:-1], help="default: %(default)s")
    options.add_argument("--demos", nargs="+", type=Path, help="for decoding and kills; default: ours and the game's")
    options.add_argument("--udt", default=shutil.which("UDT_json"), help="the path of Uber Demo Tools' UDT_json")
    options.add_argument("--map", default="oa_dm4")
    options.add_argument("--bots", nargs="+", type=int, default=[32], help="the sizes of the crowds")
    options.add_argument("--jobs", type=int, default=1, help="the processes of a crowd")
    options.add_argument("--release", type=Path, help="for versus: a release's source, as from git archive")
    options.add_argument("--pairs", type=int, default=9, help="of runs in versus, and a third as many of crowds")
    options.add_argument("--seconds", type=float, default=30, help="that each crowd of bots is measured")
    given = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        given.demos = given.demos or demos_at_hand(Path(folder))
        for part in given.parts:
            PARTS[part](given)
