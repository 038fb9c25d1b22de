"""The fuzzing targets still run, on their samples and on damaged copies."""

import random

import pytest

from fuzzing.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_takes_its_samples_whole_and_damaged(name):
    rng, samples = random.Random(1), TARGETS[name].samples()[:4]
    assert samples
    for sample in samples:
        for changed in range(4):
            data = bytearray(sample)
            for _ in range(changed):
                data[rng.randrange(len(data))] = rng.randrange(256)
            TARGETS[name].run(bytes(data))
