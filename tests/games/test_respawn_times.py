"""Learning a server's respawn times from what a player notices."""

import pytest

from botclient import Item, ItemKind, Vec3
from botclient.games.respawn_times import RespawnTimes


def followed(*items):
    times = RespawnTimes()
    for item in items:
        times.add(item)
    return times


def weapon(name="rocket"):
    return Item(0, name, ItemKind.WEAPON, Vec3(0, 0, 0), respawn_ms=5000)


def armor():
    return Item(1, "red_armor", ItemKind.ARMOR, Vec3(0, 0, 0), respawn_ms=25_000)


def wait_for(times, item, taken_s, back_s, missing_s=None, heard=False):
    times.taken(item, taken_s * 1000)
    if missing_s:
        times.missing(item, round((taken_s + missing_s) * 1000))
    times.present(item, round((taken_s + back_s) * 1000), has_just_returned=heard)


@pytest.mark.parametrize("seconds", [1, 12, 30])
def test_two_returns_that_are_heard_give_the_time_of_every_weapon(seconds):
    rocket, railgun, red = weapon(), weapon("railgun"), armor()
    times = followed(rocket, railgun, red)
    wait_for(times, rocket, 0, seconds + 0.05, heard=True)
    assert rocket.respawn_ms == 5000
    wait_for(times, rocket, 100, seconds, heard=True)
    assert (rocket.respawn_ms, railgun.respawn_ms, red.respawn_ms) == (seconds * 1000, seconds * 1000, 25_000)


def test_a_weapon_that_stays_away_is_expected_later_even_if_its_return_is_never_noticed():
    rocket = weapon()
    times = followed(rocket)
    wait_for(times, rocket, 0, 45, missing_s=22)
    wait_for(times, rocket, 100, 38, missing_s=26)
    assert rocket.respawn_ms == 22_000


def test_an_item_that_is_back_early_is_expected_sooner():
    red = armor()
    times = followed(red)
    wait_for(times, red, 0, 17)
    wait_for(times, red, 100, 19)
    assert red.respawn_ms == 19_000


def test_pickups_that_we_missed_do_not_stretch_the_time():
    red, rocket = armor(), weapon()
    times = followed(red, rocket)
    for start_s in range(0, 3000, 100):
        wait_for(times, red, start_s, 60 + start_s / 100, missing_s=40, heard=True)
    for start_s, back_s in enumerate([5, 5, 17, 17, 23, 30]):
        wait_for(times, rocket, start_s * 100, back_s, missing_s=back_s - 1, heard=True)
    assert (red.respawn_ms, rocket.respawn_ms) == (25_000, 5000)


def test_a_weapon_that_is_awaited_gets_the_new_time_too():
    rocket, railgun = weapon(), weapon("railgun")
    times = followed(rocket, railgun)
    railgun.available, railgun.timed, railgun.returns_at_ms = False, True, 205_000
    wait_for(times, rocket, 0, 20, heard=True)
    wait_for(times, rocket, 100, 20, heard=True)
    assert railgun.returns_at_ms == 220_000


def test_a_restart_is_no_return():
    red = armor()
    times = followed(red)
    for start_ms in (0, 100_000):
        times.taken(red, start_ms)
        times.restart()
        times.present(red, start_ms + 3000)
    assert red.respawn_ms == 25_000
