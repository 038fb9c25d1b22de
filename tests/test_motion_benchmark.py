"""The benchmark that lays a bot's motion beside people's."""

from pathlib import Path

import numpy as np
import pytest

from benchmarks.motion.__main__ import main
from benchmarks.motion.classifier import STRETCH_STEPS, features, judge, stretches
from benchmarks.motion.figures import describe, plateau_share
from benchmarks.motion.tracks import Track, read_tracks

DEMO = Path(__file__).parent / "recordings" / "oa_dm4.dm_71"


def running(yaw_rates, speed=320.0):
    zeros = np.zeros(len(yaw_rates))
    return Track(np.array(yaw_rates, float), zeros, zeros + speed, zeros, zeros)


def random_demos(seed, cap_deg_s):
    rates = np.random.default_rng(seed).normal(0, 400, (5, 30, STRETCH_STEPS)).clip(-cap_deg_s, cap_deg_s)
    return [np.array([features(running(stretch)) for stretch in demo]) for demo in rates]


def test_a_demo_gives_the_recorded_players_motion():
    figures = describe(read_tracks(DEMO))
    assert 100 < figures["Mean speed, units/s"] < 400
    assert 0 < figures["99th percentile of turn rate, °/s"] <= 3600


def test_a_plateau_is_fast_turning_at_one_rate():
    assert plateau_share(np.array([10, 10, 360, 360, 100, 200, 0])) == pytest.approx(1 / 3)


def test_stretches_are_whole_and_leave_out_pauses():
    rates = [0] * (2 * STRETCH_STEPS + 50)
    assert [len(part.speed) for part in stretches([running(rates), running(rates, speed=0)])] == [STRETCH_STEPS] * 2


def test_the_classifier_tells_a_turret_and_not_two_of_a_kind():
    assert judge(random_demos(0, 3600), random_demos(1, 360)).accuracy == 1
    alike = judge(random_demos(0, 3600), random_demos(1, 3600))
    assert alike.accuracy == pytest.approx(0.5, abs=0.1)
    assert alike.low < alike.accuracy < alike.high


@pytest.mark.parametrize("content", [None, b"", b"not a demo at all"])
def test_a_file_that_is_no_demo_gets_one_line(tmp_path, capsys, content):
    path = tmp_path / "given.dm_68"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(SystemExit) as ending:
        main([str(path)])
    assert ending.value.code == 1
    assert len(capsys.readouterr().err.splitlines()) == 1
