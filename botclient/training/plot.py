"""The learning curve as a picture."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from botclient.training.run_folder import State

_WINDOWS = 10  # in a curve


def draw_curve(state: State, path: Path) -> None:
    curves = {"imitation, with the teacher in part": state.imitation_curve, "reinforcement": state.reinforcement_curve}
    drawn = {title: np.array(curve) for title, curve in curves.items() if curve}
    figure = Figure(figsize=(8, 3), layout="constrained")
    for axes, (title, curve) in zip(figure.subplots(1, len(drawn) or 1, squeeze=False)[0], drawn.items(), strict=False):
        steps, rewards = curve.T
        window = max(1, len(curve) // _WINDOWS)
        means = np.convolve(rewards, np.ones(window) / window, "valid")
        axes.scatter(steps / 1000, rewards, s=6, color="0.75", label="episode")
        axes.plot(steps[window - 1 :] / 1000, means, label=f"mean of {window}")
        axes.set(title=f"{state.task}: {title}", xlabel="thousands of steps", ylabel="reward")
        axes.legend(fontsize="small")
    figure.savefig(path, dpi=90)
