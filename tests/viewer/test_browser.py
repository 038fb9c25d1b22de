"""The viewer and the report in Chromium. The `page` fixture fails a test on any console error."""

import json
import time

import pytest

from botclient import LocalServer, ServerOptions
from tests.commands import run, watched
from tests.live import PATIENCE_S
from tests.recordings import DEMO, path_of

AWKWARD = ["<script>", "[/x]", "</script><img src=x onerror=alert(1)>", "__proto__"]

PACER = """
import pathlib, time
from botclient import Brain

class Pacer(Brain):  # holds a match in lockstep to real time, until the test has seen enough
    def step(self, world):
        if not pathlib.Path(__file__).with_name("hurry").exists():
            time.sleep(0.05)

    def show(self, world, display):
        display.mark(world.me.position, "<b>here", radius=100, color="no such colour")
"""

NEXT_PAINT = "() => new Promise(requestAnimationFrame)"
DRAWN = "() => app?.scene.plan && app.scene.targets.length > 0"
PLACE = "() => app.scene.frame.players.find(player => player.id === app.scene.frame.me).at"


def wait(page, function, argument=None):
    """The page's policy forbids the eval that `wait_for_function` needs."""
    deadline = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline:
        if result := page.evaluate(function, argument):
            return result
        page.evaluate(NEXT_PAINT)
    raise AssertionError(f"never true: {function}")


def sees_movement(page):
    start, picture = wait(page, PLACE), page.evaluate("picture.toDataURL()")
    wait(page, f"start => Math.hypot(...(({PLACE})() ?? start).map((part, axis) => part - start[axis])) > 100", start)
    return page.evaluate("picture.toDataURL()") != picture


def titles(page):
    return page.locator(".card > h3").all_inner_texts()


def test_a_match_is_watched_live_and_leaves_a_report(game_data, page, tmp_path):
    (tmp_path / "pacer.py").write_text(PACER)
    players = ["--bot", "adaptive", "--bot", f"{tmp_path}/pacer.py:Pacer", "--native", "Sarge:3", "--native", "Major:3"]
    with watched("match", *players, "--minutes", 1, "--speed", "max", "--out", tmp_path) as (process, url):
        page.goto(url)
        wait(page, DRAWN)
        assert sees_movement(page)
        page.locator("#mind h2", has_text="Weapon ratings").wait_for()
        wait(page, "() => app.scene.frame.mind.path?.length && app.scene.frame.mind.reason")

        wait(page, "() => app.scene.frame.mind.heat_maps.length")
        page.locator("#own canvas").wait_for()

        page.click("#hold")
        page.locator("#status", has_text="Paused").wait_for()
        held_ms = page.evaluate("app.source.held.frames.at(-1).time_ms")
        wait(page, "held => app.source.frames.at(-1).time_ms > held + 200", held_ms)
        assert page.evaluate("app.scene.frame.time_ms") == held_ms
        page.keyboard.press(",")
        wait(page, "held => app.scene.frame.time_ms < held", held_ms)
        page.click("#hold")
        wait(page, "held => app.scene.frame.time_ms > held", held_ms)

        page.locator("#scores button", has_text="bot-pacer").dispatch_event("pointerdown")
        page.locator("#mind", has_text="Brain: Pacer").wait_for()
        assert page.locator("#mind h2", has_text="Weapon ratings").count() == 0
        assert page.evaluate("app.scene.frame.mind.marks[0].label") == "<b>here"

        (tmp_path / "hurry").touch()
        page.locator("#status", has_text="Ended").wait_for(timeout=600_000)
        assert process.wait(300) == 0

    page.goto((tmp_path / "report.html").as_uri())
    assert {"Result", "Score over time", "Kill and death maps", "Accuracy and damage"} < set(titles(page))
    assert {"Item control", "Where unseen enemies may be"} < set(titles(page))
    assert "Learned trees" not in titles(page)
    result = json.loads((tmp_path / "result.json").read_text())
    rows = page.locator(".card").first.locator("tbody tr").all_inner_texts()
    assert [row.split()[0] for row in rows] == [player["name"] for player in result["players"]]


def test_awkward_names_from_a_server_show_as_text(game_data, page, in_background):
    server = in_background(LocalServer(ServerOptions("aggressor")))
    with (
        watched("connect", server.address, "--name", "<script>", "--brain", "breaker") as (_, url),
        watched("connect", server.address, "--name", "^1[/x]", "--brain", "breaker"),
    ):
        page.goto(url)
        page.locator("#scores button").nth(1).wait_for()
        assert sorted(page.locator("#scores bdi").all_inner_texts()) == ["<script>", "[/x]"]
        assert page.locator("#mind h3").inner_text().strip() == "<script>"
        assert page.locator("aside script").count() == 0
        page.goto("about:blank")


