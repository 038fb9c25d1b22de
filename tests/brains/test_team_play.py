import asyncio
import contextlib
import subprocess

import pytest

from botclient import (
    Bot,
    Character,
    Chat,
    Entrant,
    FlagAction,
    FlagEvent,
    Intent,
    Match,
    MatchPlan,
    Mode,
    Native,
    Player,
    ServerOptions,
    SqliteMemory,
    Team,
    Vec3,
    make_world,
)
from botclient.body.body import Body
from botclient.games.quake3.maps.level import load_level
from botclient.world.radio import RadioNetwork
from brains import Adaptive
from brains.objectives.errands import flank_point
from tests.brains.matches import ENDLESS_MINUTES, play_until
from tests.commands import COMMAND
from tests.live import Scripted, play_on, playing, server_with, tallies, until


def team_world(own_id, **things):
    world = make_world(mode=Mode.TDM, **things)
    world.match_id, world.me.id, world.me.name = "one", own_id, f"bot{own_id}"
    world.players_by_id = {player.id + 10: player for player in world.players_by_id.values()}
    for number, player in world.players_by_id.items():
        player.id = number
    world.players_by_id |= {mate: Player(mate, f"bot{mate}", Team.RED) for mate in range(3) if mate != own_id}
    return world


def test_no_shot_through_a_team_mate():
    for mate_at, fires in (((250, 0, 10), False), ((250, 90, 10), True)):
        world = make_world(enemies=[(500, 0, 0)], teammates=[mate_at])
        assert Body(Character()).drive(world, Intent(aim=world.enemies[0], fire=True)).fire == fires


def test_bots_on_one_radio_network_share_orders_and_sightings_without_chat():
    worlds = [team_world(number, enemies=[(500, 0, 0)]) for number in range(3)]
    for world in worlds[1:]:
        world.players_by_id[11] = Player(11, "unseen", Team.BLUE)
    network, settings = RadioNetwork(), {"commander": "random", "sap.round_ms": 2000}
    brains = [Adaptive(seed=seed, settings=settings, radio_network=network) for seed in range(3)]
    strategies = set()
    for step in range(400):
        for brain, world in zip(brains, worlds, strict=True):
            world.time_ms += 50
            assert brain.step(world).say_team is None or step == 0
        assert step % 40 == 0 or len({brain.command.strategy for brain in brains}) == 1  # an order takes a step
        strategies.add(brains[0].command.strategy)
    assert len(strategies) > 1
    assert brains[2].contacts.by_id[11].position == Vec3(500, 0, 0)


@pytest.mark.parametrize("make_network", [RadioNetwork, lambda: None], ids=["a network each", "no network"])
def test_bots_that_share_no_radio_network_share_no_sightings(make_network):
    scout, other = Adaptive(radio_network=make_network()), Adaptive(radio_network=make_network())
    blind_world = team_world(1)
    blind_world.players_by_id[11] = Player(11, "unseen", Team.BLUE)
    scout.step(team_world(0, enemies=[(500, 0, 0)]))
    other.step(blind_world)
    assert 11 in scout.contacts.by_id
    assert other.contacts.by_id == {}


def test_bots_that_were_made_separately_share_sightings():
    scout, other = Bot(Adaptive()).brain, Bot(Adaptive()).brain
    blind_world = team_world(1)
    blind_world.players_by_id[11] = Player(11, "unseen", Team.BLUE)
    scout.step(team_world(0, enemies=[(500, 0, 0)]))
    other.step(blind_world)
    assert other.contacts.by_id[11].position == Vec3(500, 0, 0)


def test_another_kind_of_brains_message_on_the_channel_is_passed_over():
    brain, world = Adaptive(radio_network=RadioNetwork()), team_world(0)
    channel = brain.radio_network.channel(world)
    channel[1] = "a message of its own"
    brain.step(world)
    assert set(channel) == {0, 1}
    assert brain.radio.mates == {}


def test_with_no_radio_orders_go_by_team_chat_and_a_person_outranks_the_commander():
    chief, member = Adaptive(settings={"commander": "all-defence"}), Adaptive()
    line = chief.step(team_world(0)).say_team
    world = team_world(1)
    for speaker, text, strategy in (
        (0, line, "all defence"),
        (2, "Order: flank", "flanking attack"),
        (0, line, "flanking attack"),
    ):
        world.time_ms += 50
        world.events = [Chat(world.time_ms, speaker, "someone", text, True)]
        member.step(world)
        assert member.command.strategy == strategy


