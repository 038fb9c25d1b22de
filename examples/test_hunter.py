"""Testing a brain without a server: pytest examples/test_hunter.py"""

from pathlib import Path

from botclient import Brain, load_class, make_world

HERE = Path(__file__).parent
RECORDING = HERE.parent / "tests/recordings/oa_dm4.dm_71"  # every `botclient match` leaves one of these
Hunter = load_class(f"{HERE}/hunter.py:Hunter", Brain)


def test_it_attacks_the_nearer_enemy():
    world = make_world(enemies=[(900, 0, 0), (300, 100, 0)])
    assert Hunter().step(world).aim.position == (300, 100, 0)


def test_it_fires_only_at_what_it_sees(replay):
    firing = [decision for decision in replay(RECORDING, Hunter(), use_map=False) if decision.intent.fire]
    assert firing
    assert all(decision.enemies_in_view for decision in firing)
