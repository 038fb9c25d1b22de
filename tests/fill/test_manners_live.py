"""Votes, the intermission and chat, on the real server."""

import contextlib

import pytest

from botclient import Chat, Intent, MapStarted, Party
from botclient.games.quake3.intermission import Intermission
from tests.fill.guests import filling, heard, person, settles
from tests.live import Scripted, play_on, playing, server_with, until

pytestmark = pytest.mark.usefixtures("game_data")


def outcomes(stand_in):
    """Collect how each vote ends, as the server tells its players."""
    found, read = [], stand_in.link._read_command

    def listen(words):
        if words[0] == "print" and words[1].startswith(("Vote passed", "Vote failed")):
            found.append(words[1].startswith("Vote passed"))
        read(words)

    stand_in.link._read_command = listen
    return found


async def hold_vote(server, people, ballots):
    """The first calls it and so votes yes. The others vote as given, where None abstains."""
    ended = outcomes(people[0])
    await play_on(people[0], 1200)
    people[0].link.command("callvote fraglimit 50")
    await play_on(people[0], 2500)
    for voter, ballot in zip(people[1:], ballots, strict=True):
        if ballot:
            voter.link.command(f"vote {ballot}")
            await play_on(voter, 1300)
    await until(lambda: ended, people[0])
    await play_on(people[0], 3100)  # until it has been carried out
    return ended[0]


async def test_votes_end_as_among_the_people_alone(tmp_path):
    cases = [(), ("no",), ("yes",), ("yes", None), ("no", "yes")]
    results = {}
    for bots in (0, 3):
        async with (
            server_with(5, sv_floodProtect=1, g_maxVotes=20) as server,
            contextlib.AsyncExitStack() as stack,
        ):
            party, people = Party(), []
            for number in range(bots):
                await stack.enter_async_context(playing(server.address, Scripted(), name=f"bot{number}", party=party))
            for ballots in cases:
                while len(people) <= len(ballots):
                    voter = playing(server.address, Scripted(), name=f"person{len(people)}")
                    people.append(await stack.enter_async_context(voter))
                results[bots, ballots] = await hold_vote(server, people, ballots)
    assert [results[3, ballots] for ballots in cases] == [results[0, ballots] for ballots in cases]
    assert [results[3, ballots] for ballots in cases] == [True, False, True, True, False]


async def test_one_person_among_three_of_the_services_bots_passes_a_vote_and_is_told_the_truth(tmp_path):
    async with (
        server_with(2, sv_floodProtect=1) as server,
        filling(server.address, tmp_path, players=4) as service,
        person(server, "Ann") as ann,
    ):
        await settles(service, server, bots=3)
        assert await hold_vote(server, [ann], ())
        ann.link.say("b, you bot?")
        await until(lambda: any(chat.name == "[bot]B" and "a bot" in chat.text for chat in ann.brain.seen(Chat)), ann)


async def test_the_intermission_lasts_until_the_person_is_ready(tmp_path, monkeypatch):
    is_reading = False
    bots_rule = Intermission.keeps_us_waiting
    monkeypatch.setattr(Intermission, "keeps_us_waiting", lambda self: bots_rule(self) if self._party else is_reading)
    async with (
        server_with(5) as server,
        filling(server.address, tmp_path, players=2, chat=False) as service,
        person(server, "Ann") as ann,
    ):
        await settles(service, server, bots=1)
        ann.brain.script = lambda world: Intent(say="are you a bot?") if world.time_ms % 5000 == 0 else None
        is_reading = True
        server.command("timelimit 1;fraglimit 1")
        await until(lambda: ann.link.room.is_intermission, ann)
        starts = len(ann.brain.seen(MapStarted))
        await play_on(ann, 20_000)
        assert ann.link.room.is_intermission
        is_reading, ready_ms = False, ann.played_ms
        await until(lambda: len(ann.brain.seen(MapStarted)) > starts, ann)
        assert ann.played_ms - ready_ms < 9000  # with a bot that is not ready, the game would wait for ten seconds
        assert heard(server, "Ann: are you")
        assert {chat.name for chat in ann.brain.seen(Chat)} == {"Ann"}
