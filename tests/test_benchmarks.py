"""The benchmarks take too long to run here, but must not rot unnoticed."""

import importlib
import pkgutil

import pytest

import benchmarks
from benchmarks.soak.__main__ import MAX_IDLE_S, faults
from benchmarks.soak.crew import Idle, Report

CALM = Report(maps=15, kills=1500, traps=0, brain_failures=0, peak_mb=300.0, longest_idle=Idle(10.0))


@pytest.mark.parametrize("name", [module.name for module in pkgutil.walk_packages(benchmarks.__path__, "benchmarks.")])
def test_each_benchmark_loads_and_says_what_it_is(name):
    assert importlib.import_module(name).__doc__


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"peak_mb": 320.0}, "memory grew"),
        ({"longest_idle": Idle(MAX_IDLE_S + 1)}, "idle"),
        ({"brain_failures": 1}, "raised"),
    ],
)
def test_the_soak_finds_a_fault_in_any_process(change, fault):
    assert faults([[CALM, CALM]] * 2) == []
    (found,) = faults([[CALM, CALM], [CALM, CALM._replace(**change)]])
    assert fault in found
