from hypothesis import given
from hypothesis import strategies as st

from botclient.games.quake3.server.match_log import Quake3MatchLog


def start(stamp):
    return rf"""{stamp} InitGame: \mapname\x
{stamp} ClientUserinfoChanged: 0 n\A\t\0
{stamp} ClientBegin: 0
{stamp} ClientUserinfoChanged: 1 n\B\t\0
{stamp} ClientBegin: 1
"""


def kill(stamp, score):
    return f"{stamp} Kill: 0 1 6: A killed B by MOD_ROCKET\n{stamp} PlayerScore: 0 {score}: A now has {score} points\n"


def host(folder, text, length_s=60):
    """Follow one server's life, as a new process would."""
    source = folder / "server.log"
    source.write_text(start("  0:00"))
    log = Quake3MatchLog(folder / "games.log", length_s)
    log.follow(source)
    with source.open("a", encoding="latin-1") as file:
        file.write(text)
    log.catch_up()
    return log


def test_only_what_lies_between_the_start_and_the_end_counts(tmp_path):
    log = host(tmp_path, kill("  0:05", 1) + start("  0:10") + kill("  1:09", 1) + kill("  1:10", 2))
    assert (log.is_complete, log.players["A"].kills, log.players["A"].score) == (True, 1, 1)
    assert (tmp_path / "games.log").read_text() == start("  0:10") + kill("  1:09", 1)


def test_the_clock_and_the_scores_run_on_after_a_restart(tmp_path):
    host(tmp_path, start("  0:10") + kill("  0:40", 1))
    with (tmp_path / "games.log").open("a") as file:
        file.write("  0:41 Kill: 0 1 6: cut sh")
    log = host(tmp_path, start("  5:00") + kill("  5:20", 1))
    assert (log.played_s, log.is_complete) == (50, False)
    assert (log.players["A"].kills, log.players["A"].score, log.players["B"].deaths) == (2, 2, 2)


def test_a_player_who_rejoins_keeps_its_score(tmp_path):
    rejoin = "  0:20 ClientDisconnect: 0\n  0:30 ClientUserinfoChanged: 0 n\\A\\t\\0\n  0:30 ClientBegin: 0\n"
    assert host(tmp_path, start("  0:00") + kill("  0:10", 1) + rejoin + kill("  0:40", 1)).players["A"].score == 2


LINES = st.sampled_from([start("  0:03"), kill("  0:01", 1), kill("  0:50", 2)]) | st.text("019: InitGame\n")


@given(st.lists(LINES, max_size=10))
def test_a_new_host_reads_back_what_the_last_one_counted(tmp_path_factory, lines):
    folder = tmp_path_factory.mktemp("log")
    first = host(folder, "".join(lines), float("inf"))
    second = Quake3MatchLog(folder / "games.log", float("inf"))
    assert (second.played_s, second.players) == (first.played_s, first.players)
