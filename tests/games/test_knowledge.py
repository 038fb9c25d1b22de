from botclient import Item, ItemKind, Player, Vec3
from botclient.games import knowledge


def armor():
    return Item(0, "red_armor", ItemKind.ARMOR, Vec3(0, 0, 0), 100, respawn_ms=25_000)


def test_a_heard_pickup_is_timed_and_an_empty_place_does_not_spoil_that():
    item = armor()
    knowledge.note_taken(item, 10_000)
    knowledge.note_missing(item, 20_000)
    assert (item.available, item.timed, item.returns_at_ms) == (False, True, 35_000)


def test_an_item_found_missing_went_halfway_since_it_was_seen():
    item = armor()
    knowledge.note_present(item, 10_000)
    knowledge.note_missing(item, 14_000)
    assert (item.timed, item.returns_at_ms) == (False, 37_000)


def test_an_overdue_item_is_expected_later():
    item = armor()
    knowledge.note_taken(item, 0)
    knowledge.note_missing(item, 26_000)
    assert item.returns_at_ms > 26_000
    assert not item.timed


def test_armor_takes_its_share_while_it_lasts():
    player = Player(1, health=100, armor=50)
    knowledge.note_damage(player, 100, 0.66)
    assert (player.health, player.armor) == (50, 0)
    knowledge.note_pickup(player, armor())
    assert player.armor == 100
