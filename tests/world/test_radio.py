from botclient import Me, Team, World
from botclient.world.radio import RadioNetwork


def member(match_id="one", team=Team.RED):
    return World(match_id=match_id, me=Me(team=team))


def test_a_channel_is_for_one_team_of_one_match_on_one_network():
    network = RadioNetwork()
    channel = network.channel(member())
    channel[0] = "hello"
    assert network.channel(member()) == {0: "hello"}
    assert network.channel(member(team=Team.BLUE)) == {}
    assert network.channel(member("two")) == {}
    assert RadioNetwork().channel(member()) == {}


def test_a_channel_that_nobody_keeps_is_forgotten():
    network = RadioNetwork()
    network.channel(member())[0] = "hello"
    assert network.channel(member()) == {}
