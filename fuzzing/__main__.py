"""Runs the targets one after another, each in a process of its own with the kernels bounds-checked."""

import argparse
import inspect
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HANG_S = 10
MEMORY_MB = 2048
FINDINGS = Path("results", "fuzzing")
_INSTRUMENTED = ("protocol.", "botclient.", "brains.", "characteristics.", "dpkt.ip")


def main() -> None:
    os.environ["NUMBA_BOUNDSCHECK"] = "1"
    from fuzzing.targets import TARGETS

    parser = argparse.ArgumentParser(prog="python -m fuzzing", description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"default: all of {', '.join(TARGETS)}")
    parser.add_argument("--seconds", type=int, default=600, help="for all targets together")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--corpus", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    names = arguments.targets or list(TARGETS)
    if unknown := set(names) - set(TARGETS):
        parser.error(f"there is no target {min(unknown)}")
    if arguments.corpus:
        _fuzz(names[0], arguments.corpus, arguments.seconds, arguments.seed)
    FINDINGS.mkdir(parents=True, exist_ok=True)
    passed = [_run_apart(name, -(-arguments.seconds // len(names)), arguments.seed) for name in names]
    sys.exit(not all(passed))


def _run_apart(name: str, seconds: int, seed: int) -> bool:
    with tempfile.TemporaryDirectory() as corpus:
        options = [f"--seconds={seconds}", f"--seed={seed}", f"--corpus={corpus}"]
        done = subprocess.run(
            [sys.executable, "-m", "fuzzing", name, *options], stderr=subprocess.STDOUT, stdout=subprocess.PIPE
        )
    report = done.stdout.decode(errors="replace")
    (FINDINGS / f"{name}.log").write_text(report)
    figures = re.search(r"Done \d+ runs in \d+ second", report)
    passed = bool(figures and not done.returncode)
    print(f"{name}: {f'{figures[0]}s' if figures and passed else f'FAILED; see {FINDINGS}/{name}.log'}", flush=True)
    return passed


def _fuzz(name: str, corpus: Path, seconds: int, seed: int) -> None:
    import atheris

    from fuzzing.targets import TARGETS

    target = TARGETS[name]
    for number, sample in enumerate(target.samples()):
        target.run(sample)  # kernels compile here, before the clock starts
        (corpus / f"sample-{number}").write_bytes(sample)
    _instrument(skipped="" if name == "huffman" else "protocol.quake3.adaptive_huffman")  # it would eat the time
    limits = [f"-max_total_time={seconds}", f"-timeout={HANG_S}", f"-rss_limit_mb={MEMORY_MB}", "-max_len=20000"]
    atheris.Setup([name, str(corpus), *limits, f"-seed={seed}", f"-artifact_prefix={FINDINGS}/{name}-"], target.run)
    atheris.Fuzz()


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
