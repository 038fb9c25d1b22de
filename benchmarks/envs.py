"""The curve of the training example."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.duels import print_table
from botclient.arena.tournament.statistics import mean_interval, welch_test

CURVE = Path("docs/images/training.png")


def main() -> None:
    from matplotlib.figure import Figure

    with tempfile.TemporaryDirectory() as folder:
        started, saved = time.monotonic(), Path(folder, "rewards.json")
        subprocess.run([sys.executable, "examples/train.py", "--save", saved], check=True)
        minutes, rewards = (time.monotonic() - started) / 60, json.loads(saved.read_text())
    random, trained = mean_interval(rewards["random"]), mean_interval(rewards["trained"])
    row = [f"{minutes:.1f}", random, trained, welch_test(rewards["trained"], rewards["random"]).difference]
    print_table("Reward of a fresh episode", ("Minutes, with the tests", "Random", "Trained", "Difference"), [row])

    figure = Figure(figsize=(7, 3), layout="constrained")
    axes, curve, window = figure.subplots(), rewards["training"], 15
    axes.scatter(range(1, len(curve) + 1), curve, s=6, color="0.75", label="episode")
    axes.plot(
        range(window, len(curve) + 1), np.convolve(curve, np.ones(window) / window, "valid"), label=f"mean of {window}"
    )
    axes.axhspan(random.low, random.high, color="C3", alpha=0.25, linewidth=0, label="random policy")
    axes.set(xlabel="training episode", ylabel="reward")
    figure.legend(loc="outside right center", fontsize="small")
    CURVE.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(CURVE, dpi=90)


if __name__ == "__main__":
    main()
