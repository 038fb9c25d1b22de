"""Playing under each game code that Debian ships, and being told what the server does to us."""

import shutil

import pytest
from structlog.testing import capture_logs

from botclient import (
    Entrant,
    Intent,
    ItemKind,
    Kill,
    LocalServer,
    Match,
    MatchPlan,
    Mode,
    Native,
    Pickup,
    ServerOptions,
    ShotFired,
    Team,
)
from botclient.games.quake3.server.install import find_server
from botclient.games.quake3.server.live_log import Quake3LiveLog
from protocol.quake3.fields import PLAYER
from tests.live import Scripted, play_on, playing, rest_before_the_end, server_with, until

pytestmark = pytest.mark.usefixtures("game_data")

LIBRARY_FOLDERS = {"baseq3": "baseq3", "team-arena": "missionpack"}
RULESETS = ["openarena", *LIBRARY_FOLDERS]
LONGEST_MS = 60 * 60_000


@pytest.fixture
def server_options(game_data, tmp_path):
    """Debian's ioquake3 brings the game code of Quake III and Team Arena, and both run on OpenArena's files."""

    def server_options(ruleset, map_name, mode=Mode.FFA, **cvars):
        if ruleset == "openarena":
            return ServerOptions(map_name, mode, "max", cvars=cvars)
        folder = tmp_path / "baseoa"
        folder.mkdir()
        for pak in game_data.folder.glob("*.pk3"):
            (folder / pak.name).symlink_to(pak)
        [library] = (find_server().path.parent / LIBRARY_FOLDERS[ruleset]).glob("qagame*.so")
        shutil.copy(library, folder)
        return ServerOptions(map_name, mode, "max", cvars={"vm_game": 0, "sv_pure": 0, **cvars}, data=tmp_path)

    return server_options


def warnings_in(logs):
    return [line for line in logs if line["log_level"] == "warning"]


async def play_until(match, condition):
    while not condition():
        assert match.elapsed_ms < LONGEST_MS
        match.check()
        await match.step()


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_a_bot_kills_with_three_weapons(server_options, ruleset):
    players = [Entrant("adaptive", "champion"), Native("Sarge", 3), Native("Major", 3), Native("Grunt", 3)]
    match = Match(MatchPlan(players, 60, server=server_options(ruleset, "aggressor")))
    bot, weapons = match.seats[0].bot, set()
    bot.listeners.append(
        lambda world, intent: weapons.update(kill.weapon for kill in world.events_of(Kill) if kill.is_by(world.me))
    )
    usual_step = bot.brain.step

    def step_with_a_new_weapon(world):
        """Left to itself, a perfect aim may need only its two best weapons."""
        intent = usual_step(world)
        untried = [name for name in world.me.ammo if world.me.can_fire(name) and name not in {*weapons, "gauntlet"}]
        intent.weapon = max(untried, key=lambda name: world.weapons[name].damage_per_second, default=intent.weapon)
        return intent

    bot.brain.step = step_with_a_new_weapon
    with capture_logs() as logs:
        async with match.running():
            await play_until(match, lambda: len(weapons - {None}) >= 3)
            assert bot.link._observer.rules.ruleset.name == ruleset
    assert warnings_in(logs) == []


@pytest.mark.parametrize("ruleset", RULESETS)
@pytest.mark.parametrize("mode", [Mode.DUEL, Mode.TDM])
async def test_the_result_has_the_scores_that_the_players_see(server_options, ruleset, mode):
    """One kills itself over and over, which under OpenArena's rules gives the other points that are not logged."""
    match = Match(MatchPlan([Entrant("breaker"), Entrant()], 0.5, server=server_options(ruleset, "aggressor", mode)))
    rest_before_the_end(match)
    match.seats[0].bot.brain.step = lambda world: Intent(respawn=match.elapsed_ms < 25_000)
    seen = {}
    for seat in match.seats:
        seat.bot.listeners.append(lambda world, intent: seen.update({world.me.name: world.me.score}))
    result = await match.play()
    assert {player.name: player.score for player in result.players} == seen
    assert any(seen.values())


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_captures_and_their_bonuses_are_counted(server_options, ruleset):
    match = Match(MatchPlan([Entrant("adaptive", "champion")], 2, server=server_options(ruleset, "ps37ctf2", Mode.CTF)))
    rest_before_the_end(match)
    seen = {}
    match.seats[0].bot.listeners.append(lambda world, intent: seen.update(world.team_scores, score=world.me.score))
    [player] = (await match.play()).players
    assert player.captures == seen[Team.RED] > 0
    assert player.score == seen["score"] > player.captures


