"""Messages that the stand-in never sends, written out by hand in the layout of the mod's source."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from botclient import Mode, PlayerJoined, ShotResolved, Sound, SoundKind, Team
from botclient.games.unreal.observer import Observer
from botclient.world.things import NEVER
from protocol.gamebots.records import MESSAGES
from protocol.gamebots.stream import Stream

CTF = "NFO {Gametype BotCTFGame} {Level CTF-X} {MaxTeams 2} {RedBaseLocation 440,0,44} {BlueBaseLocation -440,0,44}"
OWN = "SLF {Id SELF_me} {BotId me} {Location 0,0,44} {Rotation 0,0,0} {Velocity 0,0,0} {Team 1} {Health 100}"


def feed(observer, *lines):
    for update in Stream().feed("".join(f"{line}\r\n" for line in lines).encode()):
        observer.apply(update)
    return observer.world


def batch(time_s, *lines):
    return f"BEG {{Time {time_s}}}", OWN, *lines, f"END {{Time {time_s}}}"


def started(*lines):
    observer = Observer(with_navigation=False)
    feed(observer, "SHS", CTF, "PLR {Id foe} {Name Foe} {Team 0}", *lines, "EHS", "INITED {BotId me}", *batch(1))
    return observer


def test_flags_are_items_and_their_carriers_have_a_powerup():
    observer = started()
    world = feed(observer, *batch(2, "FLG {Id r} {Team 0} {State home}", "FLG {Id b} {Team 1} {State home}"))
    assert world.mode is Mode.CTF
    assert {item.name: item.position.x for item in world.items.available()} == {"red_flag": 320, "blue_flag": -320}
    held = "FLG {Id r} {Team 0} {State Held} {Holder me}", "FLG {Id b} {Team 1} {State Held} {Holder foe}"
    feed(observer, *batch(3, *held))
    assert (world.me.powerups, world.enemies[0].powerups, world.items.available()) == ({"red_flag"}, {"blue_flag"}, [])


def test_a_noise_places_an_unseen_player_on_the_right():
    world = feed(started(), *batch(2, "HRN {Source foe} {Type X.GBxPawn} {Rotation 0,16384,0} {Distance 440}"))
    (foe,), (sound,) = world.enemies, world.events_of(Sound)
    assert (foe.visible, foe.located, foe.position[:2], sound.kind) == (False, True, (32, -288), SoundKind.FOOTSTEP)


def test_a_dropped_weapon_is_forgotten_when_it_is_gone():
    observer = started()
    dropped = "INV {Id X.MinigunPickupid3} {Location 99,0,20} {Amount 118} {Dropped True} {Type XWeapons.MinigunPickup}"
    assert [(item.name, item.amount) for item in feed(observer, *batch(2, dropped)).items] == [("minigun", 118)]
    assert feed(observer, *batch(3)).items == []


def test_a_shot_fired_as_we_die_still_counts():
    observer = started()
    observer.world.me.weapon = "shock_rifle"
    trade = "HIT {Id foe} {Damage 45} {DamageType XWeapons.DamTypeShockBeam}", "KIL {Id foe} {Killer me}", "DIE"
    (shot,) = feed(observer, *trade, "SPW", *batch(2)).events_of(ShotResolved)
    assert (shot.weapon, shot.damage, shot.killed) == ("shock_rifle", 45, True)


def test_we_are_never_our_own_enemy():
    world = feed(Observer(), "SHS", CTF, "EHS", "JOIN {Id me} {Name I}", "INITED {BotId me}", *batch(1))
    assert (world.players, world.events_of(PlayerJoined)) == ([], [])


def test_ut3_weapons_take_the_numbers_that_the_server_reports():
    stinger = "ITC {PickupType Stinger.WeaponPickup} {PriFireRate 0.10} {PriDamageMax 14} {PriInitialAmount 100}"
    minigun = started(stinger).world.weapons["minigun"]
    assert (minigun.damage, minigun.refire_ms, minigun.pickup_ammo) == (14, 100, 100)


@pytest.mark.parametrize(
    "unusable", ["{Flags 2}", "{Flags 129}", "{Flags 256} {OnlyTranslocator True}", "{Flags 256} {NeededJump 0,0,900}"]
)
def test_edges_that_a_bot_cannot_take_are_left_out(unusable):
    points = "NAV {Id a} {Location 0,0,44}", "INGP {Id b} {Flags 1}", "NAV {Id b} {Location 90,0,44}"
    navigation = feed(Observer(), "SHS", *points, f"INGP {{Id a}} {unusable}", "EHS", *batch(1)).navigation
    assert (len(navigation.exits(0, 1)), navigation.exits(1, 0)) == (1, [])


_KEYS = (
    "Id Location Rotation Velocity From To HitLocation HitNormal Type Damage Team Killer Source Time Distance Amount"
)
_VALUES = ["me", "foe", "F", "0", "1", "-5", "2e9", "0,0,0", "2e9,-2e9,1", "XWeapons.RocketProj", "True", ""]
_LINES = st.builds(
    lambda name, pairs: name + "".join(f" {{{key} {value}}}" for key, value in pairs.items()),
    st.sampled_from([*MESSAGES.classes, "SHS", "EHS"]),
    st.fixed_dictionaries(dict.fromkeys([*_KEYS.split(), "Result"], st.sampled_from(_VALUES))),
)


@given(st.lists(_LINES, max_size=12))
def test_no_message_breaks_the_observer(lines):
    observer = started()
    feed(observer, *lines, *batch(2, *lines))
    assert feed(observer, "SHS", CTF, "EHS", *batch(3)).me.alive


def test_a_point_that_is_held_when_a_map_starts_was_taken_at_no_known_time():
    observer = started()
    info = "NFO {Gametype BotDoubleDomination} {Level DOM-Next} {MaxTeams 2}"
    point = "NAV {Id X.A} {Location 0,0,0} {DomPoint True} {DomPointController 1}"
    (held,) = feed(observer, "SHS", info, point, "EHS").objectives
    assert (held.team, held.taken_ms) == (Team.BLUE, NEVER)
