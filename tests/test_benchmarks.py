"""The benchmarks take too long to run here, but must not rot unnoticed."""

import importlib
import pkgutil

import pytest

import benchmarks
from benchmarks.soak.watch import MAX_IDLE_S, Report, Wait, faults

CALM = Report(fights=1500, brain_failures=0, peak_mb=300.0, longest_idle=Wait(10.0), longest_absence=Wait(5.0))


@pytest.mark.parametrize("name", [module.name for module in pkgutil.walk_packages(benchmarks.__path__, "benchmarks.")])
def test_each_benchmark_loads_and_says_what_it_is(name):
    assert importlib.import_module(name).__doc__


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"peak_mb": 320.0}, "memory grew"),
        ({"longest_idle": Wait(MAX_IDLE_S + 1)}, "idle"),
        ({"longest_absence": Wait(MAX_IDLE_S + 1)}, "a bot short"),
        ({"brain_failures": 1}, "raised"),
    ],
)
def test_the_soak_finds_a_fault(change, fault):
    assert faults([CALM, CALM], rows_lost=0) == []
    (found,) = faults([CALM, CALM._replace(**change)], rows_lost=0)
    assert fault in found