def test_a_replay_plays_pauses_seeks_and_changes_speed(game_data, page):
    with watched("replay", DEMO, "--brain", "adaptive") as (_, url):
        page.goto(url)
        wait(page, DRAWN)
        wait(page, "() => app.source.contents.ready")
        page.fill("#seek", "20")
        assert sees_movement(page)

        page.click("#play")
        paused_at = page.evaluate("app.source.position")
        wait(page, "paused => app.source.drawnMs > paused", page.evaluate("app.source.drawnMs"))
        assert page.evaluate("app.source.position") == paused_at

        page.fill("#seek", page.get_attribute("#seek", "max"))
        page.locator("#feed .line").first.wait_for()
        page.fill("#seek", "0")
        page.locator("#feed", has_text="Nobody has died yet").wait_for()
        page.keyboard.press("ArrowRight")
        page.locator("#clock", has_text="0:05").wait_for()

        other = page.locator("#scores button[aria-pressed=false]").first
        name = other.locator("bdi").inner_text()
        other.click()
        page.locator("#mind h3", has_text=name).wait_for()

        page.select_option("#speed", "8")
        page.click("#play")
        moved = page.evaluate("""() => {
            const { source } = app, before = source.position;
            source.moment(source.drawnMs + 100);
            return source.position - before;
        }""")
        assert round(moved, 3) == 8
        page.goto("about:blank")


def test_a_replay_without_its_map_is_drawn_from_where_players_walked(page):
    with watched("replay", DEMO, "--no-map") as (_, url):
        page.goto(url)
        wait(page, DRAWN)
        page.locator("#notice", has_text="no geometry").wait_for()
        page.goto("about:blank")


def test_a_recordings_report_has_each_round_and_no_empty_part(page, tmp_path):
    html = tmp_path / "out.html"
    assert run("report", path_of("legacy-mapchange"), "--html", html).returncode == 0
    page.goto(html.as_uri())
    assert page.inner_text("h1") == "oa_dm4"
    page.click("button:has-text('Round 2')")
    assert page.inner_text("h1") == "oa_dm1"
    assert "Kill and death maps" in titles(page)
    assert page.locator("h2").count() == 0  # no brain played


def test_awkward_names_in_a_report_show_as_text(page, tmp_path):
    players = [{"name": name, "score": 1, "items": {"item_armor_body": 2}} for name in AWKWARD]
    result = {"version": 1, "map": "<b>", "mode": "ffa", "minutes": 1, "players": players}
    branch = {"depth": 0, "label": AWKWARD[2], "value": 3, "weight": 1}
    account = {
        "player": AWKWARD[0], "map": "<b>", "mode": "ffa", "start_ms": 0, "end_ms": 60_000,
        "teams": dict.fromkeys(AWKWARD, "free"),
        "deaths": [{"time_ms": 5, "killer": AWKWARD[2], "victim": AWKWARD[3], "cause": "rocket", "frag": 1}],
        "charts": [{"title": "<i>", "panel": "", "samples": [[0, {AWKWARD[3]: 1}], [9000, {AWKWARD[3]: 2}]]}],
        "trees": {AWKWARD[1]: [branch]},
    }  # fmt: skip
    (tmp_path / "result.json").write_text(json.dumps(result))
    (tmp_path / "series.json").write_text(json.dumps({"version": 1, "accounts": [account]}))
    assert run("report", tmp_path).returncode == 0
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator("tbody bdi").all_inner_texts() == AWKWARD
    assert titles(page) == ["Result", "Score over time", "Item control", "<i>", "Learned trees"]
    assert page.inner_text(".twig") == AWKWARD[2]
    assert page.locator("main script, main img").count() == 0


@pytest.mark.parametrize(
    ("mode", "subtitle", "last_column"),
    [
        ("ffa", "Free for all · 1:00 · Ada came first with 7", "Suicides"),
        ("tdm", "Team deathmatch · 1:00 · red 7, blue 3", "Suicides"),
        ("ctf", "Capture the flag · 1:00 · red 1, blue 2", "Captures"),
    ],
)
def test_a_report_tells_the_outcome_as_its_mode_counts_it(page, tmp_path, mode, subtitle, last_column):
    players = [
        {"name": "Ada", "team": "red", "score": 7, "captures": 1},
        {"name": "Bob", "team": "blue", "score": 3, "captures": 2},
    ]
    result = {"version": 1, "map": "yard", "mode": mode, "minutes": 1, "players": players}
    (tmp_path / "result.json").write_text(json.dumps(result))
    assert run("report", tmp_path).returncode == 0
    page.goto((tmp_path / "report.html").as_uri())
    assert page.inner_text("header p") == subtitle
    assert page.locator("th").last.text_content() == last_column


def test_a_tournaments_report_shows_standings_with_intervals(page, tmp_path):
    def standing(name, share, low, high):
        rating = {"rating": 1000 + 1000 * share, "rating_low": 900 + 1000 * share, "rating_high": 1100 + 1000 * share}
        shares = {"frag_share": share, "frag_share_low": low, "frag_share_high": high}
        return {"mode": "duel", "entrant": name, "wins": 1, "draws": 0, "losses": 1, **rating, **shares}

    results = {"version": 1, "name": "cup", "planned": 2, "played": 2, "head_to_head": [], "maps": [], "weapons": []}
    standings = [standing("<script>", 0.7, 0.6, 0.8), standing("[/x]", 0.3, None, None)]
    (tmp_path / "results.json").write_text(json.dumps(results | {"items": [], "standings": standings}))
    assert run("report", tmp_path).returncode == 0
    page.goto((tmp_path / "report.html").as_uri())
    assert titles(page) == ["Standings"]
    first, second = page.locator("tbody tr").all_inner_texts()
    assert all(text in first for text in ("<script>", "1600 to 1800", "60% to 80%"))
    assert "too few matches" in second
    assert page.locator(".interval .span").count() == 3
