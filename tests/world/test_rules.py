"""The rules that events and weapons state for every brain."""

from dataclasses import replace

import pytest

from botclient import Kill, Me, Player, Weapon

ROCKET = Weapon("rocket", "rocket", 100, 800, speed=900, splash_damage=100, splash_radius=120)


@pytest.mark.parametrize(
    ("killer", "victim", "is_by_one", "is_suicide"),
    [(1, 2, True, False), (2, 1, False, False), (1, 1, False, True), (None, 1, False, True)],
)
def test_a_kill_is_by_a_player_only_if_another_died(killer, victim, is_by_one, is_suicide):
    kill = Kill(0, killer, victim, "MOD_ROCKET")
    assert kill.is_by(Me(id=1)) == is_by_one
    assert kill.is_by(Player(1)) == is_by_one
    assert kill.is_suicide == is_suicide


@pytest.mark.parametrize(("distance", "damage"), [(0, 50), (60, 25), (120, 0), (500, 0)])
def test_self_damage_falls_with_distance(distance, damage):
    assert ROCKET.self_damage_at(distance, Me()) == damage


def test_self_damage_follows_the_weapons_own_numbers():
    weapon = replace(ROCKET, self_damage_share=1.0, damage_powerup="double_damage", powerup_factor=2.0)
    assert weapon.self_damage_at(60, Me(powerups=frozenset({"double_damage"}))) == 100
    assert weapon.self_damage_at(60, Me(powerups=frozenset({"quad"}))) == 50
    assert replace(ROCKET, splash_radius=0).self_damage_at(0, Me()) == 0
