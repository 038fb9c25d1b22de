"""Telling vampire from regeneration by how we are healed."""

from botclient import Mutator, World
from botclient.games.quake3.mutators import HealingWatcher


def test_only_healing_by_hit_after_hit_is_a_vampires():
    world = World()
    watcher = HealingWatcher(world)
    for _ in range(10):
        watcher.note_healing(has_hit=True)
        watcher.note_hit_without_healing()
        watcher.note_healing(has_hit=False)
    assert world.mutators == {Mutator.REGENERATION}
    for _ in range(3):
        watcher.note_healing(has_hit=True)
    assert Mutator.VAMPIRE in world.mutators
