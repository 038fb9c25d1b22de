import pytest

from botclient import Item, ItemKind, Player, Team, Vec3, turn_deg
from tests.worlds import duel


def test_enemies_and_teammates():
    world = duel(team=Team.BLUE)
    world.me.team = Team.RED
    world.players_by_id |= {
        2: Player(2, team=Team.RED),
        3: Player(3, team=Team.SPECTATOR),
        4: Player(4, team=Team.BLUE),
    }
    assert [player.id for player in world.enemies] == [1, 4]
    assert [player.id for player in world.teammates] == [2]
    assert world.enemies.nearest().id == 1  # 4 was never seen, so its position means nothing
    assert list(world.scores) == [0, 1, 2, 4]


def test_filters_chain():
    world = duel()
    for number, (kind, available) in enumerate(
        [("health", False), ("armor", True), ("health", True), ("health", True)]
    ):
        world.items_by_id[number] = Item(number, kind, ItemKind(kind), Vec3(100 * number, 0, 0), available=available)
    assert world.items.of_kind("health").available().nearest().id == 2
    assert world.items.within(150).of_kind("ammo").nearest() is None
    with pytest.raises(ValueError, match="helth"):
        world.items.of_kind("helth")


def test_angles():
    direction = Vec3.from_angles(135, -30)
    assert (direction.yaw_deg, direction.pitch_deg, direction.length) == pytest.approx((135, -30, 1))
    assert turn_deg(170, -170) == 20
