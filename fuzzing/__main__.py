"""Runs the targets one after another, each in a process of its own with the kernels bounds-checked."""

import argparse
import ctypes
import inspect
import math
import multiprocessing
import os
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

HANG_S = 10
MEMORY_MB = 2048
MAX_INPUT_BYTES = 100_000
FINDINGS = Path("results", "fuzzing")
_INSTRUMENTED = ("protocol.", "botclient.", "brains.", "characteristics.", "dpkt.ip")


def main() -> None:
    """Fuzz the targets that the command line names, and exit with 1 if any fails."""
    os.environ["NUMBA_BOUNDSCHECK"] = "1"
    from fuzzing.targets import TARGETS

    parser = argparse.ArgumentParser(prog="python -m fuzzing", description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"default: all of {', '.join(TARGETS)}")
    parser.add_argument("--seconds", type=int, default=600, help="for all targets together")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    names = arguments.targets or list(TARGETS)
    if unknown := set(names) - set(TARGETS):
        parser.error(f"there is no target {min(unknown)}")
    FINDINGS.mkdir(parents=True, exist_ok=True)
    seconds_each = math.ceil(arguments.seconds / len(names))
    passed = [_run_apart(name, seconds_each, arguments.seed) for name in names]
    sys.exit(not all(passed))


def _run_apart(name: str, seconds: int, seed: int) -> bool:
    """libFuzzer ends its process, so each target gets a fork; kernels compile before that, once for all."""
    from fuzzing.targets import TARGETS

    log = FINDINGS / f"{name}.log"
    with tempfile.TemporaryDirectory() as corpus:
        for number, sample in enumerate(TARGETS[name].samples()):
            TARGETS[name].run(sample)
            Path(corpus, f"sample-{number}").write_bytes(sample)
        limits = [
            f"-max_total_time={seconds}",
            f"-timeout={HANG_S}",
            f"-rss_limit_mb={MEMORY_MB}",
            f"-max_len={MAX_INPUT_BYTES}",
        ]
        options = [name, corpus, *limits, f"-seed={seed}", f"-artifact_prefix={FINDINGS}/{name}-"]
        child = multiprocessing.get_context("fork").Process(target=_fuzz, args=(TARGETS[name].run, options, log))
        child.start()
        child.join()
    figures = None if child.exitcode else re.search(r"Done (\d+ runs in \d+ s)", log.read_text(errors="replace"))
    print(f"{name}: {figures[1] if figures else f'FAILED; see {log}'}", flush=True)
    return bool(figures)


def _fuzz(target: Callable[[bytes], None], options: list[str], log: Path) -> None:
    with log.open("w") as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
    import atheris

    _skip_destructors()
    _instrument(skipped="" if options[0] == "huffman" else "protocol.quake3.adaptive_huffman")  # it would eat the time
    atheris.Setup(options, target)
    atheris.Fuzz()


def _skip_destructors() -> None:
    """At the exit, onnxruntime would wait for a thread that this fork does not have, and abort."""
    libc = ctypes.CDLL(None)
    if hasattr(libc, "on_exit"):
        libc.on_exit(libc._exit, None)


def _instrument(skipped: str) -> None:
    """Instrument plain functions one by one: numba could not compile a kernel from an instrumented module."""
    import atheris

    for name, module in list(sys.modules.items()):
        if name.startswith(_INSTRUMENTED) and name != skipped:
            own = [value for value in vars(module).values() if getattr(value, "__module__", None) == name]
            members = [member for value in own if inspect.isclass(value) for member in vars(value).values()]
            for function in {each for each in own + members if inspect.isfunction(each)}:
                if function.__code__.co_filename == module.__file__:
                    atheris.instrument_func(function)


if __name__ == "__main__":
    main()