def test_a_persons_personality_is_counted_from_what_it_does():
    brain, world = Adaptive(settings={"tactics": "tap"}), team_world(0)
    person = world.players_by_id[1]
    person.visible, person.firing, person.velocity = True, True, Vec3(300, 0, 0)
    for _ in range(10):
        world.time_ms += 1000
        brain.step(world)
    assert brain.tactics.personality_of(person).probabilities()["rush"] > 0.8


@pytest.mark.parametrize(("stance", "direction"), [("rush", 1), ("restock", -1)])
def test_the_stance_changes_the_fight(stance, direction):
    weights = {f"tap.{name}": name == stance for name in ("rush", "range", "restock")}
    brain = Adaptive(settings={"tactics": "tap", "tap.adapt": "none", **weights})
    world = team_world(0, enemies=[(600, 0, 0)])
    for _ in range(3):
        world.time_ms += 100
        intent = brain.step(world)
    assert intent.move.x * direction > 0.5


def test_without_learning_a_personality_stays_even_and_nothing_is_stored():
    brain, world = Adaptive(settings={"tactics": "tap", "learning": False}), team_world(0, enemies=[(600, 0, 0)])
    world.enemies[0].visible = False
    for _ in range(5):
        world.time_ms += 21_000
        brain.step(world)
    brain.finish()
    assert len(brain.tactics.errors) == 4
    assert set(brain.tactics.personality.vector) == {0.5}
    assert brain.memory.recall(f"tactics.tap.team/{brain.character.name}/bot0") == {}


def test_the_flank_is_a_second_route(game_data):
    level = load_level(game_data, "oasago2", 4)
    navigation = level.navigation()
    start, goal = (spawn.position for spawn in level.item_spawns if "flag" in spawn.classname)
    flank = flank_point(navigation, start, goal)
    direct = navigation.route(navigation.nearest(start), navigation.nearest(goal))
    assert min(link.aim.distance_to(flank) for link in direct) > 200


async def test_a_team_captures_flags_and_keeps_what_it_learned(game_data, tmp_path):
    settings = {"commander": "sap", "tactics": "temporal-tap"}
    ours = Entrant("adaptive", "champion", settings, memory=tmp_path / "memory.sqlite")
    server = ServerOptions("oasago2", Mode.CTF, "max")
    match = Match(MatchPlan([ours, ours, Native("Sarge", 1)], ENDLESS_MINUTES, server=server))
    bot, capturers = match.seats[0].bot, []

    def note_captures(world, intent):
        for event in world.events_of(FlagEvent):
            if event.action is FlagAction.CAPTURED and event.team is Team.BLUE:
                capturers.append(event.player)

    def has_captured_and_learned():
        if not (capturers and bot.brain.command.rounds and bot.brain.tactics.errors):
            return False
        return len(capturers) == sum(tally.captures for tally in match.standings() if tally.team is Team.RED)

    bot.listeners.append(note_captures)
    await play_until(match, has_captured_and_learned)
    assert set(capturers) <= {0, 1}
    with SqliteMemory(tmp_path / "memory.sqlite") as memory:
        assert memory.recall("commander.sap/champion/bot-adaptive")["oasago2", ""]["rounds"] > 0
        assert memory.recall("tactics.temporal-tap.team/champion/bot-adaptive")["oasago2", ""]["errors"]


async def test_orders_reach_a_bot_in_another_process_by_team_chat_and_a_person_outranks_its_commander(game_data):
    async with (
        server_with(mode=Mode.TDM, sv_floodProtect=1) as server,
        contextlib.AsyncExitStack() as stack,
    ):
        options = (
            "connect",
            str(server.address),
            "--team",
            "red",
            "--commander",
            "all-defence",
            "--set",
            "sap.round_ms=5000",
        )
        chief = await asyncio.create_subprocess_exec(*COMMAND, *options, stdout=subprocess.DEVNULL)
        stack.push_async_callback(chief.wait)
        stack.callback(chief.terminate)
        await until(lambda: "botclient" in tallies(server))
        member = await stack.enter_async_context(playing(server.address, Adaptive(), name="member", team=Team.RED))
        await until(lambda: member.brain.command.strategy == "all defence", member)
        person = await stack.enter_async_context(playing(server.address, Scripted(), name="person", team=Team.RED))
        await until(lambda: person.brain.world.me.team is Team.RED, person)
        person.link.say("Order: flank", team_only=True)
        await until(lambda: member.brain.command.strategy == "flanking attack", member)
        await play_on(member, 15_000)
        assert member.brain.command.strategy == "flanking attack"
