"""A user's tests of a brain, as the manual showed them. pytest collects these itself."""

import pytest

from botclient import Brain, BrainSettings, Intent, make_world


class Careful(Brain):
    class Settings(BrainSettings):
        hurt_below: int = 40

    def step(self, world):
        if world.me.health < self.settings.hurt_below:
            return Intent(goal=world.items.of_kind("health").available().nearest(), reason="hurt")
        enemy = world.enemies.visible().nearest()
        return Intent(goal=world.items.available().nearest(), aim=enemy, fire=enemy is not None)


def test_it_runs_for_health_when_hurt():
    world = make_world(health=50, enemies=[(400, 0, 0)], items=[("large_health", (0, 300, 0))])
    intent = Careful(settings={"hurt_below": "60"}).step(world)
    assert intent.goal.name == "large_health"
    assert not intent.fire


def test_it_fires_only_at_what_it_sees(replay):
    decisions = replay("../stored/match/recording.dm_71.gz", Careful(), use_map=False)
    firing = [each for each in decisions if each.intent.fire]
    assert firing
    assert all(each.enemies_in_view for each in firing)


@pytest.mark.game_server(map="oa_dm4", natives=["Sarge:1"], speed=10)
def test_it_gets_about(play_live):
    decisions = play_live(Careful(), seconds=10)
    assert max(each.me.velocity.length for each in decisions) > 200
