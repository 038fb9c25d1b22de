"""`botclient train`"""

import gc
import importlib.util
import signal
import sys
import time
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from botclient.cli import options, output
from botclient.errors import UsageError

STEPS = {"aim": 20_000, "dodge": 20_000, "reach": 10_000, "fight": 20_000, "neural": 200_000}
IMITATION_STEPS = 216_000
_NEEDED = ("torch", "stable_baselines3", "pettingzoo", "matplotlib", "onnxscript")


def train(
    task: Annotated[str, typer.Argument(metavar="|".join(STEPS))] = "aim",
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: trained/TASK.")] = None,
    steps: Annotated[
        int | None, typer.Option(min=1, help="Of reinforcement, in all. Default: enough for the task.")
    ] = None,
    imitation_steps: Annotated[int, typer.Option(min=600, help="For neural, before those.")] = IMITATION_STEPS,
    jobs: Annotated[int | None, typer.Option(min=1, max=256, help="Cores to use. Default: all.")] = None,
    seed: options.Seed = 0,
) -> None:
    """Train a policy on the real server. The same command again resumes it, or with more --steps goes on."""
    task = task.lower()
    if task not in STEPS:
        raise UsageError(f"There is no task {task!r}. Choose from: {', '.join(STEPS)}.")
    if not all(map(importlib.util.find_spec, _NEEDED)):
        raise UsageError("Training needs the train extra: pip install 'botclient[train]'")
    with output.loading_progress() as progress:
        progress("loading torch", 0)
        import torch

        from botclient.process_tuning import usable_cores
        from botclient.training.neural import train_neural
        from botclient.training.plot import draw_curve
        from botclient.training.run_folder import MODEL_FILE, PLOT_FILE, RunFolder
        from botclient.training.tasks import train_task

        torch.set_num_threads(1)  # its threads spin, and the environments need the cores
        folder, cores = RunFolder(out or Path("trained", task), task), jobs or usable_cores()
        run = partial(train_neural, folder, imitation_steps) if task == "neural" else partial(train_task, task, folder)
        progress("starting the servers", 0)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(output.TERMINATED))
        started_s = time.monotonic()
        try:
            run(steps or STEPS[task], cores, seed, progress)
        finally:
            folder.state.cpu_seconds += round((time.monotonic() - started_s) * cores)
            folder.save_state()
            gc.unfreeze()  # or torch's extensions print a page of leaks as Python exits
            folder.write(PLOT_FILE, partial(draw_curve, folder.state))
    output.note(f"The policy and its learning curve are in {folder.path}")
    output.note(f"To watch it: botclient match --bot policy --set model={folder.path / MODEL_FILE} --watch")
