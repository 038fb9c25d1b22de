"""Telling a server's ruleset from what it sends, and saying when that contradicts it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from structlog.testing import capture_logs

from botclient import Kill, Mode, Recording, Sound, SoundKind, UsageError, World
from botclient.games.quake3 import numbering as game
from botclient.games.quake3.digest import Digester
from botclient.games.quake3.roster import Roster
from botclient.games.quake3.rules.choice import RulesetChoice
from botclient.games.quake3.rules.known import AFTERSHOCK, BASEQ3, CPMA, OAX, OPENARENA, RAT, guess_ruleset
from tests.commands import assert_one_line, run
from tests.games.quake3.test_senses import player
from tests.recordings import DEMO, FOLDER

OAX_DEMO = FOLDER / "oax.dm_71.gz"
MACHINEGUN = 2
OWNED = 0b110
QUAKE3_STATS = [125, 0, OWNED, 0, 0, 0, 100, 0] + [0] * 8
TEAM_ARENA_STATS = [125, 0, 0, OWNED, 0, 0, 0, 100] + [0] * 8


def chosen(server_info, stats, named=None, snapshots=1):
    choice = RulesetChoice(named)
    choice.start_map(server_info)
    with capture_logs() as logs:
        for _ in range(snapshots):
            choice.check_stats(stats, MACHINEGUN)
    return choice.ruleset, [line for line in logs if line["log_level"] == "warning"]


@pytest.mark.parametrize(
    ("server_info", "stats", "name"),
    [
        ({"gamename": "baseq3"}, QUAKE3_STATS, "baseq3"),
        ({"gamename": "baseq3"}, TEAM_ARENA_STATS, "team-arena"),
        ({"gamename": "baseq3", "g_obeliskrespawndelay": "10"}, TEAM_ARENA_STATS, "team-arena"),
        ({"gamename": "baseoa", "g_obeliskrespawndelay": "10"}, TEAM_ARENA_STATS, "openarena"),
        ({"gamename": "baseoa"}, QUAKE3_STATS, "oax"),
        ({"gamename": "baseoa", "g_enablefs": "0"}, QUAKE3_STATS, "oax"),
        ({"gamename": "baseoa", "g_ratflags": "0"}, TEAM_ARENA_STATS, "rat"),
        ({"gamename": "baseoa", "g_newitemheight": "1"}, TEAM_ARENA_STATS, "aftershock"),
        ({"gamename": "CPMA"}, QUAKE3_STATS[:6] + [0] * 10, "cpma"),
        ({"gamename": "somebody's mod"}, QUAKE3_STATS, "baseq3"),
    ],
)
def test_the_state_of_a_living_player_decides_among_lookalikes(server_info, stats, name):
    ruleset, warnings = chosen(server_info, stats, snapshots=100)
    assert (ruleset.name, warnings) == (name, [])


@given(armor=st.integers(0, 200), handicap=st.integers(1, 100))
def test_armour_is_never_taken_for_the_weapons(armor, handicap):
    assert chosen({"gamename": "baseoa"}, [125, 0, OWNED, armor, 0, 0, handicap, 0] + [0] * 8)[0] is OAX


def test_a_mod_with_its_stats_elsewhere_is_read_rightly_and_named():
    ruleset, [warning] = chosen({"g_ratflags": "0"}, QUAKE3_STATS)
    assert (ruleset.stats, ruleset.weapons) == (BASEQ3.stats, RAT.weapons)
    assert "--ruleset" in warning["remedy"]


def test_the_users_choice_stands_but_is_contradicted_at_once():
    ruleset, [warning] = chosen({"gamename": "baseoa"}, QUAKE3_STATS, named="OpenArena")
    assert ruleset is OPENARENA
    assert "oax" in warning["cause"]


def test_stats_that_fit_no_ruleset_are_said_once():
    _, [warning] = chosen({}, [125] + [0] * 15, snapshots=200)
    assert "does not own" in warning["cause"]


def test_the_environment_names_a_ruleset_too(monkeypatch):
    monkeypatch.setenv("BOTCLIENT_RULESET", "cpma")
    assert RulesetChoice().ruleset is CPMA


def test_an_unknown_ruleset_is_refused_with_the_nearest_name():
    with pytest.raises(UsageError, match="team-arena"):
        RulesetChoice("teamarena")
    assert_one_line(run("replay", DEMO, "--ruleset", "teamarena"), "team-arena")


@pytest.mark.parametrize(
    ("ruleset", "game_type", "mode"),
    [(OAX, 13, Mode.FFA), (RAT, 13, Mode.TDM), (CPMA, 9, Mode.TDM), (OAX, 9, Mode.CTF_ELIMINATION)],
)
def test_one_game_type_means_several_things(ruleset, game_type, mode):
    assert ruleset.mode_of(game_type) is mode


def test_a_published_setting_changes_the_weapon_table():
    info = {"g_ratflags": "0", "g_rocketspeed": "1200", "g_weaponrespawn": "12"}
    ruleset = guess_ruleset(info)
    assert ruleset.weapon_table(0, info)["rocket"].speed == 1200
    assert ruleset.weapon_table(0, {"g_rocketspeed": "-5"})["rocket"].speed == 1000
    assert ruleset.weapon_respawn_s(0, info) == 12


def test_aftershocks_obituary_is_an_obituary_only_there():
    obituary = player((0, 0, 0), number=100, eType=14 + 62)
    assert [entity.event for entity in Digester(AFTERSHOCK).digest(obituary, 0)] == [game.EV_OBITUARY]
    assert Digester(OPENARENA).digest(obituary, 0) == []
    assert AFTERSHOCK.entity_type_of(game.EV_OBITUARY) == 14 + 62


@pytest.mark.parametrize(
    ("ruleset", "header", "row_cells"),
    [(BASEQ3, [2, 0, 0], 14), (OPENARENA, [2, 0, 0, 0], 15), (AFTERSHOCK, [1 << 16 | 3 << 8 | 5, 0, 0, 0], 47)],
)
def test_scores_are_read_whatever_the_width_of_a_row(ruleset, header, row_cells):
    roster = Roster(World(), ruleset)
    for slot in (3, 4):
        roster.read_configstring(game.CS_PLAYERS + slot, "n\\someone")
    rows = [4, 17, 40, *[0] * (row_cells - 3), 3, -2, 80, *[0] * (row_cells - 3)]
    roster.read_command(["scores", *map(str, header + rows)])
    assert {slot: (each.score, each.ping_ms) for slot, each in roster.everyone.items()} == {3: (-2, 80), 4: (17, 40)}


def test_a_recording_from_oax_shows_weapons_armour_and_kills():
    weapons, armor, sounds, kills = set(), set(), set(), 0
    with capture_logs() as logs:
        for world, _ in Recording(OAX_DEMO).steps(use_map=False):
            if world.me.alive:
                assert world.me.weapon in world.me.ammo
                assert world.me.max_health == 100
                weapons.add(world.me.weapon)
                armor.add(world.me.armor)
            sounds.update(sound.kind for sound in world.events_of(Sound))
            kills += sum(kill.is_by(world.me) for kill in world.events_of(Kill))
    assert len(weapons) >= 3
    assert max(armor) >= 50
    assert SoundKind.FOOTSTEP in sounds
    assert kills > 0
    assert not [line for line in logs if line["log_level"] == "warning"]


@pytest.mark.parametrize(("ruleset", "cause"), [("openarena", "stats stand where oax"), ("aftershock", "no obituary")])
def test_replaying_it_by_the_wrong_ruleset_names_the_option(ruleset, cause):
    done = run("replay", OAX_DEMO, "--events", "--no-map", "--ruleset", ruleset)
    assert done.returncode == 0
    assert cause in done.stderr
    assert "--ruleset" in done.stderr