async def test_a_dead_bot_does_not_count_what_it_sees_through_anothers_eyes():
    """In elimination the dead watch a team-mate until the next round."""
    cvars = {"g_gametype": 8, "elimination_lockspectator": 2, "elimination_warmup": 2, "elimination_activewarmup": 1}
    async with LocalServer(ServerOptions("aggressor", speed=25, cvars=cvars)) as server:
        log = Quake3LiveLog(server)
        for bot_name, skill, team in [("Sarge", 5, "red"), ("Major", 1, "blue"), ("Grunt", 1, "blue")]:
            server.command(f"addbot {bot_name} {skill} {team}")
        async with playing(server.address, Scripted(), team=Team.RED) as bot:
            world, own_id, watched_kills = bot.link.world, bot.link.world.me.id, []

            def watch(world, intent):
                followed = bot.link._observer.scene.myself.state[PLAYER["clientNum"]]
                if followed != own_id:
                    assert (world.me.id, world.me.alive, world.playing) == (own_id, False, False)
                    watched_kills.extend(kill for kill in world.events_of(Kill) if kill.killer == followed)

            bot.listeners.append(watch)
            bot.brain.script = lambda world: Intent(respawn=True)
            await until(lambda: len(watched_kills) >= 2, bot)
            log.refresh()
            assert bot.kills == log.players[world.me.name].kills == 0
            assert bot.brain.seen(ShotFired) == []


async def test_the_user_hears_of_a_team_that_is_refused():
    async with server_with(mode=Mode.TDM, g_teamForceBalance=1) as server:
        for name in ("Sarge", "Major", "Grunt"):
            server.command(f"addbot {name} 1 red")
        with capture_logs() as logs:
            async with playing(server.address, Scripted(), team=Team.RED) as bot:
                await until(lambda: warnings_in(logs), bot)
                await play_on(bot, 15_000)
    [warning] = warnings_in(logs)
    assert (warning["event"], warning["answer"]) == ("the server refuses team red", "Red team has too many players.")


async def test_the_user_hears_of_a_changed_name_and_of_a_game_without_teams():
    async with server_with() as server:
        with capture_logs() as logs:
            async with playing(server.address, Scripted(), name="^1twin") as first:
                await play_on(first, 1000)
                assert warnings_in(logs) == []
                async with playing(server.address, Scripted(), name="twin", team=Team.RED) as second:
                    await until(lambda: len(warnings_in(logs)) == 2, second)
    renamed, no_teams = warnings_in(logs)
    assert (renamed["bot"], renamed["name"]) == ("twin", "UnnamedPlayer")
    assert "no team red" in no_teams["event"]


@pytest.mark.parametrize("respawn_s", [2, 17])
async def test_the_time_in_which_weapons_return_is_learned(server_options, respawn_s):
    match = Match(MatchPlan([Entrant()], 60, server=server_options("openarena", "oa_dm1", g_weaponRespawn=respawn_s)))
    bot, pickups = match.seats[0].bot, []

    def camp_on_a_weapon(world):
        pickups.extend(pickup for pickup in world.events_of(Pickup) if pickup.kind is ItemKind.WEAPON)
        return Intent(goal=world.items.where(lambda item: item.name == "shotgun")[0])

    bot.brain.step = camp_on_a_weapon
    async with match.running():
        await play_until(match, lambda: len(pickups) >= 4)
        weapons = bot.link.world.items.of_kind(ItemKind.WEAPON)
        assert {weapon.respawn_ms for weapon in weapons} == {respawn_s * 1000}
