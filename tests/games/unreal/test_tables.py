"""Unreal's weapon table."""

from botclient.games.unreal.tables import DOUBLE_DAMAGE, WEAPONS


def test_double_damage_doubles_both_fires_of_every_weapon_and_a_quad_means_nothing():
    fires = [fire for weapon in WEAPONS.values() for fire in (weapon, weapon.alternate) if fire]
    assert {(fire.damage_factor({DOUBLE_DAMAGE}), fire.damage_factor({"quad"})) for fire in fires} == {(2, 1)}
