"""When a learner's models reach the memory."""

from botclient import STEP_MS, Player
from botclient.world.plain_memory import PlainMemory
from brains.opponent_models import OpponentModels
from tests.worlds import duel


def test_a_crowds_models_are_saved_in_turn_and_none_is_passed_over():
    world, memory, enemies = duel(enemy_at=None), PlainMemory(), range(1, 21)
    world.players_by_id.update({number: Player(number, f"enemy {number}") for number in enemies})
    models = OpponentModels(memory, "crowd", blend=lambda _: {}, read=dict, write=dict)

    def saved_after(seconds):
        for _ in range(seconds * 1000 // STEP_MS):
            world.time_ms += STEP_MS
            for number in enemies:
                models.model_to_train(world, number)
            models.save_if_due(world)
        return len(memory.recall("crowd"))

    assert 0 < saved_after(15) < len(enemies)
    assert saved_after(75) == len(enemies)
