"""What a part is given, be it shipped or a user's own."""

from botclient import Intent
from brains import Adaptive, AssembledBrain, AssembledSettings, Fighter, Plan, Wayfinder
from tests.worlds import duel


class Idler(Fighter):
    def act(self, world, plan):
        return Intent(reason=plan.reason)


def test_a_shipped_part_gets_only_its_own_settings():
    brain = Adaptive(settings={"exchange.optimism": 0.5, "control.hunting": False, "predictive.lead": 1})
    assert brain.selector.settings == brain.settings.exchange
    assert brain.wayfinder.settings == brain.settings.control
    assert brain.fighter.settings == brain.settings.predictive


def test_a_setting_of_fuzzy_chooses_it_unless_another_selector_is_named():
    assert Adaptive(settings={"fuzzy.rate": 0.5}).selector.settings.rate == 0.5
    assert Adaptive(settings={"fuzzy.rate": 0.5, "weapons": "tree"}).settings.weapons == "tree"


def test_a_part_from_a_file_reads_settings_that_its_brain_adds(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from brains import Plan, Wayfinder\n"
        "class Homebody(Wayfinder):\n"
        "    def setup(self): self.motto = self.settings.motto\n"
        "    def plan(self, world): return Plan(None, self.motto)\n"
    )

    class Mine(AssembledBrain):
        class Settings(AssembledSettings):
            navigation: str = f"{tmp_path}/mine.py:Homebody"
            motto: str = ""

    brain = Mine(settings={"motto": "staying in"})
    assert isinstance(brain.wayfinder, Wayfinder)
    assert brain.step(duel(enemy_at=None)).reason == "staying in"


def test_a_part_is_made_from_a_brain():
    brain, world = Adaptive(settings={"expected_distance": 123}), duel(enemy_at=None)
    fighter = Idler(brain)
    assert (fighter.rng, fighter.contacts, fighter.radio) == (brain.rng, brain.contacts, brain.radio)
    assert fighter.aiming(world, fighter.act(world, Plan(None, "idle"))).distance == 123


def test_the_switcher_answers_to_both_its_names():
    brain, other = Adaptive(), Adaptive().switcher
    assert brain.holster is brain.switcher
    brain.holster = other
    assert brain.switcher is other
