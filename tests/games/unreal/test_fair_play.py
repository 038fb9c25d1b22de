"""Two games that differ only in what a player could not perceive give the same world."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from botclient import ShotResolved, Vec3
from tests.games.everything_known import everything_known
from tests.games.unreal.test_messages import OWN, batch, feed, started

ARMOR = "INV {Id X.Shield} {Location -200,0,44} {Amount 50} {Type XPickups.ShieldPack} {NavPointId X.Spot}"
OTHERS = "PLR {Id foe2} {Name Foe2} {Team 0}", "PLR {Id foe3} {Name Foe3} {Team 0}"
HIDDEN = st.sampled_from(["foe2", "foe3"])
IN_VIEW = "PLR {Id foe} {Name Foe} {Team 0} {Location 500,0,44} {Velocity 0,0,0}"
RIFLE = "AIN {Id X.ShockRifle} {Type XWeapons.ShockRifle} {PickupType XWeapons.ShockRiflePickup}"
A_SHOT = [f"{OWN} {{Weapon X.ShockRifle}} {{PrimaryAmmo {ammo}}}" for ammo in (20, 19)]


@st.composite
def beside_us(draw):
    """The server lists players up to 107 degrees to each side, and all that is close behind."""
    yaw_deg = draw(st.integers(62, 107)) * draw(st.sampled_from([-1, 1]))
    x, y, _ = Vec3.from_angles(yaw_deg) * draw(st.integers(100, 3000))
    return f"{x:.2f},{y:.2f},44"


def hidden_players(secret):
    name, weapon = secret(HIDDEN), secret(st.sampled_from(["XWeapons.Minigun", "XWeapons.FlakCannon"]))
    motion = f"{{Location {secret(beside_us())}}} {{Velocity {secret(st.integers(-440, 440))},0,0}}"
    return [f"PLR {{Id {name}}} {{Team 0}} {motion} {{Weapon {weapon}}} {{Firing {secret(st.integers(0, 2))}}}"]


def unseen_missiles(secret):
    return [f"PRJ {{Id ProID1}} {{Type XWeapons.RocketProj}} {{Location {secret(beside_us())}}} {{Velocity 1350,0,0}}"]


def unseen_items(secret):
    dropped = f"INV {{Id X.Gun}} {{Location {secret(beside_us())}}} {{Dropped True}} {{Type XWeapons.MinigunPickup}}"
    return [dropped, f"NAV {{Id X.Spot}} {{Visible True}} {{ItemSpawned {secret(st.booleans())}}}"]


def an_unseen_flag(secret):
    return [f"FLG {{Id b}} {{Team 1}} {{State Held}} {{Holder {secret(HIDDEN)}}} {{Location {secret(beside_us())}}}"]


def who_made_a_noise(secret):
    return [f"HRN {{Source {secret(HIDDEN)}}} {{Rotation 0,20000,0}} {{Distance {secret(st.integers(1080, 1100))}}}"]


def an_opponents_exact_view(secret):
    return [f"{IN_VIEW} {{Rotation 0,{secret(st.integers(31500, 34000))},0}}"]


def hit(victim, damage):
    return f"HIT {{Id {victim}}} {{Damage {damage}}} {{DamageType XWeapons.DamTypeShockBeam}}"


def what_armor_took_from_a_hit(secret):
    return [*A_SHOT, IN_VIEW, hit("foe", secret(st.integers(10, 45)))]


def whom_we_hit_unseen(secret):
    return [*A_SHOT, hit(secret(HIDDEN), 45)]


def who_hurt_us_unseen(secret):
    return [f"DAM {{Damage 7}} {{Instigator {secret(HIDDEN)}}}"]


MOMENTS = [
    hidden_players,
    unseen_missiles,
    unseen_items,
    an_unseen_flag,
    who_made_a_noise,
    an_opponents_exact_view,
    what_armor_took_from_a_hit,
    whom_we_hit_unseen,
    who_hurt_us_unseen,
]


def play(script, secret):
    observer, known = started(*OTHERS, ARMOR), []
    feed(observer, RIFLE)
    for time_s, moment in enumerate(script, start=2):
        known.append(everything_known(feed(observer, *batch(time_s, *moment(secret)))))
    return known


@pytest.mark.parametrize("moment", MOMENTS)
@settings(max_examples=15)
@given(data=st.data())
def test_a_secret_leaves_no_trace(moment, data):
    assert play([moment] * 2, data.draw) == play([moment] * 2, data.draw)


@settings(max_examples=30)
@given(script=st.lists(st.sampled_from(MOMENTS), min_size=2, max_size=6), data=st.data())
def test_nor_do_secrets_in_any_order(script, data):
    assert play(script, data.draw) == play(script, data.draw)


@pytest.mark.parametrize(("location", "is_seen"), [("500,800,44", True), ("500,-900,44", False), ("-30,0,44", True)])
def test_the_field_of_view_is_ours(location, is_seen):
    world = feed(started(), *batch(2, f"PLR {{Id foe}} {{Team 0}} {{Location {location}}}"))
    assert world.enemies[0].visible == is_seen


def test_a_hit_takes_what_the_weapon_table_says():
    world = feed(started(), RIFLE, *batch(2, *A_SHOT, IN_VIEW, hit("foe", 12)), *batch(3))
    assert [shot.damage for shot in world.events_of(ShotResolved)] == [45]
    assert world.enemies[0].health == 55
