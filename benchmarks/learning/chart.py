"""The plot of what learning gains as a match goes on."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.learning.bouts import Bout
from botclient.arena.tournament.statistics import mean_interval, ratio_interval


def draw_gain(bouts: Sequence[Bout], path: Path) -> None:
    """Draw the lead in frags and each minute's share of the damage, with 95% intervals over the matches."""
    from matplotlib.figure import Figure

    kills, deaths, dealt, taken = (
        np.array([getattr(bout, name) for bout in bouts]) for name in ("kills", "deaths", "dealt", "taken")
    )
    minutes = np.arange(1, kills.shape[1] + 1)
    leads = [mean_interval(column) for column in (kills - deaths).cumsum(axis=1).T]
    damage_by_minute = zip(dealt.T.tolist(), (dealt + taken).T.tolist(), strict=True)
    shares = [ratio_interval(ours, both) for ours, both in damage_by_minute]

    figure = Figure(figsize=(9, 3.2), layout="constrained")
    figure.suptitle(f"Learning against its own copy with learning off: {len(bouts)} duels, with 95% intervals")
    panels = (leads, "lead in frags", 0.0), (shares, "share of that minute's damage", 0.5)
    for axes, (estimates, label, even) in zip(figure.subplots(1, 2), panels, strict=True):
        mean, low, high = np.array([estimate[:3] for estimate in estimates]).T
        axes.plot(minutes, mean, marker="o")
        axes.fill_between(minutes, low, high, alpha=0.2, linewidth=0)
        axes.axhline(even, color="0.5", linewidth=0.8)
        axes.set(xlabel="game minute", ylabel=label, xticks=minutes)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=90)
