import pytest
from hypothesis import given
from hypothesis import strategies as st

from botclient.games.quake3.server.game_log import GameLog

START = r"""  0:00 InitGame: \mapname\x
  0:00 ClientUserinfoChanged: 0 n\^1A killed B by MOD_X\t\0\skill\3
  0:00 ClientUserinfoChanged: 1 n\B\t\0
"""


def read(tmp_path, text):
    (tmp_path / "games.log").write_text(text, "latin-1")
    log = GameLog(tmp_path / "games.log")
    log.refresh()
    return [(each.kills, each.deaths, each.suicides) for each in log.players.values()]


def test_kills_suicides_and_leaving(tmp_path):
    text = """  0:01 Kill: 0 1 6: A killed B by MOD_ROCKET
  0:02 Kill: 1022 0 16: <world> killed A by MOD_LAVA
100:03 Kill: 1 1 7: B killed B by MOD_ROCKET_SPLASH
100:04 say: B:   0:05 Kill: 1 0 6: B killed A by MOD_ROCKET
100:05 Kill: 1022 1 20: <world> killed B by MOD_SUICIDE
100:05 ClientDisconnect: 1
100:06 Kill: 0 0 7: half a li"""
    assert read(tmp_path, START + text) == [(1, 1, 1), (0, 2, 1)]


def test_only_the_latest_game_counts(tmp_path):
    assert read(tmp_path, START + "  0:01 Kill: 0 1 6: A killed B by MOD_ROCKET\n" + START) == [(0, 0, 0)] * 2


KINDS = ["Kill", "ClientDisconnect", "ClientUserinfoChanged", "Item", "PlayerScore", "CTF", "HARVESTER", "DOM"]
TEXTS = st.sampled_from(["1022 1 20: a by MOD_SUICIDE", "1", r"1 n\B", r"0 n\B"]) | st.text("01 :n\\by", max_size=12)


@given(st.lists(st.tuples(st.sampled_from(KINDS), TEXTS), max_size=12))
def test_no_log_gives_impossible_figures(tmp_path_factory, lines):
    text = START + "".join(f"  0:01 {kind}: {rest}\n" for kind, rest in lines)
    for kills, deaths, suicides in read(tmp_path_factory.mktemp("log"), text):
        assert kills >= 0
        assert deaths >= suicides >= 0


@pytest.mark.parametrize(
    ("game_type", "lines", "red", "blue"),
    [
        (3, ["Kill: 0 1 6: A killed B by MOD_ROCKET", "Kill: 1022 1 16: <world> killed B by MOD_LAVA"], 1, -1),
        (5, ["1FCTF: 0 1 0: A got the flag!", "1FCTF: 0 -1 1: A captured the flag!"], 1, 0),
        (6, ["OBELISK: 1 2 1 3: B dealt 3 damage", "OBELISK: 1 2 3 0: B destroyed the enemy obelisk."], 0, 1),
        (7, ["HARVESTER: 1 2 2 -1 1: B destroyed a skull.\n,  0:01 HARVESTER: 0 1 0 -1 3: A brought in 3"], 3, 0),
        (8, ["ELIMINATION: 1 2 1: BLUE wins", "ELIMINATION: 2 -1 4: Round 2 ended in a draw!"], 0, 1),
        (9, ["CTF_ELIMINATION: 1 0 2 1: A captured the BLUE flag!", "CTF_ELIMINATION: 2 -1 2 6: BLUE wins"], 1, 1),
        (11, ["DD: 0 1 1: A took point B for RED!", "DD: -1 1 2: RED scores!"], 1, 0),
        (12, ["DOM: 0 0 0 1: RED takes point X!", "DOM: -1 0 1 1: RED holds", "DOM: -1 1 1 0: FREE holds"], 1, 0),
    ],
)
def test_team_scores(tmp_path, game_type, lines, red, blue):
    start = [rf"InitGame: \gamename\baseoa\g_gametype\{game_type}"]
    start += [rf"ClientUserinfoChanged: {slot} n\{name}\t\{slot + 1}" for slot, name in enumerate("AB")]
    (tmp_path / "games.log").write_text("".join(f"  0:01 {line}\n" for line in start + lines))
    log = GameLog(tmp_path / "games.log")
    log.refresh()
    assert log.team_scores == {"red": red, "blue": blue}
